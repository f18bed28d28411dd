package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sametick/sametick/detcheck/internal/result"
)

// Table prints one line for each cell. With several scenarios, the cells that agree share a line.
func (p Printer) Table(r *result.Result) {
	scenarios := runsOf(r.Cells, func(c result.Cell) string { return c.Scenario })
	width := 7
	if len(scenarios) > 1 {
		width = len("12 cells")
	}
	for _, c := range r.Cells {
		width = max(width, utf8.RuneCountInString(c.Label()))
	}
	for i, rows := range scenarios {
		indent := ""
		if len(scenarios) > 1 {
			if indent = "  "; i > 0 {
				p.line("")
			}
			p.line("%s", p.paint(bold, rows[0].Scenario))
		}
		lanes := runsOf(rows, result.Cell.Label)
		var agreeing []string
		for _, lane := range lanes {
			if agrees(lane) {
				agreeing = append(agreeing, lane[0].Label())
			}
		}
		fold := len(scenarios) > 1 && len(agreeing) > 2
		for _, lane := range lanes {
			if !fold || !agrees(lane) {
				p.line("%s%-*s   %s", indent, width, lane[0].Label(), p.outcome(lane))
			}
		}
		if fold {
			p.line("%s%-*s   %s: %s", indent, width, plural(len(agreeing), "cell"), p.paint(green, "same"), strings.Join(agreeing, ", "))
		}
	}
}

func agrees(lane []result.Cell) bool {
	return !slices.ContainsFunc(lane, func(c result.Cell) bool { return c.Reference || c.Status != result.Same })
}

// runsOf cuts rows wherever the key changes.
func runsOf(rows []result.Cell, key func(result.Cell) string) [][]result.Cell {
	var runs [][]result.Cell
	start := 0
	for i := range rows {
		if i+1 == len(rows) || key(rows[i+1]) != key(rows[i]) {
			runs, start = append(runs, rows[start:i+1]), i+1
		}
	}
	return runs
}

// outcome sums up one cell over its seeds, by the first of its worst rows.
func (p Printer) outcome(lane []result.Cell) painted {
	order := []result.Status{result.Diverged, result.Error, result.Skipped, result.Same}
	worst := slices.MinFunc(lane, func(a, b result.Cell) int {
		return cmp.Compare(slices.Index(order, a.Status), slices.Index(order, b.Status))
	})

	var text painted
	switch {
	case worst.Status == result.Same && worst.Reference:
		return p.paint(bold, "reference") + "   " + painted(Safe(extent(lane)))
	case worst.Status == result.Same:
		return p.paint(green, "same")
	case worst.Status == result.Skipped:
		text = p.paint(yellow, "skipped")
	case worst.Status == result.Error:
		text = p.paint(red, "FAILED")
	default:
		text = p.paint(red, "DIVERGED")
		if tick := worst.FirstDivergentTick; tick != nil {
			text += painted(fmt.Sprintf(" at %s %d", worst.Unit(), *tick))
		}
	}
	if worst.Reference {
		text = p.paint(bold, "reference") + "   " + text
	}
	if worst.Reason != "" {
		text += painted(": " + Safe(clip(worst.Reason, 2*maxWidth)))
	}
	return text + painted(seedsWith(worst.Status, lane))
}

// extent says how much a reference gave to compare with.
func extent(lane []result.Cell) string {
	var parts []string
	first := lane[0]
	if len(lane) == 1 && first.Ticks > 0 {
		parts = append(parts, plural(first.Ticks, first.Unit()))
	}
	if first.Seed != nil {
		last := lane[len(lane)-1]
		first.MoreSeeds = *last.Seed + last.MoreSeeds - *first.Seed
		parts = append(parts, first.Seeds())
	}
	if unchecked := first.Unchecked(); unchecked != "" {
		parts = append(parts, clip(unchecked, maxWidth))
	}
	return strings.Join(parts, ", ")
}

func seedsWith(status result.Status, lane []result.Cell) string {
	const maxListed = 5
	var hit, total uint64
	var seeds []string
	for _, row := range lane {
		if total += 1 + row.MoreSeeds; row.Status != status || row.Seed == nil {
			continue
		}
		hit += 1 + row.MoreSeeds
		if _, numbers, _ := strings.Cut(row.Seeds(), " "); len(seeds) < maxListed {
			seeds = append(seeds, numbers)
		} else if len(seeds) == maxListed {
			seeds = append(seeds, "…")
		}
	}
	switch {
	case total == 1 || hit == total && status == result.Skipped:
		return ""
	case hit == total:
		return fmt.Sprintf(" (all %d seeds)", total)
	}
	return fmt.Sprintf(" (%d of %d seeds: %s)", hit, total, strings.Join(seeds, ", "))
}

// Failures prints the stderr, compiler output or race report behind each cell's line, each text once.
func (p Printer) Failures(r *result.Result) {
	scenarios := runsOf(r.Cells, func(c result.Cell) string { return c.Scenario })
	for _, rows := range scenarios {
		var firsts []result.Cell
		labels := map[int][]string{}
		for _, lane := range runsOf(rows, result.Cell.Label) {
			i := slices.IndexFunc(lane, func(c result.Cell) bool { return c.Detail != "" })
			if i < 0 {
				continue
			}
			row := lane[i]
			at := slices.IndexFunc(firsts, func(c result.Cell) bool {
				return c.Reason == row.Reason && c.Status == row.Status && headline(c.Detail) == headline(row.Detail)
			})
			if at < 0 {
				at, firsts = len(firsts), append(firsts, row)
			}
			labels[at] = append(labels[at], row.Label())
		}
		for i, row := range firsts {
			row.MoreSeeds = 0
			p.line("")
			p.line("%s%s: %s", where(row.Scenario, len(scenarios) > 1, row.Seeds()), p.paint(bold, strings.Join(labels[i], ", ")), row.Reason)
			p.Quote(row.Detail)
		}
	}
}

// headline is the part of an error that is alike on every cell: a panic without its stack.
func headline(detail string) string {
	head, _, _ := strings.Cut(detail, "\ngoroutine ")
	head, _, _ = strings.Cut(head, "\n[signal ")
	return head
}

// where returns the start of a heading: the scenario if there are several, and the seed if there is one.
func where(scenario string, several bool, seed string) string {
	var parts []string
	if several {
		parts = append(parts, scenario)
	}
	if seed != "" {
		parts = append(parts, seed)
	}
	if parts == nil {
		return ""
	}
	return strings.Join(parts, ", ") + ": "
}

// Summary ends the output: why the run could not pass, how to reproduce it, and the counts.
func (p Printer) Summary(r *result.Result) {
	p.line("")
	for _, message := range r.Errors {
		p.line("%s %s", p.paint(red, "Error:"), message)
	}
	for _, d := range r.Divergences {
		if d.Evidence != "" {
			p.line("Evidence: %s", d.Evidence)
		}
		p.line("Reproduce: %s", d.Reproduce)
	}
	tone := red
	if r.Verdict == result.Same {
		tone = green
	}
	p.line("%s", p.paint(tone, r.Counts().String()))
}

// Updated lists the baselines that were written.
func (p Printer) Updated(paths []string) {
	for i, path := range paths {
		if i == 0 {
			p.line("")
		}
		p.line("Updated %s", path)
	}
}
