package job

import (
	"archive/zip"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sametick/sametick/detcheck/internal/cell"
	"github.com/sametick/sametick/detcheck/internal/run"
)

func noEffect(reason string) run.Outcome {
	return run.Outcome{Ending: run.Unsupported, Reason: "it would change nothing: " + reason}
}

// mayRepeat reports whether a run is meant to be like the anchor's, or is one of several that differ from each other.
func mayRepeat(c, anchor cell.Cell) bool {
	return c.Name == cell.Repeat || anchor.Name == cell.Repeat || c.Variant != ""
}

// lackOfEffect says why a cell's agreement with the anchor would prove nothing, if that is so.
func lackOfEffect(request, anchor run.Request) string {
	c := request.Cell
	alwaysFuses := func(setting string) bool { return setting == "GOAMD64=v3" || setting == "GOAMD64=v4" }
	switch {
	case mayRepeat(c, anchor.Cell):
	case c.Name == cell.NoFMA && slices.ContainsFunc(request.Scenario.BuildEnv, alwaysFuses):
		return "a binary for GOAMD64=v3 or above cannot turn FMA off"
	case request.Repeats(anchor):
		return "its binary and settings are those of " + anchor.Cell.Name
	}
	return ""
}

// emptyAgreement is lackOfEffect for the cells that must be run all the same, since
// a program may read TZ or its own build settings.
func (r runner) emptyAgreement(ctx context.Context, request, anchor run.Request) string {
	if zone := r.lostZone(ctx, request, anchor); zone != "" {
		return fmt.Sprintf("Go finds no time zone %q here, and uses UTC", zone)
	}
	isCustom := func(c cell.Custom) bool { return c.Name == request.Cell.Name || c.Name == anchor.Cell.Name }
	if !slices.ContainsFunc(r.plan.Custom, isCustom) || mayRepeat(request.Cell, anchor.Cell) {
		return ""
	}
	request.Binary = anchor.Binary
	if request.Repeats(anchor) && r.pool.sameCode(ctx, request.Scenario, request.Cell, anchor.Cell) {
		return "every package compiles to the same code as for " + anchor.Cell.Name
	}
	return ""
}

// lostZone returns the TZ that is a cell's only change, if Go cannot load that zone and so uses UTC without a word.
func (r runner) lostZone(ctx context.Context, request, anchor run.Request) string {
	var zone string
	for _, setting := range request.Cell.Env {
		if value, ok := strings.CutPrefix(setting, "TZ="); ok {
			zone = strings.TrimPrefix(value, ":")
		}
	}
	inUTC := request
	inUTC.Cell.Env = append(slices.Clip(request.Cell.Env), "TZ=UTC")
	if zone == "" || zone == "UTC" || !inUTC.Repeats(anchor) || r.findsZone(ctx, request, zone) {
		return ""
	}
	return zone
}

// zoneFolders is where package time looks on Unix.
var zoneFolders = []string{"/usr/share/zoneinfo", "/usr/share/lib/zoneinfo", "/usr/lib/locale/TZ", "/etc/zoneinfo"}

func (r runner) findsZone(ctx context.Context, request run.Request, zone string) bool {
	isFile := func(info fs.FileInfo, err error) bool { return err == nil && !info.IsDir() }
	switch {
	case request.Cell.OS == "windows":
		return false
	case filepath.IsAbs(zone):
		return isFile(os.Stat(zone))
	case slices.ContainsFunc(zoneFolders, func(folder string) bool { return isFile(os.Stat(filepath.Join(folder, zone))) }):
		return true
	}
	// Go's own copy serves a program that embeds it, or that knows where Go is installed.
	program, err := r.pool.Builder.Inspect(ctx, request.Scenario)
	if err != nil || !program.Imports["time/tzdata"] && !slices.Contains(request.Scenario.Flags, "-trimpath=false") && os.Getenv("GOROOT") == "" {
		return false
	}
	zones, err := zip.OpenReader(filepath.Join(r.pool.Builder.Host.GoRoot, "lib", "time", "zoneinfo.zip"))
	if err != nil {
		return false
	}
	defer zones.Close()
	return isFile(fs.Stat(zones, zone))
}
