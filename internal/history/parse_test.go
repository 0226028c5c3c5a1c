package history

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/bursar/bursar/internal/budget"
	"github.com/bursar/bursar/internal/price"
)

const cleanRun = `{"id":"17","agent":"a","success":true,"ended":"answer","started_at":"2026-10-15T12:30:00Z","active_seconds":1.5,` +
	`"steps":[{"user":true,"calls":[{"name":"get","args":{"q":1},"result":"x","error":false}],"input_tokens":12000,"output_tokens":40,"cost_usd":0.25}]}`

func TestRunsAsOtherProgramsWriteThem(t *testing.T) {
	for _, edit := range [][2]string{
		{"", ""},
		{`"17"`, `17`},
		{`"success":true`, `"Success":"TRUE"`},
		{`"error":false`, `"error":"false"`},
		{`"answer"`, `" Answer"`},
		{`12000`, `"12,000"`},
		{`12000`, `12000.0`},
		{`0.25`, `"$0.25"`},
		{`0.25`, `2.5e-1`},
		{`15T12:30:00Z`, `15 12:30:00Z`},
		{`12:30:00Z`, `14:30:00+0200`},
		{`15T12:30:00Z`, `15 14:30:00.000+02`},
	} {
		run, err := ParseRun([]byte(strings.Replace(cleanRun, edit[0], edit[1], 1)))
		if got, _ := json.Marshal(run); err != nil || string(got) != cleanRun {
			t.Errorf("with %s it is %s: %v", edit[1], got, err)
		}
	}
}

func TestBadRunsNameTheirCause(t *testing.T) {
	for _, tc := range [][3]string{
		{`0.25`, `"0,25"`, `cost_usd: "0,25" is not an amount`},
		{`0.25`, `-1`, "cost_usd"},
		{`0.25`, `0.25,"COST_USD":0`, "COST_USD: it is given twice"},
		{`0.25}`, `6e8},{"cost_usd":6e8}`, "more than a billion dollars"},
		{`12:30:00Z`, `12:30:00`, "with its zone"},
		{`2026-10-15`, `9026-10-15`, "with its zone"},
		{`1.5`, `"NaN"`, "active_seconds"},
		{`"success":true`, `"success":"maybe"`, "is not true or false"},
		{`{"q":1}`, strings.Repeat("[", 100_000), "128"},
	} {
		if _, err := ParseRun([]byte(strings.Replace(cleanRun, tc[0], tc[1], 1))); err == nil || !strings.Contains(err.Error(), tc[2]) {
			t.Errorf("with %.40s: %v", tc[1], err)
		}
	}
}

// A file's runs may add up to more than an int64 holds.
func TestVastRunsGetLimitsThatCanBeSet(t *testing.T) {
	var sample Sample
	for i := range 300 {
		sample.Add(&Outcome{Steps: 1, Cost: price.MaxUSD, Active: 1e9 * time.Second, Input: 1e12, Stopped: budget.Cost.Reason(), StartedAt: int64(1+i%3) * int64(24*time.Hour)})
	}
	wantSettable(t, new(sample.Suggest(&budget.Rules{})))
}

func wantSettable(t *testing.T, s *Suggestion) {
	var back struct {
		Limits budget.Limits
		Fleet  budget.Windows
	}
	data, err := json.Marshal(s)
	if err == nil {
		err = json.Unmarshal(data, &back)
	}
	if err != nil || back.Fleet != s.Fleet {
		t.Errorf("%v in %s", err, data)
	}
}

func FuzzParseRun(f *testing.F) {
	f.Add([]byte(cleanRun))
	f.Add([]byte(`{"id":1,"tree_cost_usd":"9e8","active_seconds":1e9,"cut_short_by":"timeout","steps":[{"cost_usd":1e8,"input_tokens":"1.5M"},{"calls":null}]}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		run, err := ParseRun(line)
		if err != nil {
			return
		}
		sum := run.Sum()
		if min(sum.Input, sum.Output, sum.CacheRead, int64(sum.Cost), int64(sum.Active)) < 0 {
			t.Errorf("%s adds up to %+v", line, sum)
		}
		// What export writes, replay reads.
		written, err := json.Marshal(run)
		if again, errAgain := ParseRun(written); err != nil || errAgain != nil || again.Sum() != sum {
			t.Errorf("%s comes back as %s: %v, %v", line, written, err, errAgain)
		}
		if n := len(run.Steps); n > 1 && run.Steps[0].Cost >= Dollars(price.Cent) && run.Replay(&Agent{Limits: budget.Limits{budget.Cost: int64(price.Cent)}}).Reason == nil {
			t.Errorf("%s passes its cap", line)
		}
		var sample Sample
		sample.Add(new(run.Outcome(&Agent{})))
		wantSettable(t, new(sample.Suggest(&budget.Rules{})))
	})
}
