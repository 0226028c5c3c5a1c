package apiv1

import (
	"github.com/bursar/bursar/internal/price"
)

// MaxPriceTable is the largest price table, in bytes.
const MaxPriceTable = 32 << 20

// Price is what a model costs.
type Price struct {
	Model    string       `json:"model"`
	PricedAs string       `json:"priced_as" doc:"The entry whose rates these are."`
	Source   price.Source `json:"source" doc:"table, model_prices, or family for an estimate."`
	Rates    Rates        `json:"rates"`
	// Tiers lists the rates that replace these for longer inputs.
	Tiers         []PriceTier `json:"long_context,omitempty"`
	MaxOutput     *int64      `json:"max_output"`
	ContextWindow *int64      `json:"context_window"`
}

// Rates are dollars per million tokens, and per thousand searches or requests, by unit.
type Rates map[string]price.USD

// PriceTier is the rates of a call with more than so many input tokens.
type PriceTier struct {
	Above int64 `json:"above_input_tokens"`
	Rates Rates `json:"rates"`
}

// PriceUpdate is the result of storing a table.
type PriceUpdate struct {
	Models int `json:"models"`
}
