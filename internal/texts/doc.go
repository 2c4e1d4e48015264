// Package texts reads what people, models and tools wrote: its words, sentences
// and exact values, and the cues in it. It also cuts text short and quotes it safely.
//
// Exact values are identifiers, file names, ids, long numbers and dates. A model
// cannot guess or paraphrase them, so a shorter history must not lose them.
package texts
