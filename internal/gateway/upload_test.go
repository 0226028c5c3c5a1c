package gateway

import (
	"errors"
	"io"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bursar/bursar/internal/wire"
)

// deadlines is the part of a server's ResponseWriter that an upload uses.
type deadlines struct {
	http.ResponseWriter
	conn net.Conn
}

func (d deadlines) SetReadDeadline(at time.Time) error { return d.conn.SetReadDeadline(at) }

func TestUploadMustKeepComing(t *testing.T) {
	for name, tc := range map[string]struct {
		chunk, chunks int
		every         time.Duration
		// cutBy is zero for one that is let through.
		cutBy time.Duration
	}{
		"slow and steady":     {16 << 10, 600, time.Second, 0},
		"a byte now and then": {1, 600, 15 * time.Second, 21 * time.Second},
		"much, then nothing":  {1 << 20, 2, time.Hour, 21 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			server, client := net.Pipe()
			go func() {
				defer client.Close()
				for range tc.chunks {
					if _, err := client.Write(make([]byte, tc.chunk)); err != nil {
						return
					}
					time.Sleep(tc.every)
				}
			}()
			began := time.Now()
			x := exchange{w: deadlines{conn: server}, r: &http.Request{Body: server, ContentLength: -1}}
			n, err := io.Copy(io.Discard, x.upload())
			p, _ := errors.AsType[*wire.Problem](err)
			if tc.cutBy == 0 && (err != nil || n != int64(tc.chunk*tc.chunks)) || tc.cutBy > 0 && (p == nil || p.Status != http.StatusRequestTimeout || time.Since(began) > tc.cutBy) {
				t.Errorf("%s: %d bytes in %s, and %v", name, n, time.Since(began), err)
			}
			_ = server.Close()
			time.Sleep(tc.every)
		})
	}
}
