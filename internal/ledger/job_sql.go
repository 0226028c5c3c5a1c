package ledger

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"math"
	"strings"

	"github.com/bursar/bursar/internal/budget"
)

// The columns of a job, from those that never change to those that always do.
// Most writes change only the last group, and leave the indexes alone.
const (
	fixedColumns  = `id, agent, kind, account, key_id, session, created_at, parent, root, host, depth, delegated, attended`
	stateColumns  = `status, reason, message, rules, due_at, ended_at, gate, queued_at, closed, owner, epoch, ticket, process_id, rescues, answer`
	branchColumns = `below_jobs, below_steps, below_tokens, below_cost, below_reserved_calls, below_reserved_tokens, below_reserved_cost,
		pending_children, working_children, parked_children, awaited, slots, holds, waited, waiting_since`
	booksColumns = `pace, steps, input_tokens, cache_read_tokens, cache_write_tokens, output_tokens, cost, estimated_steps, unpriced_steps,
		reserved_calls, reserved_input, reserved_output, reserved_cost, active_before, active, active_since, seen_at,
		admitted, place, slot, resting, asking, marks, last_input, last_output, last_cost, last_call, last_step, last_event, version`
	jobColumns = fixedColumns + `, ` + stateColumns + `, ` + branchColumns + `, ` + booksColumns
	selectJob  = `SELECT ` + jobColumns + ` FROM jobs `
)

// fields points to what goes in each of jobColumns, as a *string, *int64 or *bool.
func (j *Job) fields(rules *string) []any {
	t, b := &j.Below, &j.Books
	return []any{
		&j.ID, &j.Agent, (*string)(&j.Kind), &j.Account, &j.KeyID, &j.Session, (*int64)(&j.CreatedAt), &j.Parent, &j.Root, &j.Host, &j.Depth, &j.Delegated, &j.Attended,

		(*string)(&j.Status), &j.Reason, &j.Message, rules, (*int64)(&j.DueAt), (*int64)(&j.EndedAt), &j.Gate, (*int64)(&j.QueuedAt), &j.Closed,
		&j.Owner, &j.Epoch, &j.Ticket, &j.Process, &j.Rescues, &j.Answer,

		&t.Jobs, &t.Steps, &t.Tokens, (*int64)(&t.Cost), &t.ReservedCalls, &t.ReservedTokens, (*int64)(&t.ReservedCost),
		&j.Children[Pending], &j.Children[Working], &j.Children[Parked], &j.Awaited, &j.Slots, &j.Holds, (*int64)(&j.Waited.active), (*int64)(&j.Waited.since),

		(*int64)(&j.Pace), &b.Spent.Steps, &b.Spent.Input, &b.Spent.CacheRead, &b.Spent.CacheWrite, &b.Spent.Output, (*int64)(&b.Spent.Cost), &b.Spent.Estimated, &b.Spent.Unpriced,
		&b.Reserved.Calls, &b.Reserved.Input, &b.Reserved.Output, (*int64)(&b.Reserved.Cost), (*int64)(&b.Clock.Before), (*int64)(&b.Clock.active), (*int64)(&b.Clock.since),
		(*int64)(&b.SeenAt), &b.Admitted, &b.Place, &b.Slot, &b.Resting, &b.Asking,
		(*int64)(&b.Marks), &b.Last.Input, &b.Last.Output, (*int64)(&b.Last.Cost), &b.lastCall, &b.lastStep, &b.lastEvent, &b.version,
	}
}

// rowWrite is a statement that writes the last so many of jobColumns.
type rowWrite struct {
	query   string
	columns int
}

func update(columns string) rowWrite {
	return rowWrite{`UPDATE jobs SET ` + strings.ReplaceAll(columns, ",", " = ?,") + ` = ? WHERE id = ? AND version = ?`, strings.Count(columns, ",") + 1}
}

func insert(table, columns string) string {
	return `INSERT INTO ` + table + ` (` + columns + `) VALUES (?` + strings.Repeat(`, ?`, strings.Count(columns, ",")) + `)`
}

var (
	insertJob    = rowWrite{insert("jobs", jobColumns), strings.Count(jobColumns, ",") + 1}
	updateState  = update(stateColumns + `, ` + branchColumns + `, ` + booksColumns)
	updateBranch = update(branchColumns + `, ` + booksColumns)
	updateBooks  = update(booksColumns)
)

// rulesCache spares the writer from parsing and printing the same few rules for every call.
type rulesCache struct {
	parsed map[string]budget.Rules
	texts  map[budget.Rules]string
}

func (c *rulesCache) add(text string, rules budget.Rules) {
	const most = 1024
	if c.parsed == nil || len(c.parsed) >= most {
		c.parsed, c.texts = map[string]budget.Rules{}, map[budget.Rules]string{}
	}
	c.parsed[text], c.texts[rules] = rules, text
}

func (c *rulesCache) scanJob(r row) (*cell[Job], error) {
	var (
		text   string
		cached bool
	)
	row := &cell[Job]{}
	j := &row.stored
	if err := r.Scan(j.fields(&text)...); err != nil {
		return nil, err
	}
	if j.Rules, cached = c.parsed[text]; !cached {
		if err := json.Unmarshal([]byte(text), &j.Rules); err != nil {
			return nil, fmt.Errorf("the rules of job %s: %w", j.ID, err)
		}
		c.add(text, j.Rules)
	}
	row.current = *j
	return row, nil
}

func scanJob(r row) (j Job, err error) {
	var text string
	if err = r.Scan(j.fields(&text)...); err == nil {
		err = json.Unmarshal([]byte(text), &j.Rules)
	}
	return j, err
}

// jobRow is the row with that id. One that does not exist has an empty ID.
func (tx *Tx) jobRow(id string) *Job {
	c := tx.jobs.find(id, tx.kept.jobs)
	if c == nil {
		if c, _ = lookup(tx, tx.writer.rules.scanJob, selectJob+`WHERE id = ?`, id); c == nil {
			c = &cell[Job]{}
		}
		tx.jobs[id] = c
	}
	return use(tx, c, &tx.touchedJobs)
}

// Job is the job with that id, or nil.
func (tx *Tx) Job(id string) *Job {
	if id == "" {
		return nil
	}
	if j := tx.jobRow(id); j.ID != "" {
		return j
	}
	return nil
}

// AddJob stores a job whose id is free.
func (tx *Tx) AddJob(j Job) *Job {
	added := tx.jobRow(j.ID)
	*added = j
	tx.bookAbove(added, Subtotal{Jobs: 1})
	return added
}

// Touched yields the jobs that the running change has read, and those that it reads meanwhile.
func (tx *Tx) Touched() iter.Seq[*Job] {
	return func(yield func(*Job) bool) {
		for i := 0; i < len(tx.touchedJobs); i++ {
			if j := &tx.touchedJobs[i].current; j.ID != "" && !yield(j) {
				return
			}
		}
	}
}

// jobsWhere finds jobs as they now are in the transaction.
func (tx *Tx) jobsWhere(where string, args ...any) []*Job {
	tx.flushJobs()
	cells := lookupAll(tx, tx.writer.rules.scanJob, selectJob+where, args...)
	jobs := make([]*Job, len(cells))
	for i, c := range cells {
		if id := c.stored.ID; tx.jobs[id] == nil {
			tx.jobs[id] = c
		}
		jobs[i] = tx.jobRow(c.stored.ID)
	}
	return jobs
}

func (tx *Tx) firstJob(where string, args ...any) *Job {
	return append(tx.jobsWhere(where+` LIMIT 1`, args...), nil)[0]
}

func (tx *Tx) flushJobs() {
	for _, c := range tx.jobs {
		if c.current != c.stored {
			tx.flushJob(&c.current, &c.stored)
			tx.flushOutcome(&c.current, &c.stored)
			c.stored = c.current
		}
	}
}

func (tx *Tx) flushJob(j, was *Job) {
	j.version = was.version + 1
	write, branch := updateBooks, j.Branch
	branch.Pace = was.Pace
	switch {
	case was.ID == "":
		write = insertJob
	case j.State != was.State || j.Work != was.Work:
		write = updateState
	case branch != was.Branch:
		write = updateBranch
	}
	w := tx.writer
	if w.row = *j; write.columns >= updateState.columns {
		if w.rulesText = w.rules.texts[j.Rules]; w.rulesText == "" {
			w.rulesText = toJSON(tx, j.Rules)
			w.rules.add(w.rulesText, j.Rules)
		}
	}
	args := make([]any, write.columns, write.columns+2)
	for i, field := range w.rowFields[len(w.rowFields)-write.columns:] {
		switch v := field.(type) {
		case *string:
			args[i] = *v
		case *int64:
			args[i] = *v
		case *bool:
			args[i] = *v
		}
	}
	if was.ID == "" {
		tx.exec(write.query, args...)
	} else if !tx.changesRow(write.query, append(args, j.ID, was.version)...) {
		tx.fail(fmt.Errorf("job %s changed while it was locked", j.ID))
	}
}

// Job reads one job.
func (l *Ledger) Job(ctx context.Context, id string) (Job, error) {
	return get(ctx, l, scanJob, selectJob+`WHERE id = ?`, id)
}

// JobFilter selects jobs. Empty fields select all.
type JobFilter struct {
	Status                                 Status
	Agent, Account, KeyID, Session, Parent string
}

// Jobs lists up to limit jobs after the cursor, newest first.
func (l *Ledger) Jobs(ctx context.Context, f JobFilter, after Cursor, limit int) ([]Job, error) {
	after.At = cmp.Or(after.At, math.MaxInt64)
	return l.jobs(ctx, f, `(created_at, id) < (?, ?)`, after, `created_at DESC, id DESC`, limit)
}

// EndedJobs lists up to limit jobs that have ended, after the cursor, oldest first.
func (l *Ledger) EndedJobs(ctx context.Context, f JobFilter, after Cursor, limit int) ([]Job, error) {
	return l.jobs(ctx, f, `ended_at > 0 AND (created_at, id) > (?, ?)`, after, `created_at, id`, limit)
}

func (l *Ledger) jobs(ctx context.Context, f JobFilter, where string, after Cursor, order string, limit int) ([]Job, error) {
	query, args := selectJob+`WHERE `+where, []any{after.At, after.ID}
	for _, filter := range [][2]string{
		{"status", string(f.Status)}, {"agent", f.Agent}, {"account", f.Account}, {"key_id", f.KeyID}, {"session", f.Session}, {"parent", f.Parent},
	} {
		if column := filter[0]; filter[1] != "" {
			query, args = query+` AND `+column+` = ? AND `+column+` <> ''`, append(args, filter[1])
		}
	}
	if f.Status != "" && f.Status != Completed { // Each <> lets a partial index serve.
		query += ` AND status <> 'completed'`
	}
	return list(ctx, l, scanJob, query+` ORDER BY `+order+` LIMIT ?`, append(args, limit)...)
}

// Due lists up to limit jobs whose DueAt has passed. It leaves out those whose ticket
// still waits for a worker of that owner, since a long queue has nothing to be done about it.
func (l *Ledger) Due(ctx context.Context, owner string, limit int) ([]string, error) {
	return list(ctx, l, scanOne[string], `SELECT id FROM jobs WHERE due_at > 0 AND due_at <= ?
		AND NOT (owner = ? AND EXISTS (SELECT 1 FROM river_job WHERE river_job.id = ticket AND state = 'available')) ORDER BY due_at LIMIT ?`, l.Now(), owner, limit)
}
