// Package node wires the parts of one Bursar process together.
package node

import (
	"context"
	"errors"
	"log/slog"
	"sync"

	"github.com/bursar/bursar/internal/access"
	"github.com/bursar/bursar/internal/api"
	"github.com/bursar/bursar/internal/apiv1"
	"github.com/bursar/bursar/internal/config"
	"github.com/bursar/bursar/internal/job"
	"github.com/bursar/bursar/internal/ledger"
	"github.com/bursar/bursar/internal/meter"
	"github.com/bursar/bursar/internal/notify"
	"github.com/bursar/bursar/internal/observe"
	"github.com/bursar/bursar/internal/runner"
	"github.com/bursar/bursar/internal/tenant"
)

// Node is an open ledger with the services on top of it.
type Node struct {
	Jobs *job.Service
	// Unread is set if the config has settings that a running server has yet to read.
	Unread bool
	// Untraced keeps the node from sending spans, whatever the environment says.
	Untraced bool

	// metrics are a server's alone.
	metrics  *observe.Metrics
	api      *api.Server
	standing tenant.Standing
	log      *slog.Logger
	// name is the one under which a server that listens is known to the others.
	name string
}

// Open opens a database. Configure must follow.
func Open(ctx context.Context, database string, standing tenant.Standing, log *slog.Logger) (*Node, error) {
	jobs, err := job.Open(ctx, database, standing == tenant.Server, log)
	if err != nil {
		return nil, err
	}
	n := &Node{Jobs: jobs, api: api.New(jobs, log), standing: standing, log: log}
	n.observeJobs()
	return n, nil
}

// Close closes the database.
func (n *Node) Close() error { return n.Jobs.Close() }

// Configure takes up a config, at the start or later.
func (n *Node) Configure(ctx context.Context, cfg *config.Config, agents config.Agents) error {
	if n.standing == tenant.Server {
		if err := notify.Check(cfg, n.log); err != nil {
			return err
		}
	}
	if err := n.Jobs.Publish(ctx, cfg, n.standing); errors.Is(err, tenant.ErrUnread) && n.standing == tenant.Reader {
		n.Unread = true
	} else if err != nil {
		return err
	}
	if n.Jobs.Configure(cfg, agents); n.name != "" {
		n.Jobs.Announce(n.name)
	}
	return nil
}

// Client speaks the API as an operator, which whoever can open the database is.
func (n *Node) Client(name string) *apiv1.Client {
	return n.api.Client(access.Caller{Name: name, Role: ledger.Operator})
}

// engine is what makes calls: the heartbeat, the meter and perhaps the runner.
type engine struct {
	meter *meter.Meter
	// drain returns once nothing is in flight, and cuts what is when its context ends.
	drain func(context.Context)
}

func (n *Node) start(ctx context.Context, runs bool) (engine, error) {
	stopWatching, err := n.Jobs.Watch(ctx)
	if err != nil {
		return engine{}, err
	}
	upstream := meter.NewUpstream()
	m := meter.New(n.Jobs, upstream, n.log)
	tracer, flush := n.observeCalls(ctx, m)
	var r *runner.Runner
	if runs {
		if r, err = runner.Start(ctx, n.Jobs, m, tracer, n.log); err != nil {
			flush()
			stopWatching()
			return engine{}, err
		}
	}
	return engine{m, func(ctx context.Context) {
		defer context.AfterFunc(ctx, n.Jobs.Ledger.GiveUp)()
		var wg sync.WaitGroup
		if r != nil {
			r.Halt()
			wg.Go(func() { r.Drain(ctx) })
		}
		m.Drain(ctx)
		wg.Wait()
		upstream.CloseIdleConnections()
		stopWatching()
		flush()
	}}, nil
}

// Work runs the jobs that are handed to this process. stop leaves them queued,
// once their calls in flight have ended or its context has.
func (n *Node) Work(ctx context.Context) (stop func(context.Context), err error) {
	e, err := n.start(ctx, true)
	return e.drain, err
}
