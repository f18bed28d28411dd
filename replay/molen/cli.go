package molen

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

const (
	exitSame      = 0
	exitDiffers   = 1
	exitCannotRun = 2
)

const usage = `Usage:
  NAME verify [--update] FIXTURE...   run fixtures; --update records what they expect
  NAME validate FIXTURE...            check fixtures against the format, without running them
  NAME keyframe FIXTURE TICK          print the keyframe of a fixture's run at a tick
  NAME hash KEYFRAME...               print state hashes
  NAME diff KEYFRAME KEYFRAME         list the fields that differ
  NAME schema                         print the JSON Schema of fixtures, for editors

Exit code: 0 all is the same, 1 something differs, 2 could not check.
`

// Main runs the fixture command line on args, which start with a verb such as
// "verify", and returns its exit code: 0 if all is the same, 1 if something
// differs and 2 if it could not check. Messages call the command name.
func Main(name string, boot Boot, args []string, stdout, stderr io.Writer) int {
	c := &commandLine{name: name, boot: boot, stdout: stdout, stderr: stderr}
	help := strings.ReplaceAll(usage, "NAME", name)
	if slices.Contains(args, "-h") || slices.Contains(args, "--help") || slices.Equal(args, []string{"help"}) {
		fmt.Fprint(stdout, help)
		return exitSame
	}
	if err := c.dispatch(args); err != nil {
		fmt.Fprintf(stderr, "%s: %v\n\n%s", name, err, help)
		return exitCannotRun
	}
	switch {
	case c.differs:
		return exitDiffers
	case c.failed:
		return exitCannotRun
	}
	return exitSame
}

type commandLine struct {
	name            string
	boot            Boot
	stdout, stderr  io.Writer
	differs, failed bool
}

// dispatch returns only usage errors.
func (c *commandLine) dispatch(args []string) error {
	if len(args) == 0 {
		return errors.New("name a verb")
	}
	verb, update := args[0], false
	var files []string
	for _, arg := range args[1:] {
		switch {
		case verb == "verify" && (arg == "--update" || arg == "-update"):
			update = true
		case strings.HasPrefix(arg, "-"):
			return fmt.Errorf("unknown flag %q", arg)
		default:
			files = append(files, arg)
		}
	}
	switch {
	case verb == "verify" && len(files) > 0:
		c.each(files, func(file string) error { return c.verify(file, update) })
	case verb == "validate" && len(files) > 0:
		c.each(files, c.validate)
	case verb == "hash" && len(files) > 0:
		c.each(files, c.hash)
	case verb == "keyframe" && len(files) == 2:
		c.report(c.keyframe(files[0], files[1]))
	case verb == "diff" && len(files) == 2:
		c.report(c.diff(files[0], files[1]))
	case verb == "schema" && len(files) == 0:
		_, err := c.stdout.Write(fixtureSchemaText)
		c.report(err)
	case strings.Contains(usage, "NAME "+verb+" "):
		return fmt.Errorf("wrong number of arguments for %s", verb)
	default:
		return fmt.Errorf("unknown verb %q", verb)
	}
	return nil
}

func (c *commandLine) each(files []string, do func(string) error) {
	for _, file := range files {
		c.report(do(file))
	}
}

func (c *commandLine) report(err error) {
	if err != nil {
		c.failed = true
		fmt.Fprintf(c.stderr, "%s: %v\n", c.name, err)
	}
}

func (c *commandLine) verify(file string, update bool) error {
	f, err := ReadFixture(file)
	if err != nil {
		return err
	}
	check := Verify
	if update {
		check = Record
	}
	verdict, err := check(f, c.boot)
	if err != nil {
		return fmt.Errorf("%s: cannot run: %w", file, err)
	}
	result := verdict.String()
	if verdict.Outcome != Pass {
		c.differs = true
	} else if update {
		if err := f.WriteFile(file); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		result = fmt.Sprintf("recorded: %d ticks, %d events", f.Ticks, *f.Expected.EventCount)
	}
	_, err = fmt.Fprintf(c.stdout, "%s: %s\n", file, result)
	return err
}

func (c *commandLine) validate(file string) error {
	f, err := ReadFixture(file)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(c.stdout, "%s: valid: %d ticks, %d commands\n", file, f.Ticks, len(f.Commands))
	return err
}

func (c *commandLine) hash(file string) error {
	k, err := ReadKeyframe(file)
	if err != nil {
		return err
	}
	hash, err := k.Hash()
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	_, err = fmt.Fprintf(c.stdout, "%s  %s\n", hash, file)
	return err
}

func (c *commandLine) diff(fileA, fileB string) error {
	const shown = 100
	a, errA := ReadKeyframe(fileA)
	b, errB := ReadKeyframe(fileB)
	if err := errors.Join(errA, errB); err != nil {
		return err
	}
	fields, err := Diff(a, b, shown)
	if err != nil {
		return err
	}
	result := "same"
	if c.differs = fields.Total > 0; c.differs {
		result = fmt.Sprintf("differing fields: %d%s", fields.Total, formatDifferences(fields))
	}
	_, err = fmt.Fprintln(c.stdout, result)
	return err
}

func (c *commandLine) keyframe(file, tickText string) error {
	f, err := ReadFixture(file)
	if err != nil {
		return err
	}
	sim, err := c.boot(f)
	if err != nil {
		return fmt.Errorf("%s: cannot run: %w", file, err)
	}
	w, ok := sim.(*World)
	if !ok {
		return errors.New("this game's state has no Molen keyframe")
	}
	first, last := w.tick, w.tick+min(f.Ticks, maxTicks)
	tick, err := strconv.ParseUint(tickText, 10, 64)
	if err != nil || tick < first || tick > last {
		return fmt.Errorf("%s: the tick must be from %d to %d, not %q", file, first, last, tickText)
	}
	for w.tick < tick {
		if _, err := w.Step(); err != nil {
			return fmt.Errorf("%s: in the step to tick %d: %w", file, w.tick+1, err)
		}
	}
	text, err := w.Keyframe().Encode()
	if err == nil {
		_, err = c.stdout.Write(text)
	}
	return err
}
