// Package markers has exceptions, right and wrong.
//
//detlint:sim
package markers

import (
	"os"
	"time"
)

func inForce() []any {
	return []any{
		time.Now(), //detlint:allow clock at the end of the line
		//detlint:allow clock on the line before
		time.Now(),
		//detlint:allow clock one of two
		//detlint:allow environment the other
		[]any{time.Now(), os.Getpid()},
		[]any{time.Now(), os.Getpid()}, //detlint:allow clock,environment two rules at once
		1.5,                            // LAIGE-DETERM-EXCEPTION: G-R8 Laige's spelling
	}
}

// wholeFunction has the exception in its doc comment.
//
//detlint:allow clock for the whole declaration
func wholeFunction() time.Duration {
	start := time.Now()
	return time.Since(start)
}

func narrow() []any {
	return []any{
		[]any{time.Now(), os.Getpid()}, //detlint:allow clock covers one rule // want `\(environment\)`
		time.Now(),                     // want `\(clock\)`
	}
}

func mistakes() []any {
	return []any{
		time.Now(), //detlint:allow clock // want `\(clock\)` `needs a reason`
		time.Now(), //detlint:allow // want `\(clock\)` `needs a rule and a reason`
		time.Now(), //detlint:allow time no such rule // want `\(clock\)` `unknown rule "time"; the rules are float, maporder`
		time.Now(), //detlint:allow random the wrong rule // want `\(clock\)` `suppresses nothing`
		time.Now(), // detlint:allow clock a space // want `\(clock\)` `this marker has no effect`
		time.Now(), //detlint: allow clock a space // want `\(clock\)` `this marker has no effect`
		time.Now(), //detlint:ignore clock another verb // want `\(clock\)` `unknown marker //detlint:ignore`
		time.Now(), // LAIGE-DETERM-EXCEPTION: G-R8 // want `\(clock\)` `this exception has no effect`
		time.Now(), // LAIGE-DETERM-EXCEPTION: no rule // want `\(clock\)` `this exception has no effect`
		1,          //detlint:allow clock stale // want `suppresses nothing`
		2,          // LAIGE-DETERM-EXCEPTION: G-R8 stale // want `suppresses nothing`
		time.Now(), //detlint:allow clock,random half stale // want `suppresses no random finding`
		"//detlint:allow clock in a string",
	}
}

//detlint:sim // want `marks nothing here`
type misplaced struct{}

//detlint:sim floats=loose // want `floats must be ban or portable`
func badValue() {}

//detlint:sim speed=fast // want `unknown setting "speed"`
func badSetting() {}

// Prose may mention detlint: it is no marker, and nor is an example:
//
//	//detlint:allow clock reason
func prose() {}
