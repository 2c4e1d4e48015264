// Scoredigests measures how many of the values that agents went on to use survive compaction:
//
//	go run ./internal/dev/scoredigests -budget 10 -keep 0 CORPUS
//
// CORPUS holds transcripts at KIND/OWNER__REPOSITORY/FILE. Each owner's sessions
// are scored with weights that were fitted on the other owners' sessions.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"regexp"
	"slices"
	"text/tabwriter"

	"github.com/winnow/winnow/internal/dev/retention"
	"github.com/winnow/winnow/internal/digest"
)

// allOwners is the owner in the row that adds up a kind.
const allOwners = "(all)"

type options struct {
	budget, keep   int
	kinds          *regexp.Regexp
	shipped, whole bool
}

func main() {
	log.SetFlags(0)
	o := options{kinds: regexp.MustCompile("")}
	flag.IntVar(&o.budget, "budget", 20, "the `percentage` of the results' tokens that may stay")
	flag.IntVar(&o.keep, "keep", 3, "the latest `steps`, which stay whole")
	flag.TextVar(o.kinds, "kinds", o.kinds, "score only the kinds that match this `regexp`")
	flag.BoolVar(&o.shipped, "shipped", false, "use the program's own weights, and hold nothing out")
	flag.BoolVar(&o.whole, "whole", false, "run compact --deep on clients' logs; the budget is then of all but the fixed prompt")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: scoredigests [flags] CORPUS")
	}
	scores, err := o.score(flag.Arg(0))
	if err == nil {
		err = o.writeTable(os.Stdout, scores)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// table holds scores by kind and owner.
type table map[string]map[string]retention.Score

func (t table) add(s *retention.Session, score retention.Score) {
	if t[s.Kind] == nil {
		t[s.Kind] = map[string]retention.Score{}
	}
	for _, owner := range []string{s.Owner(), allOwners} {
		sum := t[s.Kind][owner]
		sum.Add(score)
		t[s.Kind][owner] = sum
	}
}

func (o options) score(corpus string) (table, error) {
	sessions, err := retention.ReadCorpus(corpus)
	if err != nil {
		return nil, err
	}
	var training *retention.Training
	if !o.shipped {
		if training, err = retention.NewTraining(sessions); err != nil {
			return nil, err
		}
	}
	scores, weights := table{}, map[string]digest.Features{}
	for _, s := range sessions {
		if !o.kinds.MatchString(s.Kind) {
			continue
		}
		if _, fitted := weights[s.Owner()]; !fitted && training != nil {
			if weights[s.Owner()], err = training.Fit(s.Owner()); err != nil {
				return nil, err
			}
		}
		if training != nil {
			digest.Weights = weights[s.Owner()]
		}
		if err := o.scoreSession(s, scores); err != nil {
			return nil, err
		}
	}
	return scores, nil
}

func (o options) scoreSession(s *retention.Session, scores table) error {
	share := float64(o.budget) / 100
	if !o.whole {
		for _, cut := range s.Cuts(retention.RuleFor(s.Kind)) {
			score, err := cut.ScoreResults(share, o.keep)
			if err != nil {
				return err
			}
			scores.add(s, score)
		}
		return nil
	}
	cuts, err := s.LogCuts(retention.WholeRule())
	for _, cut := range cuts {
		score, err := cut.Score(share)
		if err != nil {
			return err
		}
		scores.add(s, score)
	}
	return err
}

func (o options) writeTable(w io.Writer, scores table) error {
	percent := func(part, whole int) string { return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole)) }
	rows := "kind\towner\tcuts\tvalues\tsize\twinnow\tnewest\thead and tail"
	if o.whole {
		rows += "\tover budget\trequests lost"
	}
	for _, kind := range slices.Sorted(maps.Keys(scores)) {
		for _, owner := range slices.Sorted(maps.Keys(scores[kind])) {
			s := scores[kind][owner]
			rows += fmt.Sprintf("\n%s\t%s\t%d\t%d\t%s\t%s\t%s\t%s", kind, owner, s.Cuts, s.Needed,
				percent(s.After, s.Before), percent(s.Kept, s.Needed), percent(s.KeptByNewest, s.Needed), percent(s.KeptByEnds, s.Needed))
			if o.whole {
				rows += fmt.Sprintf("\t%d\t%d", s.OverBudget, s.RequestsLost)
			}
		}
	}
	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if _, err := io.WriteString(columns, rows+"\n"); err != nil {
		return err
	}
	return columns.Flush()
}
