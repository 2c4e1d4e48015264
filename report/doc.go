// Package report renders what packages analyze and compact return, for people and for programs.
//
// A Write function writes a whole report. Where it has several formats, its options name one, and
// a Formats function lists them with the default first. [NewAnalysis] is the same for profiles,
// which it takes as they come. A Describe function returns one line for a log or standard error.
//
// Reports make text from a transcript safe for their format. A described line is plain text, not escaped.
package report
