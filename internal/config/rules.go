package config

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/bursar/bursar/internal/budget"
)

// homes says where keys that are often misplaced belong.
var homes = func() map[string]string {
	m := map[string]string{
		"defaults": "under tenant in bursar.yml", "ceilings": "under tenant in bursar.yml",
		"providers": "at the top of bursar.yml", "model_prices": "at the top of bursar.yml", "tenant": "at the top of bursar.yml",
		"notify": "at the top of bursar.yml", "public_url": "at the top of bursar.yml", "retention": "at the top of bursar.yml",
		"limits": "in an agent, or under tenant.defaults", "tree": "under limits",
		"accounts": "under tenant in bursar.yml", "timezone": "under tenant.fleet in bursar.yml", "fleet": "beside an agent's limits, or under tenant",
	}
	for _, c := range budget.Caps() {
		if key, ofTree := strings.CutPrefix(c.Key(), budget.TreePrefix); ofTree {
			m[key], m[c.Key()] = "under limits, as tree: {"+key+": …}", "under limits, as tree: {"+key+": …}"
		} else {
			m[c.Key()], m[c.Reason()] = "under limits", "under limits"
		}
	}
	m["repeats"], m["cycles"], m["no_progress"] = "under loops", "under loops", "under loops"
	m["skills"], m["startup"] = "in an agent, beside its model", "in an agent, beside its model"
	m["tools"] = "in an agent, or for an MCP server's own beside mcp"
	m["polls"] = "on a tool, or as a list of names under loops"
	m["warn_share"], m["soft_wall"], m["forecast"] = "under spend", "under spend", "under spend"
	for w := range budget.WindowCount {
		m[w.Key()] = "under fleet, or under tenant.accounts"
	}
	for _, policy := range []string{"on_budget", "on_unpriced", "on_unknown", "on_loop", "loops", "spend", "enforce", "reserve", "compact_at", "tool_loading"} {
		m[policy] = "beside limits"
	}
	return m
}()

// ruleKeys reads the limits and policies of agent.yml, which tenant.defaults takes too.
func (d *decoder) ruleKeys(r *budget.Rules) keys {
	return keys{
		"limits":      func(f field) { d.limits(f, &r.Limits) },
		"on_budget":   value(d, &r.OnBudget, OneOf(budget.Wait, budget.Fail)),
		"on_unpriced": value(d, &r.OnUnpriced, OneOf(budget.Estimate, budget.Refuse, budget.Allow)),
		"reserve":     value(d, &r.Reserve, OneOf(budget.LastCall, budget.Strict, budget.Fit)),
		"on_unknown":  value(d, &r.OnUnknown, OneOf(budget.Wait, budget.Fail)),
		"compact_at":  value(d, &r.CompactAt, parseCompactAt),
		"on_loop":     value(d, &r.OnLoop, parseOnLoop),
		"loops":       func(f field) { d.loops(f, &r.Loops) },
		"spend":       func(f field) { d.spend(f, &r.Spend) },
		"enforce": value(d, &r.Enforce, func(text string) (budget.Enforce, error) {
			on, err := parseSwitch(text)
			return budget.Enforce(strconv.FormatBool(on != nil && *on)), err
		}),
		"fleet":        func(f field) { d.section(f, d.windowKeys(&r.Fleet)) },
		"tool_loading": value(d, &r.ToolLoading, OneOf(budget.Eager, budget.Lazy)),
	}
}

func parseCompactAt(text string) (float64, error) {
	const fewest = 100
	if share, err := parseShare(text); err == nil {
		return share, nil
	}
	if tokens, err := budget.ParseCount(text); err == nil && tokens >= fewest {
		return float64(tokens), nil
	}
	return 0, fmt.Errorf("%q is not a share of the context window, such as 0.9, nor %d tokens or more, nor off", text, fewest)
}

func (d *decoder) limits(f field, limits *budget.Limits) {
	tree := keys{}
	k := keys{"tree": func(f field) { d.section(f, tree) }}
	for _, c := range budget.Caps() {
		read := func(f field) {
			if limits[c] != 0 {
				d.errorf(f.line, "%s and %s are one limit: keep one of them", c.Key(), c.Reason())
			}
			value(d, &limits[c], c.Parse)(f)
		}
		if key, ofTree := strings.CutPrefix(c.Key(), budget.TreePrefix); ofTree {
			tree[key] = read
		} else {
			k[c.Key()], k[c.Reason()] = read, read
		}
	}
	d.section(f, k)
}

func (d *decoder) windowKeys(caps *budget.Windows) keys {
	k := keys{}
	for w := range budget.WindowCount {
		k[w.Key()] = value(d, &caps[w], budget.Cost.Parse)
	}
	return k
}
