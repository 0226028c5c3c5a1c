package cli

import (
	"os"
	"runtime"
)

// widenHeap has the collector run about a fifth as often under load, until release is called. A server
// keeps only a few megabytes, and Go collects each time that they double. The ballast
// counts as kept, and is never touched, so it takes no memory itself.
func widenHeap() (release func()) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	ballast := make([]byte, 24<<20)
	return func() { runtime.KeepAlive(ballast) }
}
