// Package files finds the input files, works on many at once, and writes output
// so that a crash or another writer loses nothing.
package files
