// Package files finds the input files, and writes output
// so that a crash or another writer loses nothing.
package files
