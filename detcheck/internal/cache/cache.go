// Package cache keeps what is slow to make and safe to lose between runs.
package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Variable names the cache's folder, or is "off".
const Variable = "SAMETICK_CACHE"

const maxAge = 48 * time.Hour

// Folder returns the named part of the cache, or "" if there can be none.
func Folder(name string) string {
	root := os.Getenv(Variable)
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return ""
		}
		root = filepath.Join(user, "sametick")
	}
	folder, err := filepath.Abs(filepath.Join(root, "detcheck-"+name))
	if root == "off" || err != nil || os.MkdirAll(folder, 0o777) != nil {
		return ""
	}
	return folder
}

// Trim deletes the files in a part of the cache that have not been written lately.
func Trim(folder string) {
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > maxAge {
			_ = os.Remove(path)
		}
		return nil
	})
}
