package compact_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/winnow/winnow/compact"
)

// TestCompareEqualsALoop holds a replay equal to an agent's loop that really calls Compact before each request.
func TestCompareEqualsALoop(t *testing.T) {
	for seed := range *seeds / 4 {
		g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 1))}
		steps, options := g.steps(), g.options()
		options.Input = compact.Input{Format: "openai-chat", Model: oneOf(g, "claude-opus-4-8", "claude-opus-5-5", "claude-sonnet-4-5")}
		lines := strings.Split(chatHistory(steps, ""), "\n")
		if g.chance(60) {
			lines, options.Input.Format = nil, "anthropic"
			for _, message := range anthropicMessages(steps) {
				lines = append(lines, encode(message))
			}
		}
		if err := checkReplay(lines, options); err != nil {
			t.Errorf("seed %d: %v\noptions: %+v", seed, err, options)
		}
	}
}

func checkReplay(lines []string, options compact.Options) error {
	history, total := "", 0
	for _, line := range lines {
		if strings.Contains(line, `"role":"assistant"`) {
			smaller, outcome, err := compacted(history, options)
			if err != nil {
				return err
			}
			history, total = smaller, total+outcome.After
		}
		history += line + "\n"
	}
	_, last, err := compacted(history, options)
	if err != nil {
		return err
	}
	result, err := compact.Compare(strings.NewReader(strings.Join(lines, "\n")), options)
	if err != nil {
		return err
	}
	replays := result.Comparisons[0].Replays
	replay := replays[len(replays)-1]
	if replay.Policy != "settings" { // the options are the defaults
		replay = replays[3]
	}
	if replay.TotalInput != total || replay.Final != last.After {
		return fmt.Errorf("the replay sends %d tokens and ends at %d; the loop sends %d and ends at %d", replay.TotalInput, replay.Final, total, last.After)
	}
	return nil
}

// TestAnyOptionsGiveAResultOrAnError combines all that Options can hold, with values at the edges.
func TestAnyOptionsGiveAResultOrAnError(t *testing.T) {
	archive, worked := compact.ArchiveIn(t.TempDir()), 0
	for seed := range *seeds / 4 {
		g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 2))}
		input := oneOf(g, anthropicHistory, chatHistory, claudeCodeLog)(g.steps(), "claude-opus-5-5")
		o := g.options()
		o.Archive, o.Now, o.PinsInSystem = oneOf(g, nil, archive), oneOf(g, time.Time{}, time.Unix(2e9, 0)), g.chance(30)
		o.Keep, o.Input.Count = oneOf(g, o.Keep, o.Keep, 1000), oneOf(g, "", "chars4")
		o.Editing = oneOf(g, compact.ContextEditing{}, compact.ContextEditing{FromRequest: true}, compact.ContextEditing{ServerClears: true},
			compact.ContextEditing{KeepUses: new(g.IntN(3)), TriggerUses: g.IntN(3), KeepThinking: g.IntN(2), ClearAtLeast: g.IntN(900)})
		_, _, compactErr := compacted(input, o)
		result, err := compact.Compare(strings.NewReader(input), o)
		if err == nil && len(result.Comparisons) != 1 {
			t.Errorf("seed %d: %d comparisons", seed, len(result.Comparisons))
		}
		if compactErr != nil && strings.Contains(compactErr.Error(), "would be invalid") {
			t.Errorf("seed %d: %v\noptions: %+v", seed, compactErr, o)
		}
		if err == nil && compactErr == nil {
			worked++
		}
	}
	if worked < *seeds/10 {
		t.Errorf("only %d combinations were accepted", worked)
	}
}
