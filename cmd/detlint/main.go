// Detlint reports code that can make a simulation differ between machines or
// runs. It also works as go vet -vettool. See docs/lint.md.
package main

import "github.com/sametick/sametick/lint"

func main() { lint.Main() }
