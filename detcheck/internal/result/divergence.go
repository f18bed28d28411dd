package result

// Divergence describes a scenario's first failing seed in depth.
type Divergence struct {
	Scenario string  `json:"scenario"`
	Seed     *uint64 `json:"seed"`
	// Reference and Agreeing are labels: the reference, and the cells that match it.
	Reference string   `json:"reference"`
	Agreeing  []string `json:"agreeing"`
	// Groups holds the other cells, those that agree with each other together, earliest difference first.
	Groups []Group `json:"groups"`
	// RunToRun says that the reference differs from a second run of itself, whose group then comes first.
	RunToRun bool `json:"run_to_run,omitempty"`
	// ByLine says that ticks are line numbers of the program's output.
	ByLine bool    `json:"by_line,omitempty"`
	Shrunk *Shrunk `json:"shrunk,omitempty"`
	// Notes say what could not be found out, and why.
	Notes []string `json:"notes,omitempty"`
	// Reproduce is a command for a POSIX shell.
	Reproduce string `json:"reproduce"`
	// Evidence is the folder that holds the streams and dumps, if one was asked for.
	Evidence string `json:"evidence,omitempty"`
}

// Detailed returns how many of the first groups are worth a close look.
// When every run differs, the first says it all.
func (d Divergence) Detailed() int {
	if d.RunToRun {
		return 1
	}
	return min(3, len(d.Groups))
}

// Group is a set of cells that gave one stream.
type Group struct {
	Cells []string `json:"cells"`
	// Tick is nil when the stream equals the reference's, and the cells raced or crashed after it.
	Tick *uint64 `json:"tick"`
	// ReferenceLine and CellLine are the two streams at Tick. One is nil if its stream has ended.
	ReferenceLine *string    `json:"reference_line"`
	CellLine      *string    `json:"cell_line"`
	State         *StateDiff `json:"state,omitempty"`
}

// StateDiff is the state of one rerun of the reference beside one rerun of a group's first cell.
type StateDiff struct {
	// Tick is where these two reruns first differ. For a run-to-run bug it need not be the group's.
	Tick uint64 `json:"tick"`
	// System is the engine system after which they first differ, if known.
	System string  `json:"system,omitempty"`
	Fields []Field `json:"fields"`
	// Total counts all differing fields, of which Fields is the start.
	Total int `json:"total"`
}

// Field is a path with its two values. An empty value means that the side lacks the path.
type Field struct {
	Path      string `json:"path"`
	Reference string `json:"reference"`
	Cell      string `json:"cell"`
	// ULPs is the distance between two floats in units in the last place, else 0.
	ULPs uint64 `json:"ulps,omitempty"`
}

// Shrunk is the smallest log found that still splits two cells.
type Shrunk struct {
	Path         string `json:"path"`
	Ticks        uint64 `json:"ticks"`
	Commands     uint64 `json:"commands"`
	FromTicks    uint64 `json:"from_ticks"`
	FromCommands uint64 `json:"from_commands"`
	// Reproduce is a command that replays it on the two cells.
	Reproduce string `json:"reproduce"`
}
