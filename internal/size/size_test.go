package size

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// The counts are o200k's. The e2e module holds the estimate against that tokenizer.
func TestTextsThatSplitIntoWholeTokens(t *testing.T) {
	for text, want := range map[string]int64{
		"": 0, "The order is late.\n": 5, "1234567": 3, "getUserName": 3, `{"type":"object"}`: 5, "a\n\n    b": 4,
	} {
		if got := Tokens(text); got != want {
			t.Errorf("%q has %d tokens, want %d", text, got, want)
		}
	}
}

func FuzzPrefix(f *testing.F) {
	for _, text := range []string{"Two words.\r\n\tx  1", strings.Repeat("预算", 200), strings.Repeat(" ", 500), "\xff \xfe", " ", "é\u00a0\u00a0🙂🙂🙂", strings.Repeat("=", 300)} {
		f.Add(text, uint8(7))
	}
	f.Fuzz(func(t *testing.T, text string, tokens uint8) {
		if whole := prefix(text, Tokens(text)); whole != text {
			t.Errorf("%q does not fit its own size", text)
		}
		start := prefix(text, int64(tokens))
		if Tokens(start) > int64(tokens) || utf8.ValidString(text) && !utf8.ValidString(start) {
			t.Errorf("%q is cut to %q for %d tokens", text, start, tokens)
		}
	})
}

func TestFillNeverPassesItsLimit(t *testing.T) {
	texts := []Text{NewText("a.md", "Be brief."), NewText("b.md", strings.Repeat("Refunds need a receipt.\n", 20)+"End"), NewText("c.md", strings.Repeat("预算", 90))}
	fill := func(texts []Text, limit int64) (s Startup) {
		s.Add("index", "Skills:\n")
		s.Fill(texts, limit)
		return s
	}
	whole := fill(texts, 1e6).Parts.Total()
	for limit := Tokens("Skills:\n"); limit <= whole; limit++ {
		s := fill(texts, limit)
		if Tokens(s.Prompt) > limit || s.Parts.Total() > limit || (s.Cuts == nil) != (limit == whole) {
			t.Fatalf("limit %d of %d: %d tokens, cuts %v", limit, whole, Tokens(s.Prompt), s.Cuts)
		}
		if noted := strings.HasSuffix(s.Prompt, cutNote); noted != (limit < whole && limit >= Tokens("Skills:\n")+Tokens(cutNote)) {
			t.Fatalf("limit %d: the note is wrong in %q", limit, s.Prompt)
		}
		if stored := fill(Trim(texts, limit), limit); stored.Prompt != s.Prompt || !slices.Equal(stored.Cuts, s.Cuts) {
			t.Fatalf("limit %d: trimmed texts give %q, and whole ones %q", limit, stored.Prompt, s.Prompt)
		}
	}
	s := fill(texts, 100)
	if !strings.Contains(s.Prompt, "Be brief.") || !strings.Contains(s.Prompt, "receipt.\n</file>") || len(s.Cuts) != 2 ||
		!strings.HasPrefix(s.Cuts[0], "b.md is cut") || !strings.HasSuffix(s.Cuts[1], "is left out") {
		t.Errorf("got %q with cuts %q", s.Prompt, s.Cuts)
	}
}

func TestLargestAreNamedFirst(t *testing.T) {
	var parts Parts
	for i := range int64(7) {
		parts = append(parts, Part{fmt.Sprint("t", i), 500 * i})
	}
	if got := parts.Largest(); got != "t6 (3,000), t5 (2,500), t4 (2,000), t3 (1,500), t2 (1,000) and 2 more" {
		t.Error(got)
	}
}
