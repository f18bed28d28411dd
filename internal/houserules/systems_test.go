package houserules

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// Checking source takes a fraction of the time of "GOOS=windows go vet", which compiles every dependency.
func TestTypeChecksOnOtherSystems(t *testing.T) {
	if testing.Short() {
		t.Skip("reads the standard library twice")
	}
	for _, platform := range []string{"windows/amd64", "darwin/arm64"} {
		goos, goarch, _ := strings.Cut(platform, "/")
		loaded, err := packages.Load(&packages.Config{
			Mode:       packages.LoadAllSyntax &^ packages.NeedTypesInfo,
			Dir:        "../..",
			Env:        append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0"),
			BuildFlags: []string{"-tags=mage"},
			Tests:      true,
		}, "./...")
		if err != nil || len(loaded) == 0 {
			t.Fatalf("%s: found no packages: %v", platform, err)
		}
		for pkg := range packages.Postorder(loaded) {
			for _, err := range pkg.Errors {
				t.Errorf("%s: %v", platform, err)
			}
		}
	}
}
