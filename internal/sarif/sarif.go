// Package sarif holds the part of SARIF 2.1.0 that our reports use.
package sarif

import (
	"encoding/json"
	"io"
	"net/url"
	"path/filepath"
	"strings"
)

// A Run is one tool's results.
type Run struct {
	Tool    Tool     `json:"tool"`
	Results []Result `json:"results"`
}

// A Tool says what made a run.
type Tool struct {
	Driver Driver `json:"driver"`
}

// A Driver names the tool and its rules.
type Driver struct {
	Name           string `json:"name"`
	InformationURI string `json:"informationUri,omitempty"`
	Rules          []Rule `json:"rules,omitempty"`
}

// A Rule describes a kind of result.
type Rule struct {
	ID               string  `json:"id"`
	ShortDescription Message `json:"shortDescription"`
	FullDescription  Message `json:"fullDescription,omitzero"`
	Help             Message `json:"help,omitzero"`
	HelpURI          string  `json:"helpUri,omitempty"`
}

// A Message is plain text. Make one with [Text].
type Message struct {
	Text string `json:"text"`
}

// Text returns a message that shows s as it is: SARIF reads brackets as links.
func Text(s string) Message { return Message{linkEscaper.Replace(s)} }

var linkEscaper = strings.NewReplacer(`[`, `\[`, `]`, `\]`)

// A Result is one finding.
type Result struct {
	RuleID    string     `json:"ruleId"`
	Level     string     `json:"level"` // "error", "warning" or "note"
	Message   Message    `json:"message"`
	Locations []Location `json:"locations,omitempty"`
	CodeFlows []CodeFlow `json:"codeFlows,omitempty"`
}

// A Location is a place in a file. Make one with [At].
type Location struct {
	Physical PhysicalLocation `json:"physicalLocation"`
	Message  Message          `json:"message,omitzero"`
}

// A PhysicalLocation is a file and a region of it.
type PhysicalLocation struct {
	Artifact ArtifactLocation `json:"artifactLocation"`
	Region   Region           `json:"region,omitzero"`
}

// An ArtifactLocation names a file.
type ArtifactLocation struct {
	URI string `json:"uri"`
}

// A Region starts at a line and column, both counted from 1.
type Region struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn,omitempty"`
}

// At returns a location in a file, whose path should be relative to the
// repository's root. A line or column of 0 is left out.
func At(path string, line, column int) Location {
	uri := url.URL{Path: filepath.ToSlash(path)}
	if filepath.IsAbs(path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return Location{Physical: PhysicalLocation{ArtifactLocation{uri.String()}, Region{line, column}}}
}

// A CodeFlow is a path through the code. Make one with [Flow].
type CodeFlow struct {
	ThreadFlows []ThreadFlow `json:"threadFlows"`
}

// A ThreadFlow is the steps of a path.
type ThreadFlow struct {
	Locations []FlowStep `json:"locations"`
}

// A FlowStep is one step of a path.
type FlowStep struct {
	Location Location `json:"location"`
}

// Flow returns the path through the given locations.
func Flow(locations ...Location) CodeFlow {
	steps := make([]FlowStep, len(locations))
	for i, location := range locations {
		steps[i].Location = location
	}
	return CodeFlow{[]ThreadFlow{{steps}}}
}

// Write writes a document with one run.
func Write(w io.Writer, run Run) error {
	if run.Results == nil {
		run.Results = []Result{} // null would mean that the tool did not run
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		Schema  string `json:"$schema"`
		Version string `json:"version"`
		Runs    []Run  `json:"runs"`
	}{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []Run{run}})
}
