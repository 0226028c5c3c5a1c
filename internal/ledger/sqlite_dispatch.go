package ledger

import (
	"context"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riversqlite"
)

func (s *sqliteStore) dispatcher(config *river.Config) (dispatcher, error) {
	return river.NewClient(peekingDriver{riversqlite.New(s.writes), s}, config)
}

// peekingDriver looks for a ticket before River asks for one. Each of River's polls
// would otherwise parse its query anew, and take the write lock from the writer.
type peekingDriver struct {
	*riversqlite.Driver
	store *sqliteStore
}

func (d peekingDriver) GetExecutor() riverdriver.Executor {
	return peekingExecutor{d.Driver.GetExecutor(), d.store}
}

type peekingExecutor struct {
	riverdriver.Executor
	store *sqliteStore
}

func (e peekingExecutor) JobGetAvailable(ctx context.Context, params *riverdriver.JobGetAvailableParams) (*riverdriver.JobGetAvailableResult, error) {
	rows, err := e.store.readKey(ctx, `SELECT id FROM river_job WHERE state = 'available' AND queue = ? LIMIT 1`, []any{params.Queue})
	if waiting, err := scanAll(scanOne[int64], rows, err); len(waiting) == 0 {
		return &riverdriver.JobGetAvailableResult{}, err
	}
	return e.Executor.JobGetAvailable(ctx, params)
}
