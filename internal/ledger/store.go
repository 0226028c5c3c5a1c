package ledger

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// store is SQLite or PostgreSQL. Queries mark their arguments with ?.
type store interface {
	// now is the database's clock, as of the last transaction.
	now() time.Time
	// read may take long. readKey is for a row by its key, which every call reads.
	read(ctx context.Context, query string, args []any) (rows, error)
	readKey(ctx context.Context, query string, args []any) (rows, error)
	// begin returns once no other process is writing. Only the writer calls it.
	begin(hurried bool) (session, error)
	dispatcher(config *river.Config) (dispatcher, error)
	close() error
}

// session is one write transaction. A hurried one may hold statements back and
// assume that they succeed; if one does not, a later call fails in its place.
type session interface {
	exec(query string, args []any) error
	// changesRow reports whether the statement changed a row.
	changesRow(query string, args []any) (bool, error)
	query(query string, args []any) (rows, error)
	// alone reports whether it is certain that nobody else has written since the last session.
	alone() bool
	// prefetch comes first, and sets the store's clock. If it saves time, it passes on the rows
	// of those jobs, and perhaps of their parents, roots and funds, and reports that it has.
	prefetch(jobIDs []string, job, fund func(row) error) (bool, error)
	enqueue(t ticket, options *river.InsertOpts) (*rivertype.JobInsertResult, error)
	// commit gives errDoubt if it cannot tell whether it did. lastCommitted, in
	// the next session, then can.
	commit() error
	lastCommitted() (bool, error)
	// end rolls back unless commit has succeeded.
	end()
}

var errDoubt = errors.New("the connection broke during a commit")

type row interface{ Scan(into ...any) error }

type rows interface {
	row
	Next() bool
	Err() error
	io.Closer
}

type dispatcher interface {
	Start(context.Context) error
	Stop(context.Context) error
}
