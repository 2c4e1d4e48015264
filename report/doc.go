// Package report renders what packages analyze and compact return, for people and for programs.
package report
