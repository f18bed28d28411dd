// Package environment asks about the host.
//
//detlint:sim
package environment

import (
	"log"
	"os"
	"os/user"
	"runtime"
)

var hard = os.Getenv("HARD") != "" // want `os.Getenv differs between machines or processes; read it outside the simulation`

func host(dir *os.File) []any {
	name, _ := os.Hostname()       // want `os.Hostname differs`
	who, _ := user.Current()       // want `user.Current differs`
	mods, _ := dir.Readdirnames(0) // want `os.File.Readdirnames differs`
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats) // want `runtime.ReadMemStats reports the state of this process`
	return []any{
		name, who, mods, stats,
		os.Getpid(),               // want `os.Getpid differs`
		os.Args,                   // want `os.Args differs`
		runtime.GOARCH == "arm64", // want `runtime.GOARCH differs`
		runtime.NumCPU(),          // want `runtime.NumCPU depends on the machine's processors`
		runtime.GOMAXPROCS(0),     // want `runtime.GOMAXPROCS depends`
	}
}

func silent(getenv func(string) string, err error) (string, bool) {
	if os.Getenv("TRACE") != "" {
		log.Println("running on", runtime.GOOS)
	}
	runtime.KeepAlive(err)
	return os.Expand("$A", getenv), os.IsNotExist(err)
}

func capacityHint() []int { return make([]int, 0, runtime.NumCPU()) }
