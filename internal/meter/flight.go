package meter

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/bursar/bursar/internal/budget"
	"github.com/bursar/bursar/internal/job"
	"github.com/bursar/bursar/internal/ledger"
	"github.com/bursar/bursar/internal/wire"
)

// maxAnswer is the largest response, or event of a stream, in bytes.
const maxAnswer = 256 << 20

// flight is one model call on its way through the meter.
type flight struct {
	*Meter
	call      *Call
	body      *body
	request   *wire.Request
	bound     bound
	admission job.Admission

	// ctx is the provider's side of the call. Its cause says why it was cut.
	ctx       context.Context
	cancel    context.CancelCauseFunc
	sentAt    time.Time
	departure departure
	requestID string
	reading   *wire.Reading
	// sent is the request that began the call, unless this flight only retrieves its response.
	sent *http.Request
	// detached is set once the ledger knows the call by the id of its background response.
	detached bool
	// relayed is set if the call ends with its stream, after RoundTrip has returned.
	relayed bool
	report  Report
}

// send makes a reserved call. Every way out of it settles the reservation, or leaves it to a retrieval.
func (f *flight) send(req *http.Request) (*http.Response, error) {
	if err := req.Context().Err(); err != nil {
		f.settle(job.Settlement{})
		return nil, err
	}
	f.sent, f.sentAt = req, time.Now()
	land := f.takeOff(req.Context())
	edits := f.edits(wire.APIVersionOf(req.URL))
	pieces := f.request.Rewrite(edits)
	f.request.Forget()
	resp, err := f.depart(req, pieces)
	f.body.done()
	if err != nil {
		defer land()
		if err = f.explain(err); f.departure.left() {
			f.settle(f.charge(err))
		} else {
			f.settle(job.Settlement{})
		}
		return nil, err
	}

	f.report.Status = resp.StatusCode
	f.requestID = cmp.Or(resp.Header.Get("X-Request-Id"), resp.Header.Get("Request-Id"))
	resp.Body = f.whileFlowing(resp.Body)
	if accepted := resp.StatusCode < http.StatusMultipleChoices; accepted && f.call.Turn == nil && f.isStream(resp) {
		f.describe(resp.Header, f.admission.Gauges)
		f.relay(req.Context(), resp, edits.AskUsage && f.request.LacksUsage(), land)
		return resp, nil
	}
	defer land()
	return f.whole(resp)
}

func (f *flight) isStream(resp *http.Response) bool {
	return f.request.Stream && (f.call.Route.Protocol == wire.Gemini || !strings.Contains(resp.Header.Get("Content-Type"), "json")) ||
		strings.HasPrefix(resp.Header.Get("Content-Type"), "text/event-stream")
}

// whole reads a response to its end and settles it, before the caller sees any of it.
func (f *flight) whole(resp *http.Response) (*http.Response, error) {
	body, err := readAll(resp.Body, resp.ContentLength, maxAnswer)
	_ = resp.Body.Close()
	if err != nil { // What came of the answer cannot be read, but was written.
		if f.reading.OutputBytes = int64(len(body)); errors.Is(err, errOverLimit) {
			f.reading.OutputBytes = maxAnswer
		}
		err = f.explain(err)
	}
	var settlement job.Settlement
	if resp.StatusCode < http.StatusMultipleChoices {
		f.reading.FeedWhole(body)
		settlement = f.charge(err)
	}
	turn := f.call.Turn
	if full, _ := f.outputBound(&f.admission.Rules); turn != nil && err == nil && settlement.Step != nil && turn.Keep(body, f.admission.Output < full) {
		settlement.Turn = &ledger.Turn{Number: turn.Number, Summary: turn.Summary, AnswerOnly: f.admission.AnswerOnly, Note: f.admission.Note, Response: body}
	}
	j, gauges, booked := f.conclude(settlement)
	if settlement.Turn != nil {
		if !booked {
			return nil, errStopping
		}
		turn.Turn, turn.Job, body = *settlement.Turn, j, settlement.Turn.Response
	}
	if err != nil {
		return nil, err
	}
	f.describe(resp.Header, gauges)
	resp.Body, resp.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return resp, nil
}

// conclude settles a call whose response has ended, unless the call goes on without it.
func (f *flight) conclude(settlement job.Settlement) (ledger.Job, []budget.Gauge, bool) {
	if !f.goesOn() {
		return f.settle(settlement)
	}
	gauges := f.detach()
	f.follow()
	return f.admission.Job, gauges, false
}

// takeOff starts the timers that can cut the call. The call outlives its caller,
// since only its end tells what it cost. land stops them.
func (f *flight) takeOff(caller context.Context) (land func()) {
	timeouts := f.bound.settings.Timeouts
	f.ctx, f.cancel = context.WithCancelCause(f.cut)
	f.reading = f.call.Route.Protocol.NewReading()
	f.reading.RequestBytes = f.bound.size
	request := time.AfterFunc(timeouts.Request, func() { f.timeOut("took longer than timeouts.request", timeouts.Request) })
	hangUp := context.AfterFunc(caller, func() {
		select {
		case <-time.After(timeouts.HangUp):
			f.timeOut("went on after its caller had left for longer than timeouts.hang_up", timeouts.HangUp)
		case <-f.ctx.Done():
		}
	})
	j, stopDeadline := &f.admission.Job, func() bool { return false }
	if left, limited := job.TimeLeft(j, f.admission.Reservation.StartedAt); limited && !job.Waits(j, budget.Time) {
		stopDeadline = time.AfterFunc(left, f.watchDeadline).Stop
	}
	return func() {
		request.Stop()
		stopDeadline()
		hangUp()
		f.cancel(nil)
	}
}

func (f *flight) timeOut(what string, limit time.Duration) {
	f.cancel(&wire.Problem{Status: http.StatusGatewayTimeout, Code: "provider_timeout", Message: fmt.Sprintf(
		"The call to provider %s %s, %s.", f.call.Provider.Name, what, budget.FormatDuration(limit))})
}

// watchDeadline cuts the call when its job fails by timeout, since the answer
// would be wasted. The ledger decides, because the timeout may have been raised.
func (f *flight) watchDeadline() {
	for left, limited := time.Duration(0), true; limited; {
		select {
		case <-time.After(left):
		case <-f.ctx.Done():
			return
		}
		j, err := f.jobs.Expire(f.call.Job.ID)
		switch {
		case err != nil:
			left = time.Second
		case j.Status.Ended() && j.Reason == budget.Time.Reason():
			f.cancel(job.RefusalOf(&j))
			return
		default:
			left, limited = job.TimeLeft(&j, f.jobs.Ledger.Now())
			left, limited = max(left, pollInterval), limited && !j.Status.Ended()
		}
	}
}

// whileFlowing cuts the call if one read of body waits longer than the idle timeout.
func (f *flight) whileFlowing(body io.ReadCloser) io.ReadCloser {
	limit := f.bound.settings.Timeouts.StreamIdle
	timer := time.AfterFunc(limit, func() { f.timeOut("was silent for longer than timeouts.stream_idle", limit) })
	return closing{flowing{body, timer, limit}, func() { timer.Stop() }}
}

type flowing struct {
	io.ReadCloser
	timer *time.Timer
	limit time.Duration
}

func (b flowing) Read(p []byte) (int, error) {
	b.timer.Reset(b.limit)
	defer b.timer.Stop()
	return b.ReadCloser.Read(p)
}

// explain replaces a transport's error with the reason for which the call was cut.
func (f *flight) explain(err error) error {
	if cause := context.Cause(f.ctx); cause != nil && !errors.Is(cause, context.Canceled) {
		return cause
	}
	if errors.Is(err, errOverLimit) {
		err = fmt.Errorf("its answer, or one event of it, is over %d MB, the most that Bursar holds", maxAnswer>>20)
	}
	problem := f.call.failed(err)
	f.log.Warn(problem.Message, "job", f.call.Job.ID)
	return problem
}
