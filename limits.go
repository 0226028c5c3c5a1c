package bursar

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/bursar/bursar/internal/budget"
)

// Limits are caps on one job. A zero field leaves that cap to the agent's definition and
// the tenant's defaults, and none passes the tenant's ceiling.
type Limits struct {
	// MaxSteps is the most model calls. It always fails the job, and is 50 if nothing sets it.
	MaxSteps int
	// MaxInputTokens caps the input of all its calls, and MaxTokens their input and output.
	MaxInputTokens, MaxTokens int64
	// MaxOutputTokens caps each answer. A lower one lets more calls run at once under a budget.
	MaxOutputTokens int64
	// MaxCost caps what the job and all its children spend on models and tools. USD(0) is refused.
	MaxCost Money
	// Timeout caps its active time. The clock stops while the job is parked, and from a
	// model's final answer until the next call, and a person's answer sets it back to zero.
	Timeout time.Duration

	_ struct{}
}

func (l *Limits) resolve() (limits budget.Limits, err error) {
	switch {
	case l.MaxCost.nanos < 0:
		return limits, fmt.Errorf("MaxCost %w", errAmount)
	case l.MaxCost == USD(0): // What is left of a balance must not come to mean "no cap".
		return limits, errors.New("MaxCost is $0, which pays for nothing: leave it unset to take the agent's")
	}
	limits = budget.Limits{
		budget.Steps: int64(l.MaxSteps), budget.InputTokens: l.MaxInputTokens, budget.Tokens: l.MaxTokens,
		budget.OutputTokens: l.MaxOutputTokens, budget.Cost: int64(l.MaxCost.nanos), budget.Time: int64(l.Timeout),
	}
	for _, c := range budget.Caps() {
		switch n := limits[c]; {
		case n < 0:
			return limits, fmt.Errorf("%s is negative", c.Key())
		case n > 0: // It is stored as text, and must read back.
			if _, err = c.Parse(strings.Trim(string(c.JSON(n)), `"`)); err != nil {
				return limits, fmt.Errorf("%s: %w", c.Key(), err)
			}
		}
	}
	return limits, nil
}

// OnBudget says what a spent cap does to a job.
type OnBudget string

// The values of [JobSpec.OnBudget].
const (
	// Wait parks the job until a person answers.
	Wait OnBudget = "wait"
	// Fail ends it.
	Fail OnBudget = "fail"
)
