package driver

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"go/types"
	"io"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/objectpath"

	"github.com/sametick/sametick/lint/internal/check"
)

// A factSet holds the facts that the analysis of one package reads and makes.
type factSet struct {
	units    map[string]*unit
	imported map[*types.Package]map[types.Object]*check.Fact
	own      []storedFact
	paths    objectpath.Encoder
	err      error
}

type storedFact struct {
	Object objectpath.Path
	Fact   *check.Fact
}

// Gob numbers types as a process meets them. Meeting these first gives equal facts equal bytes in every run.
var _ = gob.NewEncoder(io.Discard).Encode([]storedFact{})

func newFactSet(units map[string]*unit) *factSet {
	return &factSet{units: units, imported: map[*types.Package]map[types.Object]*check.Fact{}}
}

func (s *factSet) get(obj types.Object, into analysis.Fact) bool {
	if s.imported[obj.Pkg()] == nil {
		s.imported[obj.Pkg()] = s.decode(obj.Pkg())
	}
	fact, found := s.imported[obj.Pkg()][obj]
	if found {
		*into.(*check.Fact) = *fact
	}
	return found
}

func (s *factSet) decode(pkg *types.Package) map[types.Object]*check.Fact {
	var stored []storedFact
	if data := s.units[pkg.Path()].Facts; len(data) > 0 {
		if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&stored); err != nil {
			s.err = fmt.Errorf("reading the facts of %s: %w", pkg.Path(), err)
		}
	}
	facts := map[types.Object]*check.Fact{}
	for _, f := range stored {
		// Export data leaves out what its reader cannot get at.
		if obj, err := objectpath.Object(pkg, f.Object); err == nil {
			facts[obj] = f.Fact
		}
	}
	return facts
}

func (s *factSet) add(obj types.Object, fact analysis.Fact) {
	// No other package can refer to an object without a path.
	if path, err := s.paths.For(obj); err == nil {
		s.own = append(s.own, storedFact{path, fact.(*check.Fact)})
	}
}

// encode returns the package's own facts, or an error if an import's could not be read.
func (s *factSet) encode() ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(s.own)
	return data.Bytes(), errors.Join(s.err, err)
}
