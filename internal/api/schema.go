package api

import (
	"bytes"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/bursar/bursar/internal/budget"
	"github.com/bursar/bursar/internal/history"
	"github.com/bursar/bursar/internal/price"
)

// describeAmounts gives schemas to the types that write their own JSON.
func describeAmounts(registry huma.Registry) {
	registry.RegisterTypeAlias(reflect.TypeFor[budget.Limits](), reflect.TypeFor[limitsSchema]())
	registry.RegisterTypeAlias(reflect.TypeFor[budget.Windows](), reflect.TypeFor[windowsSchema]())
	registry.RegisterTypeAlias(reflect.TypeFor[budget.Enforce](), reflect.TypeFor[bool]())
	registry.RegisterTypeAlias(reflect.TypeFor[history.Amount](), reflect.TypeFor[amount]())
	registry.RegisterTypeAlias(reflect.TypeFor[history.Dollars](), reflect.TypeFor[float64]())
	registry.RegisterTypeAlias(reflect.TypeFor[budget.Block](), reflect.TypeFor[block]())
}

type amount struct{}

func (amount) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{
		OneOf: []*huma.Schema{{Type: huma.TypeNumber}, {Type: huma.TypeString}},
		Description: `Dollars as a decimal string, time in seconds, or a count. ` +
			`A request may also write it as agent.yml does: "60k", "1m30s", or "none" to lift a cap.`,
	}
}

type limitsSchema struct{}

// Schema leaves the checking to budget.Limits, whose errors say more.
func (limitsSchema) Schema(huma.Registry) *huma.Schema {
	s := &huma.Schema{Type: huma.TypeObject, Description: "A cap that is absent is unset. Unknown keys are refused.", Properties: map[string]*huma.Schema{}}
	tree := &huma.Schema{Type: huma.TypeObject, Description: "Read from the root. 0 is unset, and -1 or none lifts one.", Properties: map[string]*huma.Schema{}}
	for _, c := range budget.Caps() {
		if key, ofTree := strings.CutPrefix(c.Key(), budget.TreePrefix); ofTree {
			tree.Properties[key] = amount{}.Schema(nil)
		} else {
			s.Properties[key] = amount{}.Schema(nil)
		}
	}
	s.Properties["tree"] = tree
	return s
}

type windowsSchema struct{}

// Schema leaves the checking to budget.Windows.
func (windowsSchema) Schema(huma.Registry) *huma.Schema {
	s := &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{}, Description: `Dollars, or "none" for no cap. ` +
		`In a change, a cap that is absent stays as it is, and null or "default" goes back to that of the files.`}
	for w := range budget.WindowCount {
		s.Properties[w.Key()] = &huma.Schema{Description: "A decimal string or a number."}
	}
	return s
}

// dollars is an amount that a request may write as a number too.
type dollars price.USD

func (dollars) Schema(r huma.Registry) *huma.Schema {
	return &huma.Schema{OneOf: amount{}.Schema(r).OneOf}
}

func (d dollars) MarshalText() ([]byte, error) { return price.USD(d).MarshalText() }

func (d *dollars) UnmarshalJSON(data []byte) error {
	amount, err := price.ParseUSD(string(bytes.Trim(data, `"`)))
	*d = dollars(amount)
	return err
}

type block struct {
	Reason string `json:"reason" doc:"The cap's reason code."`
	Limit  amount `json:"limit"`
	Used   amount `json:"used"`
	Needed amount `json:"needed" doc:"The lowest limit under which the job could go on."`
}
