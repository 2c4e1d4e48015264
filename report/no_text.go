package report

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/advice"
	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/model"
)

// textFilter carries out AnalysisOptions.NoText before any format sees a profile or a statement. It copies
// them with every string left blank, but for the fields that filter names. So a new field is safe until it is listed there.
// A nil textFilter changes nothing.
type textFilter struct {
	by      string               // what the keys of a statement's groups are
	aliases map[[2]string]string // by class and text
	counts  map[string]int       // of the aliases, by class
}

func newTextFilter(options AnalysisOptions) *textFilter {
	if !options.NoText {
		return nil
	}
	return &textFilter{aliases: map[[2]string]string{}, counts: map[string]int{}}
}

// textlessAnalysis hands filtered profiles to a format.
type textlessAnalysis struct {
	Analysis
	filter *textFilter
}

func (a textlessAnalysis) Add(p *analyze.Profile) error {
	filtered := *p
	a.filter.walk(reflect.ValueOf(&filtered).Elem())
	return a.Analysis.Add(&filtered)
}

func (f *textFilter) statement(s analyze.Statement) analyze.Statement {
	if f != nil {
		f.by = s.By
		f.walk(reflect.ValueOf(&s).Elem())
	}
	return s
}

// walk filters the strings in a struct's exported fields. It first copies whatever the struct shares with the original.
func (f *textFilter) walk(owner reflect.Value) {
	original := reflect.New(owner.Type()).Elem()
	original.Set(owner)
	for field, value := range owner.Fields() {
		if field.IsExported() {
			f.replace(value, func(text string) string { return f.filter(original, field.Name, text) })
		}
	}
}

func (f *textFilter) replace(v reflect.Value, filter func(string) string) {
	switch kind := v.Kind(); {
	case v.IsZero(), v.CanInt(), v.CanUint(), v.CanFloat(), kind == reflect.Bool:
	case kind == reflect.String:
		v.SetString(filter(v.String()))
	case kind == reflect.Struct:
		f.walk(v)
	case kind == reflect.Pointer:
		target := reflect.New(v.Type().Elem())
		target.Elem().Set(v.Elem())
		v.Set(target)
		f.replace(target.Elem(), filter)
	case kind == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			f.replace(v.Index(i), filter)
		}
	default:
		v.SetZero()
	}
}

// filter returns what stands for the text of one of a struct's fields.
func (f *textFilter) filter(owner reflect.Value, field, text string) string {
	beside := func(field string) string { return owner.FieldByName(field).String() }
	switch owner.Type().Name() + "." + field {
	case "Result.Tool", "Tool.Tool", "Place.Tool":
		return text
	case "Profile.Format", "Profile.CountMethod", "Statement.CountMethod", "Statement.By",
		"Source.Kind", "Block.Kind", "SourceCost.Kind", "Finding.Rule", "Action.Advice", "Action.Reason": // winnow's own words
		return text
	case "Result.Ref", "Result.CallRef", "Block.Ref", "Place.Ref": // numbers, after the conversation's name
		return text[strings.LastIndexByte(text, '#')+1:]
	case "Profile.Source", "SessionCost.Source":
		return f.alias("session", text)
	case "Profile.Session", "Profile.Parent":
		return f.alias("id", text)
	case "Profile.Project":
		return f.alias("project", text)
	case "Profile.Model", "Group.UnpricedModels":
		return f.modelName(text)
	case "Group.Key":
		return f.groupKey(text)
	case "Source.Name", "Block.Name", "SourceCost.Name":
		return f.sourceName(beside("Kind"), text)
	case "Finding.Subject":
		if text == beside("Tool") {
			return text
		}
		return f.sourceName("injected", text)
	case "Finding.Message":
		for _, rule := range analyze.Rules() {
			if rule.Name == beside("Rule") {
				return rule.Summary
			}
		}
	case "Action.Command":
		return advice.Commands{ReadOnly: printsHandoff(text)}.Carry(beside("Advice"), owner.FieldByName("Deep").Bool(), "")
	case "Profile.NotUnderstood":
		return "part of it is in a form that winnow does not know"
	case "Profile.CountCaveat":
		return "made without the model's own tokenizer"
	}
	return ""
}

// alias numbers the texts of a class, the same way throughout a report. An alias stands for itself.
func (f *textFilter) alias(class, text string) string {
	if f.aliases[[2]string{class, text}] == "" {
		f.counts[class]++
		alias := fmt.Sprint(class, " ", f.counts[class])
		f.aliases[[2]string{class, text}], f.aliases[[2]string{class, alias}] = alias, alias
	}
	return f.aliases[[2]string{class, text}]
}

// modelName is the price table's spelling, since the name of a deployment or a tuned model tells whose it is.
func (f *textFilter) modelName(name string) string {
	if name == unknownKey {
		return name
	}
	if id := model.Lookup(name, model.Other, nil).ID; id != "" {
		return id
	}
	return f.alias("model", name)
}

const unknownKey = "unknown"

func (f *textFilter) groupKey(key string) string {
	switch {
	case key == "total", key == unknownKey, (&analyze.Statement{By: f.by}).IsOverTime():
		return key
	case f.by == "model":
		return f.modelName(key)
	}
	return f.alias(f.by, key)
}

// sourceName keeps a tool's name and those that winnow gives. Others come from a hook's command, a skill or a tag.
func (f *textFilter) sourceName(kind, name string) string {
	own := []string{
		"system prompt", "typed text", "pasted text", "images and documents", "assistant text", "winnow's ledgers", "web searches", kind,
		notInTheLog, "fixed prompt", "fixed prompt and earlier history", "compactions and other extra calls",
		"later growth", "gradual growth", "growth after step", "tools loaded at step",
		agent.OriginSkillList, agent.OriginAgentList, agent.OriginToolList, agent.OriginPluginList, agent.OriginMCPInstructions,
		agent.OriginInstructions, agent.OriginNotification, agent.OriginTaskReminder, agent.OriginEditedFile, agent.OriginAttachedFile,
		agent.OriginDiagnostics, agent.OriginEditor, agent.OriginCommand, agent.OriginCommandOutput, agent.OriginInterruption, agent.OriginClient,
	}
	stem := name
	if kind == "unlogged" {
		stem = strings.TrimRight(name, " 0123456789")
	}
	if kind == "tool_result" || kind == "tool_use" || kind == "tools" || slices.Contains(own, stem) {
		return name
	}
	if _, isHook := agent.HookOf(name); isHook {
		return f.alias("hook", name)
	}
	return f.alias(kindLabel(kind), name)
}
