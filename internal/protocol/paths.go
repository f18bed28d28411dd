package protocol

import "path/filepath"

// DumpPath returns the file in folder to which a program dumps its state.
func DumpPath(folder string) string { return filepath.Join(folder, dumpFile) }
