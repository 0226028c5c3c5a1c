package api

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/bursar/bursar/internal/budget"
	"github.com/bursar/bursar/internal/ledger"
	"github.com/bursar/bursar/internal/price"
)

// SpendReport is what was spent in some days, in the tenant's time zone.
type SpendReport struct {
	From     string     `json:"from"`
	To       string     `json:"to" doc:"The last day, which is included."`
	Timezone string     `json:"timezone"`
	By       []string   `json:"by" nullable:"false"`
	Items    []SpendRow `json:"items" nullable:"false"`
	Total    SpendSum   `json:"total"`
}

// SpendRow is the spend of one group. It has the keys that were asked for.
type SpendRow struct {
	Month   *string `json:"month,omitempty"`
	Day     *string `json:"day,omitempty"`
	Account *string `json:"account,omitempty" doc:"Empty for jobs that named none."`
	Agent   *string `json:"agent,omitempty"`
	Model   *string `json:"model,omitempty" doc:"provider/model, or tool/NAME for a tool's fees."`
	SpendSum
}

// Key is the row's field of one of SpendKeys.
func (r *SpendRow) Key(name string) **string {
	return []**string{&r.Month, &r.Day, &r.Account, &r.Agent, &r.Model}[slices.Index(SpendKeys, name)]
}

// SpendKeys are what spend can be grouped by.
var SpendKeys = []string{"month", "day", "account", "agent", "model"}

// SpendSum is a sum of steps, fees and adjustments.
type SpendSum struct {
	Steps int64 `json:"steps"`
	Tokens
	CostUSD        price.USD `json:"cost_usd" doc:"All of it: models, tools and adjustments."`
	ToolsUSD       price.USD `json:"tools_usd"`
	AdjustmentsUSD signed    `json:"adjustments_usd" doc:"May be negative."`
	EstimatedSteps int64     `json:"estimated_steps"`
	UnpricedSteps  int64     `json:"unpriced_steps"`
}

func (t *SpendSum) add(s *ledger.Spend) {
	*t = SpendSum{
		t.Steps + s.Steps, Tokens{t.Input + s.Input, t.CacheRead + s.CacheRead, t.CacheWrite + s.CacheWrite, t.Output + s.Output},
		t.CostUSD + s.Cost, t.ToolsUSD + s.Fees, t.AdjustmentsUSD + signed(s.Adjustments), t.EstimatedSteps + s.Estimated, t.UnpricedSteps + s.Unpriced,
	}
}

// signed is dollars that may be below zero, which no limit or price is.
type signed price.USD

func (s signed) String() string { return price.USD(s).String() }

func (s signed) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

func (s *signed) UnmarshalText(text []byte) error {
	digits, negative := strings.CutPrefix(string(text), "-")
	err := (*price.USD)(s).UnmarshalText([]byte(digits))
	if negative {
		*s = -*s
	}
	return err
}

// Adjustment is the true cost of a step.
type Adjustment struct {
	CostUSD dollars `json:"cost_usd"`
	Note    string  `json:"note,omitempty" maxLength:"1000" doc:"Why, such as the line of an invoice."`
}

type adjust struct {
	JobID
	Step int64 `path:"step"`
	Body Adjustment
}

type spendQuery struct {
	By      string `query:"by" default:"account" doc:"Some of month, day, account, agent and model, with commas between."`
	Month   string `query:"month" doc:"As 2026-11. Without it or from, the present month."`
	From    string `query:"from" doc:"The first day, as 2026-11-01."`
	To      string `query:"to" doc:"The last day. The default is today."`
	Agent   string `query:"agent"`
	Account string `query:"account"`
}

func (s *Server) spendRoutes() {
	route(s, operation(http.MethodGet, "/spend", "get-spend", "Sum up what was spent"), s.spend)
	route(s, operation(http.MethodPost, "/jobs/{id}/steps/{step}/adjust", "adjust-step", "Correct the cost of an estimated or unpriced step"),
		func(_ context.Context, r *request, in *adjust) (Step, error) {
			step, err := s.jobs.Adjust(&r.by, in.ID, in.Step, price.USD(in.Body.CostUSD), in.Body.Note)
			view, _ := viewStep(&step)
			return view, err
		})
}

func badQuery(format string, args ...any) error {
	return newError(http.StatusBadRequest, "invalid_request", fmt.Sprintf(format, args...))
}

// period gives the start of the query's first day and the end of its last.
func (q *spendQuery) period(now time.Time, zone *time.Location) (from, to time.Time, err error) {
	span := func(w budget.Window, name, layout, text string) (start, end time.Time) {
		at := now
		if text != "" {
			var bad error
			if at, bad = time.ParseInLocation(layout+" 15", text+" 12", zone); bad != nil || at.Year() < 2000 || at.Year() > 2200 {
				err = badQuery("%s must be written as %s, and %.40q is not", name, now.Format(layout), text)
			}
		}
		return w.Span(at, zone)
	}
	switch {
	case q.From == "" && q.To != "", q.From != "" && q.Month != "":
		return from, to, badQuery("give a month, or from with an optional to")
	case q.From == "":
		from, to = span(budget.Monthly, "month", "2006-01", q.Month)
		return from, to, err
	}
	from, _ = span(budget.Daily, "from", time.DateOnly, q.From)
	if _, to = span(budget.Daily, "to", time.DateOnly, q.To); err == nil && !from.Before(to) {
		err = badQuery("from is after to")
	}
	return from, to, err
}

// mostSpendRows bounds the memory of a report.
const mostSpendRows = 500_000

func (s *Server) spend(ctx context.Context, r *request, in *spendQuery) (SpendReport, error) {
	zone := s.jobs.Tenant.Current().Zone
	from, to, err := in.period(s.jobs.Ledger.Now().UTC(), zone)
	report := SpendReport{From: from.Format(time.DateOnly), To: to.Add(-1).Format(time.DateOnly), Timezone: zone.String(), By: []string{}, Items: []SpendRow{}}
	for key := range strings.SplitSeq(strings.ToLower(in.By), ",") {
		if key = strings.TrimSpace(key); !slices.Contains(SpendKeys, key) || slices.Contains(report.By, key) {
			err = badQuery("by takes each of %s at most once, and not %.40q", strings.Join(SpendKeys, ", "), in.By)
		}
		report.By = append(report.By, key)
	}
	if err != nil {
		return report, err
	}
	by := func(key string) bool { return slices.Contains(report.By, key) }
	groups := map[string]*SpendRow{}
	err = s.jobs.Ledger.Spend(ctx, ledger.SpendQuery{
		From: ledger.At(from), To: ledger.At(to), Agent: in.Agent, Account: in.Account, KeyID: r.by.Scope(),
		ByAgent: by("agent"), ByAccount: by("account"), ByModel: by("model"), ByTime: by("day") || by("month"),
	}, func(spent *ledger.Spend) error {
		day := spent.At.UTC().In(zone).Format(time.DateOnly)
		all, row, id := SpendRow{Month: new(day[:7]), Day: &day, Account: &spent.Account, Agent: &spent.Agent, Model: &spent.Model}, &SpendRow{}, ""
		for _, key := range report.By {
			*row.Key(key), id = *all.Key(key), id+**all.Key(key)+"\x00"
		}
		if groups[id] = cmp.Or(groups[id], row); len(groups) > mostSpendRows {
			return badQuery("the report has over %s rows: ask for fewer days or keys", budget.FormatCount(mostSpendRows))
		}
		groups[id].add(spent)
		report.Total.add(spent)
		return nil
	})
	for _, id := range slices.Sorted(maps.Keys(groups)) {
		report.Items = append(report.Items, *groups[id])
	}
	return report, err
}
