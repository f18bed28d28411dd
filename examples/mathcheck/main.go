// Mathcheck runs every math and generator operation over edge cases and seeded
// inputs and prints a hash stream in which each tick is one operation.
//
//	mathcheck            print the stream
//	mathcheck -tick N    print each call that tick N hashes
//
// When two builds differ at a tick, compare their output for that tick.
//
// It keeps to the Go that gccgo 12 compiles, so that a second compiler checks
// the results: no generics, and no closures over loop variables.
package main

import (
	"bufio"
	"flag"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"reflect"
)

func main() {
	tick := flag.Int("tick", -1, "print each call that this tick hashes, instead of the stream")
	flag.Parse()
	ops := operations()
	if flag.NArg() > 0 || *tick < -1 || *tick >= len(ops) {
		fmt.Fprintf(os.Stderr, "usage: mathcheck [-tick 0..%d]\n", len(ops)-1)
		os.Exit(2)
	}

	out := bufio.NewWriter(os.Stdout)
	if *tick < 0 {
		printStream(out, ops)
	} else {
		printCalls(out, ops[*tick])
	}
	if err := out.Flush(); err != nil {
		fmt.Fprintln(os.Stderr, "mathcheck:", err)
		os.Exit(2)
	}
}

func printStream(out io.Writer, ops []operation) {
	var encoded []byte
	for tick, op := range ops {
		hash := fnv.New64a()
		op.run(func(_, results []reflect.Value) {
			encoded = encode(encoded[:0], results...)
			hash.Write(encoded)
		})
		fmt.Fprintf(out, "%d %016x\n", tick, hash.Sum64())
	}
}

func printCalls(out io.Writer, op operation) {
	op.run(func(args, results []reflect.Value) {
		fmt.Fprintf(out, "%s%s = %s\n", op.name, describe(args), describe(results))
	})
}

// describe shows values readably, and then as the bytes that are hashed.
func describe(values []reflect.Value) string {
	plain := make([]any, len(values))
	for i, v := range values {
		plain[i] = v.Interface()
	}
	return fmt.Sprintf("%v(%x)", plain, encode(nil, values...))
}
