// Package analyze shows where a history's tokens and money go, and judges it against limits.
package analyze
