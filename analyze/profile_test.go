package analyze_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/dev/seeded"
)

func sumOf(kinds analyze.Kinds) (sum int) {
	for _, tokens := range kinds.All() {
		sum += tokens
	}
	return sum
}

func sameDollars(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > 1e-7 {
		t.Errorf("%s is $%v, want $%v", what, got, want)
	}
}

func TestEveryRequestResendsTheHistory(t *testing.T) {
	h := &history{Model: "claude-sonnet-4-5"}
	for turn := range 20 {
		h.user(prose(turn, 100)).assistant(prose(turn, 200))
	}
	p := profileOf(t, h, "chars4")
	equal(t, "the last request", p.Requests[19].InputTokens, 5800)
	equal(t, "its running total", p.Requests[19].RunningTotal, 59_000)
	equal(t, "the total", p.TotalInputTokens, 59_000)
	equal(t, "the context", p.Tokens, 6000)

	// The first four prompts are too short to cache. The fifth is written whole, and each later one adds 300.
	const plain, written = 100 + 400 + 700 + 1000, 5800
	sameDollars(t, "the input", p.Cost.InputDollars, (plain*3+written*3.75+(59_000-plain-written)*0.3)/1e6)
	sameDollars(t, "the bill without a cache", p.Cost.UncachedDollars, (59_000*3+4000*15)/1e6)
}

func TestAResultIsWrittenOnceAndThenRead(t *testing.T) {
	p := profileOf(t, newHistory().user(prose(0, 2000)).work(1, 1000).work(4, 1), "chars4")
	equal(t, "resent", p.Results[0].Resent, 4)
	equal(t, "resent tokens", p.Results[0].ResentTokens, 4000)
	sameDollars(t, "its cost", p.Results[0].Dollars, 1000*(3.75+3*0.3)/1e6)
}

func TestEachRequestIsPricedForItsOwnModel(t *testing.T) {
	log := newClientLog().use("house-model").step(0, 5000, "ok").use("claude-haiku-4-5").step(0, 10_000, "ok").use("claude-opus-4-8").step(10_000, 1000, "ok")
	p := profileOf(t, log, "estimate")
	sameDollars(t, "the input", p.Cost.InputDollars, (10_000*1.25+10_000*0.5+1000*6.25)/1e6)
	sameDollars(t, "the output", p.Cost.OutputDollars, 100*(5+25)/1e6)
	equal(t, "unpriced requests", p.Cost.UnpricedRequests, 1)
}

func TestAnUnknownModelGetsNoPrice(t *testing.T) {
	p := profileOf(t, (&history{Model: "house-model"}).user("Go.").work(3, 2000), "estimate")
	if p.Cost != nil || p.Results[0].Dollars != 0 || p.Requests[2].Dollars != 0 || !strings.Contains(p.CountCaveat, "guess") {
		t.Errorf("cost %v, caveat %q", p.Cost, p.CountCaveat)
	}
}

func TestUsageThatRepeatsOnEachLineCountsOnce(t *testing.T) {
	text := object{"type": "text", "text": "Well."}
	p := profileOf(t, newClientLog().line("m", text, 0, 9000, 5).line("m", text, 0, 9000, 100), "estimate")
	equal(t, "requests", len(p.Requests), 1)
	equal(t, "input", p.TotalInputTokens, 9000)
	equal(t, "output", p.Requests[0].OutputTokens, 100)
}

func TestWhatTheLogLacksIsItsOwnRow(t *testing.T) {
	log := newClientLog().step(0, 30_000, prose(0, 500))
	with, without := profileOf(t, log, "estimate"), profileOf(t, log, "chars4")
	if !with.Recorded || with.ByKind.Unlogged < 29_900 || with.ByKind.ToolResult != with.Results[0].Tokens || with.Results[0].Tokens > 1000 {
		t.Errorf("got %+v", with.ByKind)
	}
	if without.Recorded || without.ByKind.Unlogged != 0 || without.ByKind.Framing != 0 || without.TotalInputTokens > 10 {
		t.Errorf("chars4 gave %+v and an input of %d", without.ByKind, without.TotalInputTokens)
	}
}

func TestAReminderOfTasksHoldsNoDescriptions(t *testing.T) {
	tasks := []object{{"id": "1", "status": "pending", "subject": "Fix the export", "description": prose(0, 1000)}}
	log := newClientLog().add(object{"type": "attachment", "attachment": object{"type": "task_reminder", "content": tasks}}).step(0, 900, "ok")
	equal(t, "the injected text", profileOf(t, log, "chars4").ByKind.Injected, len("1\npending\nFix the export")/4)
}

func TestUsageFromBeforeACompactionIsNotTheContext(t *testing.T) {
	p := profileOf(t, newClientLog().step(0, 1000, prose(0, 60_000)).step(1000, 70_000, "ok").compacted(), "estimate")
	if p.Tokens > 2000 || p.PeakTokens < 71_000 || p.TotalInputTokens != 72_000 {
		t.Errorf("context %d, peak %d, input %d", p.Tokens, p.PeakTokens, p.TotalInputTokens)
	}
	equal(t, "results", len(p.Results), 2)
	equal(t, "whether the largest is live", p.Results[0].Live, false)
	equal(t, "the saving claimed for what is no longer sent", p.CompactSaves, 0)
}

func TestAnImageIsCountedByItsPixels(t *testing.T) {
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, image.NewGray(image.Rect(0, 0, 280, 560))); err != nil {
		t.Fatal(err)
	}
	source := object{"type": "base64", "media_type": "image/png", "data": base64.StdEncoding.EncodeToString(file.Bytes())}
	result := profileOf(t, newHistory().call("screenshot", object{}, []object{{"type": "image", "source": source}}), "estimate").Results[0]
	equal(t, "tokens", result.Tokens, 10*20)
	equal(t, "bytes", result.Bytes, file.Len())
}

func TestChineseIsNotFourCharactersAToken(t *testing.T) {
	h := newHistory().call("read", object{}, strings.Repeat("订单已经发货，预计三天以后送到您的地址。", 50))
	if estimate, naive := profileOf(t, h, "estimate").Results[0].Tokens, profileOf(t, h, "chars4").Results[0].Tokens; estimate < 5*naive/2 {
		t.Errorf("%d tokens, against %d by chars4", estimate, naive)
	}
}

func TestSavingLeavesRecentAndSmallResults(t *testing.T) {
	// The small results take more than their share, so the two large ones keep a tenth.
	equal(t, "the saving", profileOf(t, newHistory().work(2, 1000).work(5, 80).work(3, 1000), "chars4").CompactSaves, 1800)
}

func TestAPreviewMasksACredentialAtItsCut(t *testing.T) {
	key := "sk-ant-api03-" + strings.Repeat("Zq7x", 20)
	for padding := 370; padding < 410; padding++ {
		preview := profileOf(t, newHistory().call("env", object{}, strings.Repeat(".", padding)+" "+key), "chars4").Results[0].Preview
		if strings.Contains(preview, "Zq7") {
			t.Fatal(preview)
		}
	}
}

func TestACallMasksALoneCredential(t *testing.T) {
	for _, key := range []string{"password", "api_key", "accessToken"} {
		p := profileOf(t, newHistory().call("login", object{key: "hunter2hunter2"}, "ok"), "chars4")
		equal(t, "the call", p.Results[0].Call, key+"=[masked]")
	}
}

func TestFiguresAgree(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		h := newHistory()
		sizes := rapid.SliceOfN(rapid.IntRange(1, 3000), 0, 12).Draw(t, "sizes")
		for _, size := range sizes {
			h.call(fmt.Sprint("tool", size%3), object{}, prose(size%2, size))
			if size%5 == 0 {
				h.assistant("So far so good.").user("Go on.")
			}
		}
		p := profileOf(t, h, rapid.SampledFrom([]string{"estimate", "chars4"}).Draw(t, "count"))
		results, tools, input, dollars := 0, 0, 0, 0.0
		for i, r := range p.Results {
			results += r.Tokens
			dollars += r.Dollars
			if i > 0 && r.Tokens > p.Results[i-1].Tokens {
				t.Fatal("the results are out of order")
			}
		}
		for _, tool := range p.ByTool {
			tools += tool.Tokens
		}
		for _, r := range p.Requests {
			if input += r.InputTokens; sumOf(*r.ByKind) != r.InputTokens || r.RunningTotal != input {
				t.Fatalf("request %+v does not add up", r)
			}
		}
		if sumOf(p.ByKind) != p.Tokens || len(p.Results) != len(sizes) || results != p.ByKind.ToolResult || tools != results ||
			input != p.TotalInputTokens || p.PeakTokens < p.Tokens || dollars > p.Cost.InputDollars {
			t.Fatalf("%+v does not add up", p)
		}
	})
}

// BenchmarkRead shows whether time is linear in the steps: compare the two sizes' MB/s.
func BenchmarkRead(b *testing.B) {
	for _, steps := range []int{2000, 20_000} {
		log := newClientLog()
		for i := range steps {
			log.step(1000*i, 1000, []string{prose(i%100, 500), "Error: " + prose(i, 50), string(marshal(object{"id": i, "note": prose(i, 300)}))}[i%3])
		}
		b.Run(fmt.Sprint(steps, "steps"), func(b *testing.B) {
			b.SetBytes(int64(log.Len()))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := analyze.Read(bytes.NewReader(log.Bytes()), analyze.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
