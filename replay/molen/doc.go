// Package molen reads, writes and runs replay fixtures in the molen/replay@1
// format: JSON files that hold a starting state, a command log and the hashes
// that running them must give.
//
// To check a simulation against a fixture, implement [Simulation] and pass a
// [Boot] function to [Verify]. [Record] produces the expectations, and [Main]
// puts both behind a command line.
//
// To reproduce a game that was written for Molen, port its scripts as [Rules].
// They run on a [World], which boots from Molen's scenes and keyframes and has
// its command queue, generator and state hash.
//
// Payloads, components and plugin state are JSON values as encoding/json
// decodes them: nil, bool, float64, string, []any and map[string]any. They are
// shared rather than copied, so treat them as read-only.
package molen
