package config

import (
	"fmt"
	"slices"
	"strings"
)

// Problem is one thing wrong in a file. A warning stops nothing.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
	Warning bool   `json:"warning,omitempty"`
	// Blank marks the warning of an empty file, which is what a write that failed leaves.
	Blank bool `json:"-"`
}

func (p Problem) String() string {
	place := p.File
	if p.Line > 0 {
		place += fmt.Sprintf(":%d", p.Line)
	}
	if p.Warning {
		place += ": warning"
	}
	return place + ": " + p.Message
}

// Problems are all that was found in some files.
type Problems []Problem

// Err is the problems as an error, unless all are warnings.
func (ps Problems) Err() error {
	if faults := slices.DeleteFunc(slices.Clone(ps), func(p Problem) bool { return p.Warning }); len(faults) > 0 {
		return faults
	}
	return nil
}

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}
