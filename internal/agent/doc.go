// Package agent holds what winnow knows of agents and their clients: the tags that
// a client injects, what a tool call does, and which results a later one makes needless.
package agent
