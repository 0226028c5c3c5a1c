package apiv1

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"github.com/bursar/bursar/internal/budget"
	"github.com/bursar/bursar/internal/price"
)

// capsRoute is that of setting caps, or of raising them for the present window.
func capsRoute(path string, raise bool) (method, route string) {
	if raise {
		return http.MethodPost, path + "/raise"
	}
	return http.MethodPut, path
}

// Fleet reads the fleet of an agent, or the tenant's if agent is empty.
func (c *Client) Fleet(ctx context.Context, agent string) (Fleet, error) {
	return get[Fleet](ctx, c, "/fleet", url.Values{"agent": {agent}})
}

// ChangeFleet sets or raises its caps.
func (c *Client) ChangeFleet(ctx context.Context, agent string, caps budget.Windows, raise bool) (Fleet, error) {
	method, path := capsRoute("/fleet", raise)
	return send[Fleet](ctx, c, method, path+"?agent="+url.QueryEscape(agent), caps)
}

// Accounts reads every account.
func (c *Client) Accounts(ctx context.Context) ([]Account, error) {
	return all[Account](ctx, c, "/accounts", url.Values{})
}

// Account reads one.
func (c *Client) Account(ctx context.Context, id string) (Account, error) {
	return get[Account](ctx, c, "/accounts/"+url.PathEscape(id), nil)
}

// ChangeAccount sets or raises its caps.
func (c *Client) ChangeAccount(ctx context.Context, id string, caps budget.Windows, raise bool) (Account, error) {
	method, path := capsRoute("/accounts/"+url.PathEscape(id), raise)
	return send[Account](ctx, c, method, path, caps)
}

// Alarms reads the last hundred alarms, newest first.
func (c *Client) Alarms(ctx context.Context) (List[Alarm], error) {
	return get[List[Alarm]](ctx, c, "/alarms", nil)
}

// Spend reads a report.
func (c *Client) Spend(ctx context.Context, query url.Values) (SpendReport, error) {
	return get[SpendReport](ctx, c, "/spend", query)
}

// Adjust corrects the cost of a step.
func (c *Client) Adjust(ctx context.Context, id string, step int64, cost price.USD, note string) (Step, error) {
	return post[Step](ctx, c, fmt.Sprintf("%s/steps/%d/adjust", jobPath(id), step), Adjustment{Dollars(cost), note})
}
