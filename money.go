package bursar

import (
	"errors"
	"math"

	"github.com/bursar/bursar/internal/price"
)

// Money is an amount of US dollars, as a whole number of billionths. Make one with [USD].
// The zero Money stands for no amount, and so differs from USD(0). Others compare with ==.
type Money struct {
	nanos price.USD
	given bool
}

// USD is that many dollars, to the nearest billionth. An amount that is negative, not
// a number, or over a billion dollars is refused where it is used.
func USD(dollars float64) Money {
	if nanos := math.Round(dollars * float64(price.Dollar)); dollars >= 0 && nanos <= float64(price.MaxUSD) {
		return Money{max(price.USD(nanos), price.USD(min(1, math.Ceil(dollars)))), true} // Nothing rounds to zero.
	}
	return Money{-1, true}
}

// Dollars is the amount as a number.
func (m Money) Dollars() float64 { return float64(m.nanos) / float64(price.Dollar) }

// String is the amount for a person, such as $0.25.
func (m Money) String() string { return m.nanos.Display() }

var errAmount = errors.New("is not an amount of dollars from 0 to a billion")
