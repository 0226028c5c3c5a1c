// Package tool runs an agent's tools: commands, HTTP endpoints and MCP servers.
package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/bursar/bursar/internal/access"
	"github.com/bursar/bursar/internal/budget"
	"github.com/bursar/bursar/internal/config"
	"github.com/bursar/bursar/internal/price"
	"github.com/bursar/bursar/internal/sandbox"
	"github.com/bursar/bursar/internal/wire"
)

const (
	// DefaultTimeout bounds a call of a tool that has no timeout of its own.
	DefaultTimeout = 15 * time.Second
	// maxResult is the most that is kept of a result, in bytes. A retry-safe tool that goes on is stopped.
	maxResult = 8 << 20
)

// Tool is one tool, ready to call.
type Tool struct {
	wire.Tool
	Timeout   time.Duration
	Cost      price.USD
	RetrySafe bool
	// Polls exempts it from loop detection.
	Polls bool
	// Approval is set if a person must allow each call.
	Approval bool

	schema *jsonschema.Resolved
	run    func(context.Context, Call) Outcome
}

// Call is one attempt at a tool call.
type Call struct {
	// Arguments is a JSON object that Check has passed.
	Arguments string
	// Key is the same for every attempt at the call.
	Key  string
	Time time.Duration
}

func (c Call) seconds() string {
	return string(budget.Time.JSON(int64(c.Time.Truncate(100 * time.Millisecond))))
}

// Kind is how an attempt came out.
type Kind uint8

// The kinds. The zero value claims nothing.
const (
	// Unknown means that the call went out, and no answer came.
	Unknown Kind = iota
	// Unsent means that it never reached the tool.
	Unsent
	// Failed means that the tool answered that it is broken.
	Failed
	// Refused means that the tool works, and answered with an error.
	Refused
	// OK means that it succeeded.
	OK
)

// Outcome is the end of an attempt.
type Outcome struct {
	Kind Kind
	// Cause says what went wrong, as a clause about "it", in at most maxCause bytes.
	Cause string
	// Output has at most maxResult bytes, and Overflow is set if there were more.
	Output   []byte
	Overflow bool
}

// Check gives a model's arguments as the tool should get them, or says what is wrong with them.
func (t *Tool) Check(arguments string) (string, error) {
	if arguments = strings.TrimSpace(arguments); arguments == "" || arguments == "null" {
		arguments = "{}"
	}
	var object map[string]any // any JSON
	if err := json.Unmarshal([]byte(arguments), &object); err != nil {
		return "", fmt.Errorf("the arguments are not a JSON object: %w", err)
	}
	if t.schema != nil {
		if err := t.schema.Validate(object); err != nil {
			return "", fmt.Errorf("the arguments do not fit the tool's schema: %w", err)
		}
	}
	return arguments, nil
}

// Run makes one attempt. When it returns, no process of a command is left.
func (t *Tool) Run(ctx context.Context, call Call) Outcome {
	limited, cancel := context.WithTimeout(ctx, call.Time)
	defer cancel()
	o := t.run(limited, call)
	switch {
	case o.Kind > Unsent:
	case ctx.Err() != nil:
		o.Cause = "Bursar was stopped while it ran"
	case limited.Err() != nil:
		o.Cause = "it timed out after " + budget.FormatDuration(call.Time)
	}
	o.Cause = brief(o.Cause)
	return o
}

// Box holds the tools of one job while a process works on it.
type Box struct {
	Tools   []*Tool
	servers []*server
	// hidden is how many of the first tools the model has to search for.
	hidden int
}

// Check reports, one a line, what would keep the tools from being called by this
// process: a header's variable that is not set, or a command that cannot be
// found or executed. It starts nothing.
func Check(definitions []config.Tool) error {
	var all []error
	for i := range definitions {
		d := &definitions[i]
		subject := "tool " + d.Name
		if d.MCP {
			subject = "MCP server " + (&server{definition: d}).name()
		}
		_, faults := endpoint{d}.headers()
		if err := d.CheckCommand(); err != nil {
			faults = append(faults, err)
		}
		for _, err := range faults {
			all = append(all, fmt.Errorf("%s: %w", subject, err))
		}
	}
	return errors.Join(all...)
}

// Open prepares the tools, and starts their MCP servers. env is their whole
// environment, and the limits bound each command and each server by itself.
func Open(ctx context.Context, definitions []config.Tool, env []string, limits sandbox.Limits) (*Box, error) {
	b := &Box{}
	for i := range definitions {
		d := &definitions[i]
		if d.MCP {
			s := &server{definition: d, env: env, limits: limits}
			b.servers = append(b.servers, s)
			tools, err := s.tools(ctx)
			if b.Tools = append(b.Tools, tools...); err != nil {
				b.Close()
				return nil, fmt.Errorf("MCP server %s: %s", s.name(), brief(err.Error()))
			}
			continue
		}
		run := command{d, env, limits}.run
		if d.URL != "" {
			run = endpoint{d}.run
		}
		b.Tools = append(b.Tools, newTool(wire.Tool{Name: d.Name, Description: d.Description, Schema: d.Parameters}, d.ToolSettings, run))
	}
	for _, t := range b.Tools {
		if b.Find(t.Name) != t {
			b.Close()
			return nil, fmt.Errorf("two tools are named %s", t.Name)
		}
	}
	return b, nil
}

func newTool(spec wire.Tool, s config.ToolSettings, run func(context.Context, Call) Outcome) *Tool {
	if len(spec.Schema) == 0 || string(spec.Schema) == "null" {
		spec.Schema = json.RawMessage(`{"type":"object","properties":{}}`)
	}
	t := &Tool{
		Tool: spec, Timeout: cmp.Or(s.Timeout, DefaultTimeout), Cost: *cmp.Or(s.Cost, new(price.USD)),
		RetrySafe: retrySafe(s), Polls: s.Polls != nil && *s.Polls, Approval: s.Approval == config.Always, run: run,
	}
	// An agent's own schemas have been checked. One of an MCP server that cannot be read is left to that server.
	t.schema, _ = config.CompileSchema(spec.Schema)
	return t
}

func retrySafe(s config.ToolSettings) bool { return s.RetrySafe != nil && *s.RetrySafe }

// Declare adds a built-in tool whose calls its caller carries out, and never passes to Run.
func (b *Box) Declare(spec wire.Tool) error { return b.add(newTool(spec, config.ToolSettings{}, nil)) }

// addBuiltIn adds a tool that only reads.
func (b *Box) addBuiltIn(spec wire.Tool, read func(arguments []byte) Outcome) error {
	run := func(_ context.Context, call Call) Outcome { return read([]byte(call.Arguments)) }
	return b.add(newTool(spec, config.ToolSettings{RetrySafe: new(true)}, run))
}

func (b *Box) add(t *Tool) error {
	if b.Find(t.Name) != nil {
		return fmt.Errorf("two tools are named %s, and one of them is built in", t.Name)
	}
	b.Tools = append(b.Tools, t)
	return nil
}

// Find is the tool of that name, or nil.
func (b *Box) Find(name string) *Tool {
	if i := slices.IndexFunc(b.Tools, func(t *Tool) bool { return t.Name == name }); i >= 0 {
		return b.Tools[i]
	}
	return nil
}

// Close stops the MCP servers.
func (b *Box) Close() {
	for _, s := range b.servers {
		s.close()
	}
}

// Environment is this process's without Bursar's settings, the providers' keys and the
// hidden variables, under whatever name those appear.
func Environment(providers map[string]*config.Provider, jobID string, hidden ...string) []string {
	names := append(append(config.KeyVariables(providers), "BURSAR_TOKEN"), hidden...)
	var secrets []string
	for _, name := range names {
		if secret := strings.TrimSpace(os.Getenv(name)); len(secret) >= config.ShortestKey {
			secrets = append(secrets, secret)
		}
	}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		return slices.Contains(names, name) || strings.HasPrefix(strings.ToUpper(name), "BURSAR_") || strings.HasPrefix(value, access.Prefix) ||
			slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(value, secret) })
	})
	return append(env, "BURSAR_JOB="+jobID)
}
