package ledger

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// sqliteStore has one connection that writes and a pool that reads. The file's
// write lock is taken when a transaction begins.
type sqliteStore struct {
	writes, reads *sql.DB
	keyReads      sync.Map // query to *sql.Stmt
	// statements holds nil for a query that is yet to be prepared, which cannot
	// be done while a transaction has the only connection.
	statements map[string]*sql.Stmt
	inserter   func() (*river.Client[*sql.Tx], error)
	version    dataVersion
}

// lockWait is how long a transaction waits for another process's.
const lockWait = 10 * time.Second

// writeError is that of a failed write.
func writeError(err error) error { return fmt.Errorf("writing the ledger: %w", explainSQLite(err)) }

// explainSQLite says what to look for, where SQLite's own words do not.
func explainSQLite(err error) error {
	cause, ok := errors.AsType[*sqlite.Error](err)
	switch {
	case !ok:
	case cause.Code()&0xff == sqlite3.SQLITE_BUSY:
		return fmt.Errorf("another process has kept the database locked for %s: %w", lockWait, err)
	case cause.Code() == sqlite3.SQLITE_FULL:
		return fmt.Errorf("the database's disk is full: %w", err)
	case cause.Code()&0xff == sqlite3.SQLITE_IOERR:
		return fmt.Errorf("the database's disk is full, over a quota or failing: %w", err)
	}
	return err
}

func openSQLite(ctx context.Context, path string) (_ *sqliteStore, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	if err := createPrivate(path); err != nil {
		return nil, err
	}
	// As durable as fsync, without a journal commit for the file's timestamps. Where there is none, fsync stays.
	_, _ = sqlite.Fdatasync(true)
	file := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	dsn := fmt.Sprintf("%s?_pragma=busy_timeout(%d)", file.String(), lockWait.Milliseconds())
	s := &sqliteStore{statements: map[string]*sql.Stmt{}}
	// Commits change the same pages again and again, so a longer log spares most of their copying.
	s.writes, err = sql.Open("sqlite", dsn+"&_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=wal_autocheckpoint(4000)"+
		"&_pragma=synchronous(FULL)&_pragma=fullfsync(1)&_pragma=secure_delete(1)")
	if err != nil {
		return nil, err
	}
	s.writes.SetMaxOpenConns(1)
	if s.reads, err = sql.Open("sqlite", dsn+"&_pragma=query_only(1)"); err != nil {
		return nil, errors.Join(err, s.writes.Close())
	}
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(err, s.close())
	}
	const readers = 8
	s.reads.SetMaxOpenConns(readers)
	s.reads.SetMaxIdleConns(readers)
	s.inserter = sync.OnceValues(func() (*river.Client[*sql.Tx], error) {
		return river.NewClient(riversqlite.New(s.writes), &river.Config{PollOnly: true})
	})
	return s, nil
}

// createPrivate makes a new database readable by its owner alone. It never opens
// one that exists: closing a file drops the locks that this process has on it.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return f.Close()
}

// migrate lets processes that start together race: a loser finds the work done when it retries.
func (s *sqliteStore) migrate(ctx context.Context) error {
	const attempts = 20
	schema := schema[*sql.Tx]{
		reads: s.reads, writes: s.writes, dialect: goose.DialectSQLite3, spelling: strings.NewReplacer(), river: riversqlite.New(s.writes),
		tables: `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '_litestream_*' ORDER BY name`,
	}
	for attempt := 1; ; attempt++ {
		err := schema.migrate(ctx)
		if err == nil {
			err = s.writes.PingContext(ctx) // It turns a restored backup back to WAL, which is a race too.
		}
		var cause *sqlite.Error
		raced := errors.As(err, &cause) && slices.Contains([]int{sqlite3.SQLITE_BUSY, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT}, cause.Code()&0xff)
		if !raced || attempt == attempts {
			if cause != nil {
				return explainSQLite(cause)
			}
			return err
		}
		time.Sleep(time.Duration(attempt) * 20 * time.Millisecond)
	}
}

func (*sqliteStore) now() time.Time { return time.Now() }

func (s *sqliteStore) read(ctx context.Context, query string, args []any) (rows, error) {
	return s.reads.QueryContext(ctx, query, args...) //nolint:rowserrcheck // scanAll does
}

func (s *sqliteStore) readKey(ctx context.Context, query string, args []any) (_ rows, err error) {
	cached, _ := s.keyReads.Load(query)
	stmt, ok := cached.(*sql.Stmt)
	if !ok {
		if stmt, err = s.reads.PrepareContext(ctx, query); err != nil {
			return nil, err
		}
		s.keyReads.Store(query, stmt)
	}
	// A lookup by key is over before a watcher of its context could start.
	return stmt.QueryContext(context.WithoutCancel(ctx), args...) //nolint:rowserrcheck // scanAll does
}

func (s *sqliteStore) close() error { return errors.Join(s.reads.Close(), s.writes.Close()) }
