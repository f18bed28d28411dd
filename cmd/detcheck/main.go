// Detcheck checks that a Go program computes the same thing on every build, and says where and why if it does not.
//
// Usage:
//
//	detcheck [flags] [PACKAGE] [-- program arguments]
//
// Run detcheck --help for the flags and verbs.
package main

import "github.com/sametick/sametick/detcheck"

func main() { detcheck.Main() }
