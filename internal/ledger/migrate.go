package ledger

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"strings"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivermigrate"
)

// Each migration is one transaction, and is numbered by its place among the files.
// One that has been released is never edited.
//
//go:embed migrations/*.sql
var migrations embed.FS

// The tables that hold the versions of our schema and of River's.
const ourVersions, riverVersions = "bursar_migrations", "river_migration"

// schema is what migrating needs of a store.
type schema[Tx any] struct {
	// Only reads is used until the database is known to be one that this Bursar may change.
	reads, writes *sql.DB
	dialect       goose.Dialect
	spelling      *strings.Replacer
	river         riverdriver.Driver[Tx]
	// tables is the query that names them.
	tables string
	// shared allows another program's tables beside ours.
	shared bool
}

// migrate brings the schema up to date. It leaves a database that it refuses as it was.
func (s schema[Tx]) migrate(ctx context.Context) error {
	files, _ := fs.Glob(migrations, "migrations/*.sql") // The pattern is well formed.
	texts := make([]string, len(files))
	for i, file := range files {
		text, _ := migrations.ReadFile(file) // It is embedded.
		texts[i] = string(text)
	}
	migrator, err := rivermigrate.New(s.river, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	if behind, err := s.inspect(ctx, texts, len(migrator.AllVersions())); err != nil || !behind {
		return err
	}

	steps := make([]*goose.Migration, len(texts))
	for i, text := range texts {
		steps[i] = goose.NewGoMigration(int64(i+1), &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, s.spelling.Replace(text))
			return err
		}}, nil)
	}
	provider, err := goose.NewProvider(s.dialect, s.writes, nil, goose.WithTableName(ourVersions), goose.WithGoMigrations(steps...))
	if err != nil {
		return err
	}
	// This makes our table of versions, by which a database that is half made is known as ours.
	if _, _, err := provider.GetVersions(ctx); err != nil {
		return err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}

// inspect reports whether the database lacks any migration. A release may bring
// one of River's and none of ours, so each version is judged by itself.
func (s schema[Tx]) inspect(ctx context.Context, ours []string, rivers int) (behind bool, err error) {
	rows, err := s.reads.QueryContext(ctx, s.tables) //nolint:rowserrcheck // scanAll does
	tables, err := scanAll(scanOne[string], rows, err)
	if err != nil {
		return false, err
	}
	if !slices.Contains(tables, ourVersions) {
		return true, s.vacant(tables, strings.Join(ours, ""))
	}
	for _, line := range []struct {
		name, table, column string
		known               int
	}{{"schema", ourVersions, "version_id", len(ours)}, {"queue schema", riverVersions, "version", rivers}} {
		var stored int
		if slices.Contains(tables, line.table) {
			if err := s.reads.QueryRowContext(ctx, `SELECT COALESCE(MAX(`+line.column+`), 0) FROM `+line.table).Scan(&stored); err != nil {
				return false, err
			}
		}
		if stored > line.known {
			return false, fmt.Errorf("a newer Bursar wrote it (%s %d, and this one knows %d), so it is left as it is: upgrade Bursar, or restore a backup from before the upgrade",
				line.name, stored, line.known)
		}
		behind = behind || stored < line.known
	}
	return behind, nil
}

// vacant refuses a database that is not yet ours if any of its tables is in the way.
func (s schema[Tx]) vacant(tables []string, definitions string) error {
	for _, table := range tables {
		switch problem := "it is not Bursar's, since it has another program's table " + table + ", so it is left as it is: "; {
		case !s.shared:
			return errors.New(problem + "name a file of Bursar's own")
		case table == riverVersions, strings.Contains(definitions, "CREATE TABLE "+table+" "):
			return errors.New(problem + "give Bursar a database of its own, or a schema with search_path in the URL")
		}
	}
	return nil
}
