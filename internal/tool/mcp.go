package tool

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/bursar/bursar/internal/budget"
	"github.com/bursar/bursar/internal/config"
	"github.com/bursar/bursar/internal/sandbox"
	"github.com/bursar/bursar/internal/wire"
)

const (
	// startTime bounds a server's start, unless its entry has a timeout.
	startTime = 30 * time.Second
	// maxMessage leaves room for a result that comes twice, as text and as structure.
	maxMessage = 4 * maxResult
	maxTools   = 1000
)

// server is an MCP server. It is started again for the call after one that it did not answer.
type server struct {
	definition *config.Tool
	env        []string
	limits     sandbox.Limits

	mu      sync.Mutex
	current *connection
}

type connection struct {
	*mcp.ClientSession
	stderr *tail
	// box is nil if the server is no process of ours.
	box *sandbox.Sandbox
	// stop ends the server's processes, or its requests, and lost is closed when the session is over.
	stop func()
	lost chan struct{}

	// A retired connection takes no more calls, and ends with the last of those in flight.
	mu       sync.Mutex
	inFlight int
	retired  bool
}

// lastWords is what to add to the error of a server that has failed.
func (c *connection) lastWords() string {
	if c.box != nil {
		if err := c.box.OutOfMemory(); err != nil {
			return "; " + err.Error()
		}
	}
	return c.stderr.said()
}

// enter counts a call in, unless the connection is retired.
func (c *connection) enter() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.retired {
		c.inFlight++
	}
	return !c.retired
}

// leave counts a call out. The last one waits for a retired server's end, so
// that nobody is asked about a write while it can still land.
func (c *connection) leave(retire bool) {
	c.mu.Lock()
	c.inFlight--
	c.retired = c.retired || retire
	last := c.retired && c.inFlight == 0
	c.mu.Unlock()
	if last {
		c.stop()
		_ = c.Close()
	}
}

// callTool returns when ctx ends, which the SDK does not while it writes to a server that has stopped reading.
func (c *connection) callTool(ctx context.Context, params *mcp.CallToolParams) (*mcp.CallToolResult, error) {
	var (
		result *mcp.CallToolResult
		done   = make(chan error, 1)
	)
	go func() {
		var err error
		result, err = c.CallTool(ctx, params)
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *server) name() string {
	if u, err := url.Parse(s.definition.URL); err == nil && u.Host != "" {
		return u.Host
	}
	return s.definition.Command[0]
}

// connect gives a connection that the caller has entered, and must leave.
func (s *server) connect(ctx context.Context) (*connection, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := ctx.Err(); err != nil { // Its time went on another call's start of the server.
		return nil, err
	}
	if c := s.current; c != nil {
		select {
		case <-c.lost:
			c.stop()
		default:
			if c.enter() {
				return c, nil
			}
		}
	}
	c := &connection{stderr: &tail{}, lost: make(chan struct{}), inFlight: 1}
	transport, err := s.launch(c)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, c.stop)()
	client := mcp.NewClient(&mcp.Implementation{Name: "bursar", Version: "1"}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	if c.ClientSession, err = client.Connect(ctx, transport, nil); err != nil {
		c.stop()
		return nil, fmt.Errorf("%w%s%s", withoutURL(err), c.lastWords(), fault(s.definition))
	}
	go func() {
		_ = c.Wait()
		close(c.lost)
	}()
	s.current = c
	return c, nil
}

// launch starts the server's process, if it has one, and sets c.stop.
func (s *server) launch(c *connection) (mcp.Transport, error) {
	life, cancel := context.WithCancel(context.Background())
	if c.stop = cancel; s.definition.URL != "" {
		client := &http.Client{
			Transport:     within{life, endpoint{s.definition}},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		}
		return &mcp.StreamableClientTransport{Endpoint: s.definition.URL, HTTPClient: client, MaxRetries: -1, DisableStandaloneSSE: true, MaxEventSize: maxMessage}, nil
	}
	cmd, box, err := newProcess(life, s.definition, s.env, s.limits)
	if err != nil {
		cancel()
		return nil, err
	}
	cmd.Stderr, c.box = c.stderr, box
	stdin, errIn := cmd.StdinPipe()
	stdout, errOut := cmd.StdoutPipe()
	if err = errors.Join(errIn, errOut); err == nil {
		err = box.Start(cmd)
	}
	if err != nil {
		cancel()
		box.Close()
		return nil, cmp.Or(s.definition.CheckCommand(), err)
	}
	c.stop = sync.OnceFunc(func() {
		cancel()
		_ = cmd.Wait()
		box.Close()
	})
	return &mcp.IOTransport{Reader: stdout, Writer: stdin, MaxLineLength: maxMessage}, nil
}

// within ends every request of a transport when its context does, and bounds the replies.
type within struct {
	ctx context.Context
	http.RoundTripper
}

func (w within) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(req.Context())
	context.AfterFunc(w.ctx, cancel)
	resp, err := w.RoundTripper.RoundTrip(req.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	kind, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	if kind == "text/event-stream" && resp.StatusCode < http.StatusMultipleChoices { // The SDK bounds each event.
		return resp, nil
	}
	// The body is read here, where an error fails one request. In the SDK it would fail the session.
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxMessage+1))
	if err != nil {
		return nil, err
	}
	if len(body) > maxMessage {
		return nil, fmt.Errorf("its reply (%s) is larger than %d MB, the limit for a message; ask for less", resp.Status, maxMessage>>20)
	}
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return resp, nil
}

// close says goodbye, for as long as a server that is well would need.
func (s *server) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c := s.current; c != nil {
		defer time.AfterFunc(killGrace, c.stop).Stop()
		_ = c.Close()
		c.stop()
		s.current = nil
	}
}

var unfitForName = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// tools starts the server and lists its tools.
func (s *server) tools(ctx context.Context) (tools []*Tool, err error) {
	ctx, cancel := context.WithTimeout(ctx, max(cmp.Or(s.definition.Timeout, startTime), 5*time.Second))
	defer cancel()
	began := time.Now()
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = fmt.Errorf("it did not answer within %s", budget.FormatDuration(time.Since(began)))
		}
	}()
	c, err := s.connect(ctx)
	if err != nil {
		return nil, fmt.Errorf("it did not start: %w", err)
	}
	defer c.leave(false)
	unmatched := maps.Clone(s.definition.PerTool)
	for t, err := range c.Tools(ctx, nil) {
		if err != nil {
			return nil, fmt.Errorf("it did not list its tools: %w%s", withoutURL(err), c.lastWords())
		}
		if len(tools) == maxTools {
			return nil, fmt.Errorf("it has more than %d tools", maxTools)
		}
		hinted := config.ToolSettings{RetrySafe: new(t.Annotations != nil && (t.Annotations.ReadOnlyHint || t.Annotations.IdempotentHint))}
		schema, _ := json.Marshal(t.InputSchema) // It came as JSON.
		name := unfitForName.ReplaceAllString(t.Name, "_")
		spec := wire.Tool{Name: name[:min(len(name), 64)], Description: t.Description, Schema: schema}
		run := func(ctx context.Context, call Call) Outcome { return s.call(ctx, t.Name, call) }
		tools = append(tools, newTool(spec, s.definition.PerTool[t.Name].Over(s.definition.ToolSettings).Over(hinted), run))
		delete(unmatched, t.Name)
	}
	if len(unmatched) > 0 { // A misspelling must not mean "needs no approval".
		return nil, fmt.Errorf("it has no tool %s, for which the agent has settings", strings.Join(slices.Sorted(maps.Keys(unmatched)), ", "))
	}
	return tools, nil
}

func (s *server) call(ctx context.Context, name string, call Call) Outcome {
	c, err := s.connect(ctx)
	if err != nil {
		return Outcome{Kind: Unsent, Cause: fmt.Sprintf("its MCP server, %s, did not start: %v", s.name(), err)}
	}
	result, err := c.callTool(ctx, &mcp.CallToolParams{
		Name: name, Arguments: json.RawMessage(call.Arguments),
		Meta: mcp.Meta{"bursar/idempotency_key": call.Key, "bursar/remaining_seconds": json.Number(call.seconds())},
	})
	// Other codes are also those of the SDK's own errors, such as a closed connection.
	answered := []int64{jsonrpc.CodeInvalidParams, jsonrpc.CodeInvalidRequest, jsonrpc.CodeMethodNotFound, jsonrpc.CodeInternalError}
	if e, ok := errors.AsType[*jsonrpc.Error](err); ok && slices.Contains(answered, e.Code) {
		c.leave(false)
		o := answer(Failed, []byte(e.Message))
		o.Cause = "its MCP server answered with an error"
		return o
	}
	if c.leave(err != nil); err != nil {
		return Outcome{Kind: Unknown, Cause: fmt.Sprintf("its MCP server, %s, died or broke off: %v%s", s.name(), withoutURL(err), c.lastWords())}
	}
	if result.IsError {
		return answer(Refused, resultText(result))
	}
	return answer(OK, resultText(result))
}

func answer(kind Kind, text []byte) Outcome {
	return Outcome{Kind: kind, Output: text[:min(len(text), maxResult)], Overflow: len(text) > maxResult}
}

func resultText(result *mcp.CallToolResult) []byte {
	var parts []string
	for _, content := range result.Content {
		part := "[content that is not text is left out]"
		switch c := content.(type) {
		case *mcp.TextContent:
			part = c.Text
		case *mcp.ResourceLink:
			part = c.URI
		case *mcp.EmbeddedResource:
			if c.Resource != nil && c.Resource.Text != "" {
				part = c.Resource.Text
			}
		}
		parts = append(parts, part)
	}
	if len(parts) == 0 && result.StructuredContent != nil {
		text, _ := json.Marshal(result.StructuredContent) // It came as JSON.
		return text
	}
	return []byte(strings.Join(parts, "\n"))
}
