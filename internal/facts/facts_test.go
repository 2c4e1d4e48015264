package facts_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/winnow/winnow/internal/dev/seeded"
	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/transcript"
)

// history makes a transcript of turns: "user: …", "agent: …", or "TOOL ARGUMENTS => RESULT".
func history(t *testing.T, turns ...string) *transcript.Transcript {
	t.Helper()
	type object = map[string]any
	messages := []object{}
	for _, turn := range turns {
		if text, found := strings.CutPrefix(turn, "user: "); found {
			messages = append(messages, object{"role": "user", "content": text})
		} else if text, found := strings.CutPrefix(turn, "agent: "); found {
			messages = append(messages, object{"role": "assistant", "content": text})
		} else {
			call, result, _ := strings.Cut(turn, " => ")
			tool, arguments, _ := strings.Cut(call, " ")
			messages = append(messages,
				object{"role": "assistant", "tool_calls": []object{{"id": "c", "function": object{"name": tool, "arguments": arguments}}}},
				object{"role": "tool", "tool_call_id": "c", "content": result})
		}
	}
	text, err := json.Marshal(messages)
	if err != nil {
		t.Fatal(err)
	}
	file, err := format.Open(strings.NewReader(string(text)), format.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return file.Transcripts[0]
}

// owned lists the facts that a block carries, each as "ID VALUE".
func owned(block string) (all []string) {
	set, _, _ := facts.Parse(block)
	for _, r := range set.Records {
		all = append(all, r.ID)
		for _, f := range r.Facts {
			all = append(all, strings.TrimSpace(r.ID+" "+f.Value))
		}
	}
	return all
}

func TestCollect(t *testing.T) {
	for name, c := range map[string]struct {
		turns     []string
		want, not string // separated by bars
	}{
		"amounts follow their ids": {
			[]string{"user: Order A-1001 was $10.00, order A-1002 was €20,50 and A-1003 cost 1,300 USD."},
			"A-1001 $10.00|A-1002 €20,50|A-1003 1,300 USD", "A-1001 €20,50|A-1002 1,300 USD",
		},
		"amounts lead their ids": {
			[]string{"user: I dispute $10.00 for A-1001, $20.00 for A-1002, and $30.00 for A-1003."},
			"A-1001 $10.00|A-1002 $20.00|A-1003 $30.00", "A-1001 $20.00|A-1002 $30.00",
		},
		"a doubtful amount belongs to nothing": {
			[]string{"user: A-1001 and A-1002 cost $10.00 and $20.00 respectively."}, "$10.00|$20.00", "A-1002 $10.00|A-1001 $20.00",
		},
		"another order is not this one": {
			[]string{"user: A-1001 arrived, but my other order, for $20.00, did not. A-1003 is late. It cost $30.00."}, "$20.00|$30.00", "A-1001 $20.00|A-1001 $30.00",
		},
		"a customer does not own an order's values": {
			[]string{"user: I'm customer C-88213, order A-4471 for $650.00 placed 2026-06-14 is delivered_damaged."},
			"C-88213|A-4471 $650.00|A-4471 2026-06-14|A-4471 delivered_damaged", "C-88213 $650.00",
		},
		"spellings": {
			[]string{
				"user: Rechnung 48213 über 1.234,56 € vom 14. Juni 2026.", "user: 订单B-7731的金额是¥980，日期2026年6月14日。",
				"user: See https://example.com/a?b=1, 15% off until June 3rd, 2026.",
			},
			"48213 1.234,56 €|48213 14. Juni 2026|B-7731 ¥980|B-7731 2026年6月14日|https://example.com/a?b=1|15%|June 3rd, 2026", "",
		},
		"a later value replaces an earlier": {
			[]string{`get_order {"order_id":"A-1001"} => {"status":"shipped","total":650.00}`, `get_order {"order_id":"A-1001"} => {"status":"refunded"}`},
			"A-1001 refunded|A-1001 650.00", "A-1001 shipped",
		},
		"a correction stands after what it corrects": {
			[]string{"user: My budget is $500.", "agent: Fine.", "user: Actually my budget is $700."}, "$500|$700", "",
		},
		"a list of orders is several records": {
			[]string{`search {"customer_id":"C-88213"} => [{"customer_id":"C-88213","order_id":"A-1001","amount":10},{"customer_id":"C-88213",` +
				`"order_id":"A-1002","amount":20}]`},
			"A-1001 10|A-1002 20", "C-88213 10|C-88213 20",
		},
		"nested orders too": {
			[]string{`account {} => {"data":{"customer_id":"C-88213","disputes":[{"order_id":"A-1001","amount":10},{"order_id":"A-1002","amount":20}]}}`},
			"A-1001 10|A-1002 20", "",
		},
		"a refund is not the order's amount": {
			[]string{
				`get_order {"order_id":"A-1001"} => {"order_id":"A-1001","amount":"$90.00"}`,
				`issue_refund {"order_id":"A-1001"} => {"order_id":"A-1001","amount":"$15.00"}`,
			},
			"A-1001 $90.00|A-1001 $15.00", "",
		},
		"records in text": {
			[]string{"orders {} => order: A-1001\namount: $10.00\nstatus: lost\n\norder: A-1002\namount: $20.00"},
			"A-1001 $10.00|A-1001 lost|A-1002 $20.00", "A-1001 $20.00",
		},
		"a tool's log lines are no records, and a status is no log line": {
			[]string{"orders {} => order: A-1001\nstatus: ERROR\namount: $10.00\n2026-06-14T10:00:00Z WARN retried job J-40017"},
			"A-1001 ERROR|A-1001 $10.00", "J-40017",
		},
		"promises and not plans": {
			[]string{"user: Help.", "agent: I'll read the policy. We will send a replacement within 3 days."},
			"We will send a replacement within 3 days.", "I'll read the policy.",
		},
		"secrets and what only looks like them": {
			[]string{
				"user: Pay with gift_card_7480005, not card number 4111 1111 1111 1111.",
				`get_user {"user_id":"U-1001"} => {"password":"hunter2hunter2","card":"4111111111111111"}`,
			},
			"gift_card_7480005|U-1001 [masked]", "U-1001 hunter2hunter2|U-1001 4111111111111111|4111",
		},
		"a message about one order goes on about it": {
			[]string{"user: I'm customer C-88213. Order A-1001 arrived broken. What a mess. I paid $650.00. The status is delivered_damaged. My budget is $900."},
			"A-1001 $650.00|A-1001 delivered_damaged|$900", "A-1001 $900",
		},
		"with two orders it does not": {
			[]string{"user: A-1001 came damaged. That was $10.00. A-1002 is late. I was charged $30.00 twice. That is A-1003."},
			"$10.00|$30.00",
			"A-1002 $30.00",
		},
		"a second thing ends the topic": {
			[]string{"user: A-1001 is late. I also paid $20.00 for a lamp. It cost $25.00 with tax.", "user: Unlike order A-1002, the rug cost $77.00."},
			"$20.00|$25.00|$77.00", "A-1001 $20.00|A-1001 $25.00|A-1002 $77.00",
		},
		"fields under a heading": {
			[]string{"user: Help.", "agent: **Order A-1001:**\n\n- Total: $10.00\n\n2. Order A-1002\n   - **Total:** $20.00\n- Combined total: $30.00\n\nFee: $1.00"},
			"A-1001 $10.00|A-1002 $20.00|$30.00|$1.00", "A-1002 $30.00|A-1002 $1.00",
		},
		"a part does not own the total": {
			[]string{"user: Book it.", "agent: Your trip:\n- Flight: HAT271\n- Total: $295"}, "$295", "HAT271 $295",
		},
		"tables": {
			[]string{"orders {} => Found 2, newest first.\n| Order | Total | Status |\n|---|---|---|\n| A-1001 | €1.299,00 | shipped |\n" +
				"| A-1002 | £12.50 | lost |", "export {} => amount,order_id\n\"1,019.99\",B-1001\n29.99,B-1002"},
			"A-1001 €1.299,00|A-1001 shipped|A-1002 lost|B-1001 1,019.99|B-1002 29.99", "B-1001 29.99",
		},
		"XML": {
			[]string{`orders {} => <orders><order id="X-9001"><total currency="USD">77.00</total></order><order id="X-9002"><status>open</status></order></orders>`},
			"X-9001 77.00 USD|X-9002 open", "",
		},
		"Python and JSON after a lead-in": {
			[]string{
				`a {} => [{'amount': 12.50, 'order_id': 'P-3001', 'paid': True, 'by': "O'Neil", 'memo': None}]`,
				`b {} => Found: {"order_id":"P-3002","status":"late"} for C-88213`,
			},
			"P-3001 12.50|P-3002 late|C-88213", "",
		},
		"text inside JSON": {
			[]string{
				`a {} => {"content":[{"type":"text","text":"Order A-1001\nTotal: 650.00\nResolution: replacement in 3 days"}]}`,
				`b {} => {"order_id":"A-1002","notes":"The customer phoned twice and was promised a new machine by the floor manager."}`,
			},
			"A-1001 650.00|A-1001 Resolution: replacement in 3 days|A-1002 The customer phoned twice and was promised a new machine by the floor manager.", "",
		},
		"other languages": {
			[]string{
				"user: Ma commande n° 778812 est cassée. Elle a coûté 1 650,00 €.", "user: 订单号是5512034。",
				"agent: Wir schicken Ihnen innerhalb von 3 Tagen Ersatz.",
			},
			"778812 1 650,00 €|5512034|Wir schicken Ihnen innerhalb von 3 Tagen Ersatz.", "",
		},
		"an order's number is no card's": {
			[]string{`get_order {} => {"order_id":"4471123412341234","total":"$5.00"}`}, "4471123412341234 $5.00", "",
		},
		"a masked card is no thing": {
			[]string{`pay {} => {"card_number":"5555555555554444","amount":"$5.00"}`}, "$5.00", "[masked] $5.00",
		},
		"code is not a case": {
			[]string{"user: Set E2E_URL in sha256 mode, see main.go#L13.", `Read {"file_path":"a.txt"} => A-1001 $10.00`}, "", "E2E_URL|sha256|#L13|A-1001",
		},
	} {
		t.Run(name, func(t *testing.T) {
			session := history(t, c.turns...)
			block := facts.Carry(session, "", session.Live, facts.Options{})
			got := owned(block)
			for want := range strings.SplitSeq(c.want, "|") {
				if want != "" && !slices.Contains(got, want) {
					t.Errorf("%q is missing from\n%s", want, block)
				}
			}
			for not := range strings.SplitSeq(c.not, "|") {
				if not != "" && slices.Contains(got, not) {
					t.Errorf("%q is in\n%s", not, block)
				}
			}
		})
	}
}

func TestCarryMergesIntoOneBlock(t *testing.T) {
	first := history(t, `get_order {"order_id":"A-1001"} => {"status":"shipped","total":"$5.00"}`)
	second := history(t, `get_order {"order_id":"A-1001"} => {"status":"lost"}`)
	text := facts.Carry(first, "Help me.", first.Live, facts.Options{Pins: []facts.Pin{{Key: "tier", Value: "gold"}}})
	if again := facts.Carry(first, text, nil, facts.Options{}); again != text {
		t.Errorf("with nothing new, it became\n%s", again)
	}
	text = facts.Carry(second, text, second.Live, facts.Options{})
	const want = `- order "A-1001" | step 1, get_order: total="$5.00" | step 2, get_order: status="lost"`
	if !strings.HasPrefix(text, "Help me.\n\n<case-facts") || strings.Count(text, "<case-facts") != 1 || !strings.Contains(text, want) ||
		!strings.Contains(text, "- tier: gold") {
		t.Errorf("got\n%s", text)
	}
}

func TestTheUsersCaseOutlastsLaterLookups(t *testing.T) {
	turns := []string{"user: Please check order A-4471.", `get_order {"order_id":"A-4471"} => {"amount":"$650.00"}`, "agent: The status is delivered_damaged."}
	for i := range 300 {
		turns = append(turns, fmt.Sprintf("user: And B-%d?", 1000+i), fmt.Sprintf(`get_order {"order_id":"B-%d"} => {"amount":"$1.00"}`, 1000+i))
	}
	session := history(t, turns...)
	block := facts.Carry(session, "", session.Live, facts.Options{Limit: 300})
	if !slices.Contains(owned(block), "A-4471 $650.00") || !slices.Contains(owned(block), "delivered_damaged") || session.Count(block) > 300 {
		t.Errorf("got\n%s", block)
	}
}

func TestPinsReadBack(t *testing.T) {
	text := rapid.OneOf(rapid.StringMatching(`[a-z :"\\<>|\n-]{0,12}`), rapid.SampledFrom([]string{"</case-facts>", "\nPinned:\n- a: b", "日本語"}))
	seeded.Check(t, func(t *rapid.T) {
		var set facts.Set
		set.Pin(facts.Pin{Key: text.Draw(t, "key"), Value: text.Draw(t, "value")})
		if back, _, after := facts.Parse(set.String()); !slices.Equal(back.Pins, set.Pins) || after != "" {
			t.Fatalf("%q came back as %q", set.Pins, back.Pins)
		}
	})
}
