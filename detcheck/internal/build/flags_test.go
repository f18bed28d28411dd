package build

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestEveryLayersGcflagsReachEachPackage(t *testing.T) {
	matches := map[string][]string{"./cmd": {"m/cmd"}, "m/...": {"m/cmd", "m/sim"}}
	for _, test := range []struct {
		name   string
		layers [][]string
		want   []string
	}{
		{"one layer is left to the go command", [][]string{nil, {"-gcflags=m/...=-B", "-gcflags=-l"}},
			[]string{"-gcflags=m/...=-B", "-gcflags=./cmd=-l"}},
		{"the user's does not undo the cell's", [][]string{{"--gcflags", "-B"}, {"-gcflags=all=-N -l"}},
			[]string{"-gcflags=all=-N -l", "-gcflags=m/cmd=-B -N -l"}},
		{"within a layer the last match wins", [][]string{{"-gcflags=all=-N"}, {"-gcflags=m/...=-d=a", "-gcflags=./cmd=-d=b"}},
			[]string{"-gcflags=all=-N", "-gcflags=m/cmd=-N -d=b", "-gcflags=m/sim=-N -d=a"}},
		{"also when it is all", [][]string{{"-gcflags=-B", "-gcflags=all=-l"}, {"-gcflags=all=-N"}},
			[]string{"-gcflags=all=-l -N", "-gcflags=m/cmd=-l -N"}},
	} {
		var layers [][]rule
		for _, flags := range test.layers {
			layers = append(layers, parseFlags(flags, "./cmd").rules)
		}
		got, err := mergeGcflags(layers, func(pattern string) ([]string, error) { return matches[pattern], nil })
		if diff := cmp.Diff(test.want, got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", test.name, err, diff)
		}
	}
}

func TestGOFLAGSMayQuote(t *testing.T) {
	got := parseFlags(splitQuoted(`-mod=vendor '-gcflags=all=-N -l' "-tags=a b"`), ".")
	want := flagSet{tags: []string{"a", "b"}, rules: []rule{{"all", "-N -l"}}, others: []string{"-mod=vendor"}}
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(flagSet{}, rule{})); diff != "" {
		t.Error(diff)
	}
}
