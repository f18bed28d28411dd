package report

import (
	"context"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// harness shows the page in a frame as wide as a phone, which a headless window cannot be, and reports on it.
const harness = `<body><iframe style="width: 360px; border: 0" srcdoc="%s" onload="
	const page = this.contentDocument, root = page.documentElement;
	document.title = [
		'overflow ' + (root.scrollWidth - root.clientWidth),
		'scripts ' + page.scripts.length,
		'as text ' + page.body.innerText.includes('<script>alert(1)'),
		'background ' + getComputedStyle(page.body).backgroundColor,
	].join(', ')"></iframe>`

func TestPageInABrowser(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil || testing.Short() {
		t.Skip("needs chromium, and is slow")
	}
	dir := t.TempDir()
	file := filepath.Join(dir, "harness.html")
	if err := os.WriteFile(file, fmt.Appendf(nil, harness, html.EscapeString(render(t, HTML, poisoned()))), 0o666); err != nil {
		t.Fatal(err)
	}
	// Blink numbers its colour schemes from dark.
	for scheme, background := range []string{"rgb(16, 18, 22)", "rgb(245, 245, 242)"} {
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
		var stderr strings.Builder
		browser := exec.CommandContext(ctx, chromium, "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
			"--user-data-dir="+dir, fmt.Sprint("--blink-settings=preferredColorScheme=", scheme), "--dump-dom", file)
		browser.Stderr = &stderr
		dom, err := browser.Output()
		cancel()
		if err != nil {
			t.Fatalf("chromium: %v\n%s", err, &stderr)
		}
		want := "<title>overflow 0, scripts 0, as text true, background " + background
		if got := regexp.MustCompile(`<title>[^<]*`).Find(dom); string(got) != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}
