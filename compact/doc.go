// Package compact writes smaller histories that a provider still accepts: with
// digests or placeholders for old tool results, or as a fresh start.
//
// Bytes that no edit touches come out as they went in, and the output is read
// again and validated before it is returned.
//
//   - [Compact] shortens a history, and [Restore] undoes that from an [Archive].
//   - [Fresh] replaces it with a handoff.
//   - [Advise] says which of those to do now, and [Compare] what each policy would have cost.
//
// A step is one response of the model with the results of its calls. Nothing here uses the
// network or writes a file, except through a Counter, Summarizer or Archive that it is given.
package compact
