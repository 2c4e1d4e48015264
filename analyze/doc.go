// Package analyze shows where a history's tokens and money go, and judges it against limits.
//
// [Read] makes a [Profile] of each conversation in an input, and a [Gate] judges those.
// Package report renders both.
//
// A step is one response of the model with the results of its calls. A request asks for a step
// and resends everything before it. The context, or what is live, is what the next request would hold.
package analyze
