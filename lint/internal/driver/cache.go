package driver

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"
	"golang.org/x/tools/go/packages"

	"github.com/sametick/sametick/lint/internal/check"
)

// A cache keeps each package's latest result. It only saves time, so its
// failures are ignored: an entry that cannot be read or written is a miss.
type cache struct {
	dir      string // "" if there is none
	settings string
	tool     xxh3.Uint128
	digests  map[*packages.Package]digest
}

// A digest covers a package's source and that of everything it imports.
type digest struct {
	sum    xxh3.Uint128
	marked bool // whether its own files may have a marker
}

type entry struct {
	Tool, Source xxh3.Uint128
	Result       *check.Result
}

func openCache(options check.Options) *cache {
	c := &cache{settings: fmt.Sprint(options, os.Getenv("GOOS"), os.Getenv("GOARCH")), digests: map[*packages.Package]digest{}}
	dir := os.Getenv("DETLINT_CACHE")
	if user, err := os.UserCacheDir(); dir == "" && err == nil {
		dir = filepath.Join(user, "sametick", "detlint")
	}
	self, _ := os.Executable()
	if program, err := os.ReadFile(self); err == nil && dir != "off" && os.MkdirAll(dir, 0o777) == nil {
		c.dir, c.tool = dir, xxh3.Hash128(program)
	}
	return c
}

func (c *cache) digest(pkg *packages.Package) digest {
	d, known := c.digests[pkg]
	if known {
		return d
	}
	hash := xxh3.New()
	fmt.Fprintln(hash, pkg.PkgPath, pkg.TypesSizes)
	if pkg.Module != nil {
		fmt.Fprintln(hash, pkg.Module.GoVersion)
	}
	for _, name := range pkg.CompiledGoFiles {
		source, err := os.ReadFile(name)
		fmt.Fprintln(hash, name, xxh3.Hash128(source), err)
		d.marked = d.marked || err != nil || check.MayHaveMarker(source)
	}
	for _, path := range slices.Sorted(maps.Keys(pkg.Imports)) {
		fmt.Fprintln(hash, c.digest(pkg.Imports[path]).sum)
	}
	d.sum = hash.Sum128()
	c.digests[pkg] = d
	return d
}

func (c *cache) path(pkg *packages.Package) string {
	return filepath.Join(c.dir, fmt.Sprintf("%016x.json", xxh3.HashString(pkg.ID+pkg.Dir+c.settings)))
}

func (c *cache) get(pkg *packages.Package) *check.Result {
	if c.dir == "" {
		return nil
	}
	source := c.digest(pkg).sum // before the analysis, so that an edit during it is a miss next time
	var e entry
	data, err := os.ReadFile(c.path(pkg))
	if err != nil || json.Unmarshal(data, &e) != nil || e.Tool != c.tool || e.Source != source {
		return nil
	}
	return e.Result
}

func (c *cache) put(pkg *packages.Package, result *check.Result) {
	if c.dir == "" {
		return
	}
	if data, err := json.Marshal(entry{c.tool, c.digest(pkg).sum, result}); err == nil {
		_ = os.WriteFile(c.path(pkg), data, 0o666) // a torn entry is not JSON
	}
}
