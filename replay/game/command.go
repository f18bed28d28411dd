package game

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strconv"
	"strings"

	"github.com/sametick/sametick/replay/internal/lockstep"
)

// command is one invocation of a game.
type command struct {
	game           Game
	stdin          io.Reader
	stdout, stderr io.Writer
}

func newCommand(g Game) *command {
	g.Name = cmp.Or(g.Name, "game")
	return &command{g, os.Stdin, os.Stdout, os.Stderr}
}

// exitCode ends a verb that has already said why.
type exitCode int

const (
	exitFound  exitCode = 1
	exitUnable exitCode = 2
)

func (e exitCode) Error() string { return fmt.Sprint("exit code ", int(e)) }

type verb struct {
	name, operands, summary string
	run                     func(*command, []string) error
}

func verbs() []verb {
	return []verb{
		{"run", "", "play a game and print its hash stream", (*command).run},
		{"replay", "LOG", "replay a log and print its hash stream", (*command).replay},
		{"diff", "A B", "name the first difference between two logs, or two snapshots", (*command).diff},
		{"inspect", "FILE", "show a log or a snapshot, or salvage a crashed recording", (*command).inspect},
		{"selftest", "[LOG]", "find state that the engine cannot see", (*command).selftest},
		{"shrink", "LOG [-- COMMAND...]", "reduce a failing log to the fewest ticks and commands", (*command).shrink},
		{"fixture", "record|verify ...", "turn a log into a JSON regression case, or check some", (*command).fixture},
	}
}

func (c *command) main(args []string) int {
	if len(args) == 0 {
		return c.exit(c.laige(nil))
	}
	for _, v := range verbs() {
		if v.name == args[0] {
			return c.exit(v.run(c, args[1:]))
		}
	}
	switch {
	case args[0] == "help" || args[0] == "-h" || args[0] == "--help":
		c.usage(c.stdout)
		return 0
	case strings.HasPrefix(args[0], "-"):
		return c.exit(c.laige(args))
	}
	c.say("unknown verb %q", args[0])
	c.usage(c.stderr)
	return int(exitUnable)
}

func (c *command) exit(err error) int {
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return int(code)
	}
	c.say("%v", err)
	if failure, ok := errors.AsType[*lockstep.Failure](err); ok {
		fmt.Fprint(c.stderr, failure.Stack)
		return int(exitFound)
	}
	return int(exitUnable)
}

func (c *command) say(format string, args ...any) {
	fmt.Fprintf(c.stderr, "%s: %s\n", c.game.Name, fmt.Sprintf(format, args...))
}

func (c *command) usage(out io.Writer) {
	fmt.Fprintf(out, "usage: %s [VERB] [flags]\n\n", c.game.Name)
	for _, v := range verbs() {
		fmt.Fprintf(out, "  %-28s%s\n", v.name+" "+v.operands, v.summary)
	}
	fmt.Fprintf(out, "\n\"%s VERB --help\" lists a verb's flags. With no verb it runs, and takes Laige's flags:\n%s", c.game.Name, laigeUsage)
}

// logEvents sends the engine's events to stderr, unless the game has a logger of its own.
func (c *command) logEvents(level slog.Level) {
	if c.game.Config.Logger == nil {
		c.game.Config.Logger = slog.New(slog.NewTextHandler(c.stderr, &slog.HandlerOptions{Level: level}))
	}
}

// parse reads the flags of the verb that names the set, wherever they stand, and returns the operands.
func (c *command) parse(flags *flag.FlagSet, args []string, fewest, most int) (operands []string, err error) {
	flags.SetOutput(io.Discard)
	for err = flags.Parse(args); err == nil && flags.NArg() > 0; err = flags.Parse(flags.Args()[1:]) {
		operands = append(operands, flags.Arg(0))
	}
	switch {
	case errors.Is(err, flag.ErrHelp):
		c.verbUsage(c.stdout, flags)
		return nil, exitCode(0)
	case err != nil:
		c.say("%v", err)
	case len(operands) < fewest:
		c.say("%s lacks an operand", flags.Name())
	case len(operands) > most:
		c.say("%s does not expect %q", flags.Name(), operands[most])
	default:
		return operands, nil
	}
	c.verbUsage(c.stderr, flags)
	return nil, exitUnable
}

func (c *command) verbUsage(out io.Writer, flags *flag.FlagSet) {
	for _, v := range verbs() {
		if v.name == flags.Name() {
			fmt.Fprintln(out, strings.TrimSpace(fmt.Sprint("usage: ", c.game.Name, " ", v.name, " [flags] ", v.operands)))
		}
	}
	flags.VisitAll(func(f *flag.Flag) {
		value, usage := flag.UnquoteUsage(f)
		fmt.Fprintf(out, "  --%-20s%s\n", f.Name+" "+value, usage)
	})
}

// number is a flag that may be left out. It is decimal, also with leading zeros, or hex behind 0x.
type number struct {
	value uint64
	given bool
}

func (n *number) String() string { return strconv.FormatUint(n.value, 10) }

func (n *number) Set(text string) (err error) {
	base := 10
	digits, hex := strings.CutPrefix(text, "0x")
	if hex {
		base = 16
	}
	if n.value, err = strconv.ParseUint(digits, base, 64); err != nil {
		return errors.New("want a whole number from 0 to 2^64-1")
	}
	n.given = true
	return nil
}

func (n number) or(fallback uint64) uint64 {
	if n.given {
		return n.value
	}
	return fallback
}

// pathVar defines a flag that refuses to be empty, since an unset shell variable must not turn a check off.
func pathVar(flags *flag.FlagSet, path *string, name, usage string) {
	flags.Func(name, usage, func(text string) error {
		if *path = text; text == "" {
			return errors.New("the path is empty")
		}
		return nil
	})
}
