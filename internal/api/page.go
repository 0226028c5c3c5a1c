package api

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/bursar/bursar/internal/apiv1"
	"github.com/bursar/bursar/internal/ledger"
)

// Page asks for one page of a list.
type Page struct {
	Cursor string `query:"cursor" doc:"The next of the page before."`
	Limit  int    `query:"limit" default:"100" minimum:"1" maximum:"1000"`
}

// after reads the cursor: a number, and for lists ordered by age an id too.
func (p *Page) after() (ledger.Cursor, error) {
	if p.Cursor == "" {
		return ledger.Cursor{}, nil
	}
	number, id, _ := strings.Cut(p.Cursor, "~")
	n, err := strconv.ParseInt(number, 10, 64)
	if err != nil {
		return ledger.Cursor{}, newError(http.StatusBadRequest, "invalid_request", "cursor must be the next of an earlier page")
	}
	return ledger.Cursor{At: ledger.Time(n), ID: id}, nil
}

// paged fetches one row more than the page holds, to learn whether it is the last.
func paged[Row, Item any](p *Page, fetch func(after ledger.Cursor, limit int) ([]Row, error), view func(*Row) (Item, ledger.Cursor)) (apiv1.List[Item], error) {
	list := apiv1.List[Item]{Items: []Item{}}
	cursor, err := p.after()
	if err != nil {
		return list, err
	}
	rows, err := fetch(cursor, p.Limit+1)
	for i := range rows[:min(len(rows), p.Limit)] {
		var item Item
		item, cursor = view(&rows[i])
		list.Items = append(list.Items, item)
	}
	if len(rows) > p.Limit {
		list.Next = cursorText(cursor)
	}
	return list, err
}

func cursorText(c ledger.Cursor) *string {
	return new(strings.TrimSuffix(strconv.FormatInt(int64(c.At), 10)+"~"+c.ID, "~"))
}

// orNull makes an empty value null in JSON.
func orNull[T comparable](v T) *T {
	if v == *new(T) {
		return nil
	}
	return &v
}
