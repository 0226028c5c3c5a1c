package gateway

import (
	"errors"
	"io"
	"net/http"
	"os"
	"time"
)

// A body holds memory while it arrives, so it may fall no more than slack behind the slowest pace.
const (
	slack          = 20 * time.Second
	slowestPerByte = time.Second / (8 << 10)
)

// upload is a caller's body, which must keep coming.
type upload struct {
	body    io.Reader
	control *http.ResponseController
	chunked bool
	// left is the time that the next bytes may take. It does not run while the meter waits for memory.
	left time.Duration
	// ended is set at the body's end, from which the server reads the connection by itself, with no deadline.
	ended bool
}

func (x *exchange) upload() io.ReadCloser {
	control := http.NewResponseController(x.w)
	if x.audience == OneProgram { // It is frozen while its job is parked, and holds up nobody else.
		_ = control.SetReadDeadline(time.Time{})
		return io.NopCloser(x.r.Body)
	}
	return &upload{body: x.r.Body, control: control, chunked: x.r.ContentLength < 0, left: slack, ended: x.r.ContentLength == 0}
}

func (u *upload) Read(p []byte) (int, error) {
	if u.ended {
		return 0, io.EOF
	}
	if u.chunked { // A read would last until its chunk ends, however steadily that comes.
		p = p[:min(len(p), 64<<10)]
	}
	began := time.Now()
	_ = u.control.SetReadDeadline(began.Add(u.left))
	n, err := u.body.Read(p)
	u.left, u.ended = min(slack, u.left-time.Since(began)+time.Duration(n)*slowestPerByte), errors.Is(err, io.EOF)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = problem(http.StatusRequestTimeout, "request_timeout", "The request body stalled for %s, or came slower than 8 KB a second. Nothing was sent.", slack)
	}
	return n, err
}

func (*upload) Close() error { return nil }
