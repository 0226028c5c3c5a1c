package cli

import (
	"cmp"
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/bursar/bursar/internal/apiv1"
	"github.com/bursar/bursar/internal/budget"
)

func (a *app) fleet() *cobra.Command {
	var agent string
	cmd := &cobra.Command{
		Use:     "fleet",
		Short:   "Show, set and raise the caps on all jobs, or on all of an agent's",
		Example: "  bursar fleet set --daily 1400\n  bursar fleet raise --agent support --hourly 150",
		Args:    cobra.NoArgs,
		RunE: a.withAgents(func(ctx context.Context, client *apiv1.Client, _ []string) error {
			return a.printFleet(client.Fleet(ctx, agent))
		}),
	}
	cmd.PersistentFlags().StringVar(&agent, "agent", "", "the `AGENT` whose fleet is meant (default all jobs together)")
	cmd.AddCommand(a.changeCaps("", cobra.NoArgs, func(ctx context.Context, client *apiv1.Client, _ []string, caps budget.Windows, raise bool) error {
		return a.printFleet(client.ChangeFleet(ctx, agent, caps, raise))
	})...)
	return cmd
}

func (a *app) accounts() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "accounts [ACCOUNT]",
		Short:   "Show, set and raise the caps of accounts",
		Example: "  bursar accounts set acme --monthly 50",
		Args:    cobra.MaximumNArgs(1),
		RunE: a.withClient(func(ctx context.Context, client *apiv1.Client, args []string) error {
			if len(args) == 1 {
				return a.printAccount(client.Account(ctx, args[0]))
			}
			accounts, err := client.Accounts(ctx)
			if err != nil {
				return err
			}
			return result(a, apiv1.List[apiv1.Account]{Items: accounts}, func() { a.printAccounts(accounts...) })
		}),
	}
	cmd.AddCommand(a.changeCaps(" ACCOUNT", cobra.ExactArgs(1), func(ctx context.Context, client *apiv1.Client, args []string, caps budget.Windows, raise bool) error {
		return a.printAccount(client.ChangeAccount(ctx, args[0], caps, raise))
	})...)
	return cmd
}

// changeCaps makes the commands set and raise.
func (a *app) changeCaps(
	use string, args cobra.PositionalArgs, change func(ctx context.Context, client *apiv1.Client, args []string, caps budget.Windows, raise bool) error,
) (commands []*cobra.Command) {
	for _, verb := range [][2]string{
		{"set", `Set caps over those of the files: "none" lifts one, and "default" goes back to the files`},
		{"raise", "Give higher caps for the present hour, day or month only"},
	} {
		var caps budget.Windows
		cmd := &cobra.Command{Use: verb[0] + use, Short: verb[1], Args: args, RunE: a.withAgents(func(ctx context.Context, client *apiv1.Client, args []string) error {
			if caps == (budget.Windows{}) {
				return usage("name a cap, such as --daily 200")
			}
			return change(ctx, client, args, caps, verb[0] == "raise")
		})}
		for w := range budget.WindowCount {
			cmd.Flags().Func(w.String(), "the new "+w.Key()+", in `USD`", func(text string) (err error) {
				caps[w], err = budget.ParseChange(text)
				return err
			})
		}
		commands = append(commands, cmd)
	}
	return commands
}

func windowCells(ws *apiv1.Windows) (cells []string) {
	const zoned = "2006-01-02 15:04 MST"
	for _, w := range []*apiv1.Window{&ws.Hourly, &ws.Daily, &ws.Monthly} {
		cell := w.SpentUSD.Display()
		if w.LimitUSD != nil {
			cell += " of " + w.LimitUSD.Display()
		}
		switch {
		case w.OpensAt != nil:
			cell += " (spent until " + w.OpensAt.Local().Format(zoned) + ")"
		case w.RaisedUntil != nil:
			cell += " (raised until " + w.RaisedUntil.Local().Format(zoned) + ")"
		case w.Set:
			cell += " (set)"
		}
		cells = append(cells, cell)
	}
	return cells
}

func (a *app) printFleet(fleet apiv1.Fleet, err error) error {
	if err != nil {
		return err
	}
	return result(a, fleet, func() {
		rows := [][]string{{"AGENT", "RUNNING", "QUEUED", "LAST HOUR", "TODAY (" + fleet.Timezone + ")", "THIS MONTH"}}
		for _, f := range append([]apiv1.Fleet{fleet}, fleet.Agents...) {
			rows = append(rows, append([]string{*cmp.Or(f.Agent, new("(all)")), strconv.FormatInt(f.Running, 10), strconv.FormatInt(f.Queued, 10)}, windowCells(&f.Windows)...))
		}
		table(a.stdout, rows)
	})
}

func (a *app) printAccount(account apiv1.Account, err error) error {
	if err != nil {
		return err
	}
	return result(a, account, func() { a.printAccounts(account) })
}

func (a *app) printAccounts(accounts ...apiv1.Account) {
	if len(accounts) == 0 {
		a.say("No job has named an account.")
		return
	}
	rows := [][]string{{"ACCOUNT", "RESERVED", "LAST HOUR", "TODAY", "THIS MONTH"}}
	for i := range accounts {
		rows = append(rows, append([]string{accounts[i].ID, accounts[i].ReservedUSD.Display()}, windowCells(&accounts[i].Windows)...))
	}
	table(a.stdout, rows)
}

func (a *app) alarms() *cobra.Command {
	return &cobra.Command{
		Use:   "alarms",
		Short: "List the last alarms about fleet caps and servers, newest first",
		Args:  cobra.NoArgs,
		RunE: a.withClient(func(ctx context.Context, client *apiv1.Client, _ []string) error {
			alarms, err := client.Alarms(ctx)
			if err != nil {
				return err
			}
			return result(a, alarms, func() {
				rows := [][]string{{"TIME", "ALARM", ""}}
				for _, alarm := range alarms.Items {
					rows = append(rows, []string{when(alarm.At), alarm.Kind, a.complete(alarm.Message)})
				}
				if len(alarms.Items) == 0 {
					rows = [][]string{{"No alarms."}}
				}
				table(a.stdout, rows)
			})
		}),
	}
}
