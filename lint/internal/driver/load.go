package driver

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/sametick/sametick/lint/internal/check"
)

// analyze returns the result of each named package that needs checking.
func analyze(roots []*packages.Package, options check.Options) ([]*check.Result, error) {
	store := openCache(options)
	var results []*check.Result
	var pending []*packages.Package
	for _, root := range roots {
		if !options.All && !store.digest(root).marked {
			continue
		}
		if result := store.get(root); result != nil {
			results = append(results, result)
		} else {
			pending = append(pending, root)
		}
	}
	if err := typeCheck(pending); err != nil {
		return nil, err
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{check.New(&options)}, pending, nil)
	if err != nil {
		return nil, err
	}
	for _, action := range graph.Roots {
		if action.Err != nil {
			return nil, fmt.Errorf("%s: %w", action.Package, action.Err)
		}
		result := action.Result.(*check.Result)
		store.put(action.Package, result)
		results = append(results, result)
	}
	return results, nil
}

// list finds the packages and their files. Nothing is compiled, so another
// GOARCH costs no more than the host's.
func list(patterns []string, tags string) ([]*packages.Package, error) {
	config := &packages.Config{Mode: packages.NeedName | packages.NeedFiles | packages.NeedCompiledGoFiles |
		packages.NeedImports | packages.NeedDeps | packages.NeedModule | packages.NeedTypesSizes}
	if tags != "" {
		config.BuildFlags = []string{"-tags=" + tags}
	}
	roots, err := packages.Load(config, patterns...)
	if err != nil {
		return nil, err
	}
	if len(roots) == 0 {
		return nil, fmt.Errorf("no packages match %s", strings.Join(patterns, " "))
	}
	var problems []error
	for pkg := range packages.Postorder(roots) {
		for _, problem := range pkg.Errors {
			problems = append(problems, errors.New(strings.TrimPrefix(problem.Error(), "-: ")))
		}
	}
	return roots, firstFew(problems)
}

func firstFew(problems []error) error {
	const limit = 10
	if len(problems) > limit {
		problems = append(problems[:limit], fmt.Errorf("and %d more errors", len(problems)-limit))
	}
	return errors.Join(problems...)
}
