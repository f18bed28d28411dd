package houserules

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	code        = regexp.MustCompile("(?ms)^```.*?^```")
	inlineCode  = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^):]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

// prose returns a page without its code blocks.
func prose(t *testing.T, page string) string {
	text, err := fs.ReadFile(repository, page)
	if err != nil {
		t.Fatal(err)
	}
	return code.ReplaceAllString(string(text), "")
}

func pages(t *testing.T) []string {
	names, err := fs.Glob(repository, "docs/*.md")
	if err != nil || len(names) == 0 {
		t.Fatalf("found no pages: %v", err)
	}
	return names
}

// anchors returns the fragments that GitHub gives to a page's headings.
func anchors(t *testing.T, page string) []string {
	var names []string
	for _, match := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range append(pages(t), "README.md") {
		for _, match := range link.FindAllStringSubmatch(inlineCode.ReplaceAllString(prose(t, page), ""), -1) {
			file, anchor, _ := strings.Cut(match[1], "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			if _, err := fs.Stat(repository, target); err != nil {
				t.Errorf("%s links to %s: %v", page, match[1], err)
			} else if anchor != "" && !slices.Contains(anchors(t, target), anchor) {
				t.Errorf("%s links to %s, which has no such heading", page, match[1])
			}
		}
	}
}

func TestReadmeListsEveryPage(t *testing.T) {
	readme := prose(t, "README.md")
	for _, page := range pages(t) {
		if !strings.Contains(readme, "]("+page+")") {
			t.Errorf("the README does not link to %s", page)
		}
	}
}
