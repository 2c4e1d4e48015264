package memory

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/winnow/winnow/internal/dev/seeded"
)

func TestLearnTellsRepeatsFromNews(t *testing.T) {
	const problem = "Checkout requests time out under load whenever the connection pool of payments-db reaches 50 open connections during evening traffic"
	identical, near, added := Counts{Identical: 1}, Counts{NearIdentical: 1}, Counts{Added: 1}
	changed := func(old, replacement string) string { return strings.Replace(problem, old, replacement, 1) }
	store := newStore(t)
	for _, c := range []struct {
		kind          Kind
		first, second string
		want          Counts
	}{
		{Outcome, "The tests pass.", " The tests pass.\n", identical},
		{Outcome, "The tests pass.", "tests  PASS!", near},
		{Preference, "Don't push to main.", "Please, don’t push to `main`. Thanks", near},
		{Outcome, "连接池已满，重启后恢复。", "连接池已满 重启后恢复", near},
		{Problem, problem, changed("during", "during heavy"), near},
		{Problem, problem, "Lately " + problem, near},
		{Problem, problem, changed("50", "80"), added},
		{Problem, problem, changed("payments-db", "orders-db"), added},
		{Problem, problem, changed("time out", "never time out"), added},
		{Problem, problem, changed("Checkout", "Login"), added},
		{Attempt, problem + "; restarted it", problem + "; resized it", added},
		{Outcome, problem + "; it is fixed", problem + "; it is partly fixed", added},
		{Preference, "Use tabs, not spaces", "Use spaces, not tabs", added},
		{Outcome, "Refunded $6.50", "Refunded $650", added},
		{Outcome, "Set the offset to -5", "Set the offset to 5", added},
		{Attempt, "Ran ls -r", "Ran ls -R", added},
		{Attempt, "Tried n > 0", "Tried n < 0", added},
		{Attempt, "Ran cd .", "Ran cd ..", added},
	} {
		scope := Scope{Project: c.second} // a scope of its own keeps each case apart
		if got := learn(t, store, Record{Text: c.first, Kind: c.kind, Scope: scope}); got != added {
			t.Errorf("%q in a new scope: %+v", c.first, got)
		}
		if got := learn(t, store, Record{Text: c.second, Kind: c.kind, Scope: scope}); got != c.want {
			t.Errorf("%q after %q: got %+v, want %+v", c.second, c.first, got, c.want)
		}
	}
}

func TestLearningTwiceAddsNothing(t *testing.T) {
	store := newStore(t)
	word := rapid.SampledFrom([]string{"pool", "Pool,", "full", "the", "not", "50", "balance is $5", apiKey, "池", "\xff", "\x00", "\n"})
	record := rapid.Custom(func(t *rapid.T) Record {
		return Record{
			Text: strings.Repeat("same old story ", rapid.IntRange(0, 5).Draw(t, "shared")) + strings.Join(rapid.SliceOfN(word, 0, 4).Draw(t, "words"), " "),
			Kind: rapid.SampledFrom([]Kind{Problem, Outcome}).Draw(t, "kind"),
		}
	})
	seeded.Check(t, func(check *rapid.T) {
		records := rapid.SliceOfN(record, 0, 12).Draw(check, "records")
		learn(t, store, records...)
		slices.Reverse(records)
		if counts := learn(t, store, records...); counts.Added != 0 {
			check.Fatalf("got %+v", counts)
		}
	})
}

func TestLearnKeepsACorrection(t *testing.T) {
	store := newStore(t)
	wrong := Record{Text: "The port is 8080", Kind: Outcome}
	learn(t, store, wrong)
	if _, err := store.Edit(t.Context(), 1, "The port is 8443"); err != nil {
		t.Fatal(err)
	}
	if counts := learn(t, store, wrong); counts.Added != 0 {
		t.Errorf("got %+v", counts)
	}
	add(t, store, wrong.Text)
}

func TestLearnDoesNotBringBackWhatWasRemoved(t *testing.T) {
	store := newStore(t)
	const problem = "Checkout requests time out under load whenever the connection pool is full during evening traffic"
	records := []Record{{Text: problem, Kind: Problem}, {Text: "Lately " + problem, Kind: Problem}}
	learn(t, store, records...)
	if err := store.Remove(t.Context(), 1); err != nil {
		t.Fatal(err)
	}
	if counts := learn(t, store, records...); counts != (Counts{Removed: 2}) {
		t.Errorf("got %+v", counts)
	}
	add(t, store, problem)
}

func TestLiveValuesAreNotLearned(t *testing.T) {
	store := newStore(t)
	for _, marked := range []string{ // «» is around what must go
		"Refunded $650.00; the balance on gift_card_7480005 is now «$1,204.50».",
		"It has a «$40» remaining balance.", `{"account_balance": «12.5»}`,
		"We have «14» blue mugs in stock.", "Stock level: «3»", "Only «2» seats left.", "The lamp is «out of stock».",
		"Order #W123 is still «pending», so the address was changed.", "The order status is «in transit».", "Order A-4471 is «in_transit».",
		"The status of order A-4471 is «delivered_damaged».", "账户余额为«650.00»元，订单状态：«已发货»。",
		"The current stock price of ACME is «$12.50».", "The exchange rate is «0.92» today.", "Set the retry rate to 5.",
		"Gift card: «$67»", "Available seats: «3»", "Refunded $67 to the gift card.",
		"Cancelled order A-4471 and refunded $650.00.", "The load balancer has 3 nodes; balance requests across 2 zones.",
		"The exit status is 1.", "Orders are processed by the queue worker.",
	} {
		text := strings.NewReplacer("«", "", "»", "").Replace(marked)
		want := regexp.MustCompile("«.*?»").ReplaceAllString(marked, liveMark)
		learn(t, store, Record{Text: text, Kind: Outcome})
		if records := list(t, store, Scope{}); records[len(records)-1].Text != want {
			t.Errorf("got %q, want %q", records[len(records)-1].Text, want)
		}
	}
	const rule = "Warn me when the balance is below $50."
	learn(t, store, Record{Text: rule, Kind: Preference})
	if search(t, store, "warn", Scope{})[0] != rule {
		t.Error("a standing instruction lost its value")
	}
}
