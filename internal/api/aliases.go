package api

import "github.com/bursar/bursar/internal/apiv1"

// The names of apiv1, for the commands and the tests that reach them through this package.
//
//nolint:revive // each is documented there
type (
	Account     = apiv1.Account
	Adjustment  = apiv1.Adjustment
	Alarm       = apiv1.Alarm
	Answer      = apiv1.Answer
	Audit       = apiv1.Audit
	Charge      = apiv1.Charge
	Client      = apiv1.Client
	Error       = apiv1.Error
	Event       = apiv1.Event
	Finish      = apiv1.Finish
	Fleet       = apiv1.Fleet
	Heartbeat   = apiv1.Heartbeat
	Hold        = apiv1.Hold
	Job         = apiv1.Job
	Key         = apiv1.Key
	Mismatch    = apiv1.Mismatch
	NewJob      = apiv1.NewJob
	NewKey      = apiv1.NewKey
	Price       = apiv1.Price
	PriceTier   = apiv1.PriceTier
	PriceUpdate = apiv1.PriceUpdate
	Rates       = apiv1.Rates
	Receiver    = apiv1.Receiver
	Session     = apiv1.Session
	SpendReport = apiv1.SpendReport
	SpendRow    = apiv1.SpendRow
	SpendSum    = apiv1.SpendSum
	Spent       = apiv1.Spent
	StartedJob  = apiv1.StartedJob
	Step        = apiv1.Step
	Tokens      = apiv1.Tokens
	ToolCall    = apiv1.ToolCall
	Transcript  = apiv1.Transcript
	Tree        = apiv1.Tree
	Turn        = apiv1.Turn
	Window      = apiv1.Window
	Windows     = apiv1.Windows
	List[T any] = apiv1.List[T]
)

//nolint:revive // likewise
const Root, Working, Parked, MaxPriceTable = apiv1.Root, apiv1.Working, apiv1.Parked, apiv1.MaxPriceTable

//nolint:revive // likewise
var SpendKeys, NewClient = apiv1.SpendKeys, apiv1.NewClient
