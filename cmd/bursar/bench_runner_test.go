package main

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/bursar/bursar/internal/apiv1"
	"github.com/bursar/bursar/internal/config"
	"github.com/bursar/bursar/internal/node"
	"github.com/bursar/bursar/internal/tenant"
	"github.com/bursar/bursar/internal/testbed"
)

// instantBed has an agent whose model calls an HTTP tool so many times, and then answers.
func instantBed(b *testing.B, calls int, approval string) *testbed.Bed {
	const answer = `{"model":"gpt-4o-mini","choices":[{"message":{"role":"assistant",%s}}],"usage":{"prompt_tokens":500,"completion_tokens":20}}`
	bed := testbed.New(b, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch body, _ := io.ReadAll(r.Body); {
		case r.URL.Path == "/tool":
			fmt.Fprint(w, "a short result for ", r.Header.Get("Idempotency-Key"))
		case bytes.Count(body, []byte(`"role":"tool"`)) < calls:
			fmt.Fprintf(w, answer, `"tool_calls":[{"id":"c","type":"function","function":{"name":"t","arguments":"{}"}}]`)
		default:
			fmt.Fprintf(w, answer, `"content":"done"`)
		}
	}), "", "local")
	bed.Write("agents/a.yml", fmt.Sprintf("model: local/gpt-4o-mini\nlimits: {max_cost: 5, timeout: 1h}\ntools: [{name: t, url: '%s/tool', retry_safe: true, approval: %s}]", bed.Upstream.URL, approval))
	return bed
}

// submit starts jobs, 64 at a time, and returns when none is queued or running.
func submit(bed *testbed.Bed, client *apiv1.Client, jobs int) {
	var wg sync.WaitGroup
	for first := range connections {
		wg.Go(func() {
			for i := first; i < jobs; i += connections {
				if _, err := client.Start(bed.Context(), apiv1.NewJob{Agent: "a", Input: new("go")}); err != nil {
					bed.Error(err)
				}
			}
		})
	}
	wg.Wait()
	for _, status := range []string{"queued", "running"} {
		bed.Eventually("no job is "+status, func() bool {
			page, err := client.Jobs(bed.Context(), map[string][]string{"status": {status}, "limit": {"1"}})
			bed.Check(err)
			return len(page.Items) == 0
		})
	}
}

// BenchmarkRunner counts durable steps: each is a model call, reserved and then
// settled with its answer, and a tool call, recorded before and after.
func BenchmarkRunner(b *testing.B) {
	const steps = 50
	bed := instantBed(b, steps-1, "never")
	s := bed.Serve()
	for b.Loop() {
		submit(bed, s.API, connections)
	}
	if audit := testbed.JSON[apiv1.Audit](bed, "audit"); !audit.Clean || audit.Steps != int64(b.N*connections*steps) {
		b.Fatalf("%+v", audit)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(b.N*connections*steps)/b.Elapsed().Seconds(), "steps/s")
}

const parked = 10_000

// BenchmarkParked parks jobs at an approval. The goroutines and the heap are those
// of a node in this process, since the binary does not show its own; the resident
// memory is that of the binary, started on the database before and after.
func BenchmarkParked(b *testing.B) {
	for b.Loop() {
		bed := instantBed(b, 1, "always")
		b.Setenv("UPSTREAM_KEY", testbed.ProviderKey)
		cfg, _ := config.Load(filepath.Join(bed.Dir, "bursar.yml"))
		agents, _ := cfg.Agents()
		n, err := node.Open(b.Context(), cfg.Database, tenant.Server, slog.New(slog.DiscardHandler))
		bed.Check(err)
		bed.Check(n.Configure(b.Context(), cfg, agents))
		stop, err := n.Work(b.Context())
		bed.Check(err)
		client := n.Client("benchmark")
		measure := func() (goroutines int, heap, resident float64) {
			resident = residentMB(bed)
			bed.Upstream.CloseClientConnections()
			time.Sleep(time.Second)
			runtime.GC()
			runtime.GC()
			var m runtime.MemStats
			runtime.ReadMemStats(&m)
			return runtime.NumGoroutine(), float64(m.HeapAlloc) / (1 << 20), resident
		}
		submit(bed, client, connections)
		goroutines, heap, resident := measure()
		submit(bed, client, parked)
		goroutinesAfter, heapAfter, residentAfter := measure()
		if holds, err := client.Inbox(b.Context(), ""); err != nil || len(holds) != connections+parked {
			b.Fatalf("%d holds, %v", len(holds), err)
		}
		stop(b.Context())
		bed.Check(n.Close())
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(goroutinesAfter-goroutines), "more-goroutines")
		b.ReportMetric(heapAfter-heap, "more-heap-MB")
		b.ReportMetric(residentAfter-resident, "more-resident-MB")
	}
}

// residentMB is the memory of a server that has swept the database twice.
func residentMB(bed *testbed.Bed) float64 {
	s := bed.Serve()
	time.Sleep(4 * time.Second)
	mb := memoryMB(s, "VmRSS")
	bed.Check(s.Process.Process.Signal(os.Interrupt))
	s.Want(0)
	return mb
}

// memoryMB is a figure of a server's from /proc, or zero where there is none.
func memoryMB(s *testbed.Server, figure string) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Process.Process.Pid))
	var kb float64
	if m := regexp.MustCompile(figure + `:\s*(\d+)`).FindSubmatch(status); m != nil {
		kb, _ = strconv.ParseFloat(string(m[1]), 64)
	}
	return kb / 1024
}
