package cli

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/bursar/bursar/internal/access"
	"github.com/bursar/bursar/internal/config"
	"github.com/bursar/bursar/internal/gateway"
	"github.com/bursar/bursar/internal/ledger"
	"github.com/bursar/bursar/internal/node"
	"github.com/bursar/bursar/internal/tenant"
)

const (
	// drainTime is how long calls in flight get to finish when the server stops.
	drainTime = 25 * time.Second
	// shortestToken applies where other machines can guess at it.
	shortestToken = 16
)

func (a *app) serve() *cobra.Command {
	addr, role := "", node.Everything
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the gateway, the inbox, the API and the workers",
		Long: "Run the gateway at /llm/PROVIDER/, the pages at /, the API at /api/v1, the workers that run submitted jobs, and\n" +
			"/healthz, /readyz and /metrics. Any number of servers can share a PostgreSQL database.\n" +
			"SIGHUP rereads bursar.yml and the agents. SIGTERM lets calls in flight finish.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.runServer(cmd.Context(), addr, role) },
	}
	cmd.Flags().StringVar(&addr, "addr", "127.0.0.1:8787", "the `HOST:PORT` to listen on")
	cmd.Flags().Func("role", "`all|gateway|workers`: gateway has the API too and runs no job, and workers only runs jobs (default all)", func(text string) (err error) {
		role, err = config.OneOf(node.Everything, node.GatewayOnly, node.WorkersOnly)(text)
		return err
	})
	a.logs.define(cmd.Flags())
	return cmd
}

// loadAll reads the config and the agents. On a later reading, a file that has
// become empty is a fault, since it would lift the caps of a running server.
func (a *app) loadAll() (*config.Config, config.Agents, error) {
	cfg, problems := a.loadConfig()
	agents, more := cfg.Agents()
	problems = append(problems, more...)
	blank := map[string]bool{}
	for i, p := range problems {
		if p.Blank {
			blank[p.File], problems[i].Warning = true, a.blank == nil || a.blank[p.File]
		}
	}
	err := a.accept(problems)
	if err == nil {
		a.blank = blank
	}
	return cfg, agents, err
}

func (a *app) runServer(ctx context.Context, addr string, role node.Role) error {
	if a.server != "" {
		return usage("serve is the server: it takes --addr, not --server")
	}
	paceCollector()
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)
	cfg, agents, err := a.loadAll()
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if err != nil {
		return err
	}
	defer listener.Close()
	audience := gateway.Anyone
	if at, ok := listener.Addr().(*net.TCPAddr); ok && at.IP.IsLoopback() {
		audience = gateway.ThisMachine
	} else if token() != "" && len(token()) < shortestToken {
		return usage("BURSAR_TOKEN must have at least %d characters on an address that other machines can reach", shortestToken)
	}

	n, err := a.openNode(ctx, tenant.Server, cfg, agents, a.logs.logger(a.stderr))
	if err != nil {
		return err
	}
	defer n.Close()
	var key string
	if role != node.WorkersOnly {
		if key, err = access.EnsureOperator(ctx, n.Jobs.Ledger, token()); err != nil {
			return err
		}
	}
	server, err := n.Serve(ctx, listener, audience, role)
	if err != nil {
		return err
	}
	a.announce(server.URL, key)
	err = a.awaitStop(ctx, n, server, signals)
	drain(ctx, signals, server.Stop)
	return err
}

// drain stops a node, and gives its calls in flight drainTime to finish.
func drain(ctx context.Context, signals <-chan os.Signal, stop func(context.Context)) {
	draining, cut := context.WithTimeout(ctx, drainTime)
	defer cut()
	go func() {
		select {
		case <-signals: // A second signal does not wait.
			cut()
		case <-draining.Done():
		}
	}()
	stop(draining)
}

func (a *app) announce(url, key string) {
	if a.json {
		_ = json.NewEncoder(a.stdout).Encode(struct {
			URL string `json:"url"`
			Key string `json:"key,omitempty"`
		}{url, key})
		return
	}
	if key != "" {
		a.tell("made the first operator's key, which is shown only this once: " + key)
		a.tell("sign in to the inbox: " + url + "/signin?key=" + key)
	}
	a.tell("the database is " + a.place)
	a.tell("listening on " + url)
}

// awaitStop rereads the files at each SIGHUP, until it is time to stop.
func (a *app) awaitStop(ctx context.Context, n *node.Node, server *node.Server, signals <-chan os.Signal) error {
	for {
		select {
		case err := <-server.Failed:
			return err
		case sig := <-signals:
			if sig != syscall.SIGHUP {
				return nil
			}
		}
		cfg, agents, err := a.loadAll()
		if err == nil {
			err = n.Configure(ctx, cfg, agents)
		}
		if err != nil {
			a.tell("keeping the old definitions, because the new ones have faults:\n" + err.Error())
			continue
		}
		a.tell("reread the definitions")
		if path, _ := cfg.Locate(a.database); ledger.Redact(path) != a.place {
			a.tell("this server stays on " + a.place + ", but other commands and a restart will use " + ledger.Redact(path) + ": set database in bursar.yml to keep these books")
		}
	}
}
