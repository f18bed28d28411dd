package effect

import (
	"go/ast"
	"go/constant"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/hazard"
)

// The standard library is described here and never analysed.
var (
	// A function of these packages changes nothing, or only its first operand.
	contained = strings.Fields(`bytes cmp container/heap container/list crypto/md5 crypto/sha1 crypto/sha256 crypto/sha3
		crypto/sha512 encoding/base32 encoding/base64 encoding/binary encoding/hex errors fmt go/ast go/constant go/token
		go/types hash hash/adler32 hash/crc32 hash/crc64 hash/fnv io maps math math/big math/bits math/cmplx net/netip
		net/url path path/filepath reflect regexp slices sort strconv strings sync sync/atomic time unicode
		unicode/utf16 unicode/utf8`)

	// So do these, from other packages.
	containedNames = strings.Fields(`context.Background context.TODO crypto/tls.Config.Clone encoding/json.Marshal
		encoding/json.MarshalIndent net.JoinHostPort net.ParseIP net.SplitHostPort
		math/rand.NewSource math/rand/v2.NewChaCha8 math/rand/v2.NewPCG math/rand/v2.*.Uint64
		math/rand.Rand.[^R]* math/rand/v2.Rand.*`)

	// These change their first operand. Other functions and methods with a value receiver do not.
	changers = strings.Fields(`container/heap.* encoding/binary.Write encoding/binary.Read encoding/binary.Encode
		encoding/hex.Encode fmt.Fprint* io.* maps.Copy maps.Insert maps.DeleteFunc reflect.Value.Set* reflect.Copy
		slices.Sort slices.SortFunc slices.SortStableFunc slices.Reverse slices.Delete* slices.Compact* slices.Insert
		sort.Sort sort.Stable sort.Slice sort.SliceStable sort.Ints sort.Strings sort.Float64s sync/atomic.*`)

	// These methods with a pointer or interface receiver change nothing.
	readers = strings.Fields(`go/ast.* go/constant.* go/token.File.* go/token.FileSet.Position* go/token.FileSet.File
		go/types.* reflect.Type.* regexp.* time.Location.* *.String *.Len *.Bytes *.Error *.Cmp *.Sign
		*.Load sync/atomic.Load* *.Int64 *.Uint64 *.BitLen *.Text *.Sum *.Sum32 *.Sum64 *.Replace crypto/tls.Config.Clone`)
)

func matches(patterns []string, name string) bool {
	name = strings.ReplaceAll(name, "/", " ")
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		ok, _ := path.Match(strings.ReplaceAll(pattern, "/", " "), name)
		return ok
	})
}

// isContained looks at the patterns only for the packages that they name, since most calls come here.
func isContained(name string) bool {
	pkg, _, _ := strings.Cut(name, ".")
	return slices.ContainsFunc(containedNames, func(pattern string) bool { return strings.HasPrefix(pattern, pkg+".") }) &&
		matches(containedNames, name)
}

// seedsGenerator recognises rand.New(rand.NewPCG(a, b)), which shares its source with nothing.
func (a *Analysis) seedsGenerator(e ast.Expr) bool {
	call, name := a.Call(e)
	if name != "math/rand.New" && name != "math/rand/v2.New" {
		return false
	}
	_, source := a.Call(call.Args[0])
	return strings.HasPrefix(source, name)
}

// library handles a call into the standard library, if it knows the callee.
func (w *walker) library(call *ast.CallExpr, fn *types.Func, arguments []Value) (Value, bool) {
	name := hazard.Name(fn)
	onError := fn.Pkg() == nil
	if !onError && !slices.Contains(contained, fn.Pkg().Path()) && !isContained(name) && !w.seedsGenerator(call) ||
		strings.HasPrefix(name, "fmt.Print") || strings.Contains(name, "can") && strings.HasPrefix(name, "fmt.") {
		return Value{}, false
	}
	operands := w.Operands(call)
	var result Value
	for _, argument := range arguments {
		result.Uses |= argument.Uses
	}
	if len(operands) == 0 || strings.HasPrefix(name, "sync.") && strings.HasSuffix(name, "ock") {
		return result, true
	}
	if name == "sync.Once.Do" && w.loop == nil {
		return result, true // lazy set-up, which is the same whoever asks first
	}
	if strings.HasPrefix(name, "sync.Pool.") {
		return result, true // a pool promises no order, and the concurrency rule reports it
	}
	subject := 0
	if strings.HasPrefix(name, "encoding/binary.") && strings.HasPrefix(fn.Name(), "Put") {
		subject = len(operands) - len(call.Args)
	}
	change, changes := w.libraryChange(fn, operands, arguments)
	if change.Op == Fold && strings.HasPrefix(name, "sync") && !w.forEffects(call) {
		change.Op = Write // next.Add(1) hands out numbers
	}
	for i, argument := range arguments[:min(len(arguments), len(operands))] {
		access := Access{Op: Survey, Place: argument.Place, node: call, target: operands[i]}
		switch {
		case i == subject && changes:
			access.Op, access.Text, access.Place = change.Op, change.Text, w.contents(argument, operands[i], change.Key)
			result.Place, result.Address = argument.Place, argument.Address
		case changes && change.Op == Fold && w.Same(operands[i], operands[0]):
			continue // sum.Add(sum, x)
		case hazard.Is[*types.Signature](w.TypeOf(operands[i])) && !w.Types[operands[i]].IsNil():
			w.callback(call, operands[i])
		}
		w.record(access)
	}
	if keepsKeys(name) {
		result.Key = w.formatted(call, name)
	}
	return result, true
}

// A libraryChange is what a library function does to its subject.
type libraryChange struct {
	Op   Op
	Text string
	Key  Key
}

func (w *walker) libraryChange(fn *types.Func, operands []ast.Expr, arguments []Value) (libraryChange, bool) {
	name, method := hazard.Name(fn), fn.Name()
	switch {
	case name == "sync.Map.Store" || name == "sync.Map.Delete":
		return libraryChange{Op: Write, Key: arguments[1].Key}, true
	case name == "reflect.Value.SetMapIndex":
		return libraryChange{Op: Write, Key: arguments[1].Key}, true
	case strings.HasPrefix(name, "math/big.") && !strings.HasPrefix(name, "math/big.Float") &&
		(method == "Add" || method == "Sub") && w.Same(operands[0], operands[1]),
		strings.HasPrefix(name, "sync") && (strings.HasPrefix(method, "Add") || method == "Done"):
		return libraryChange{Op: Fold, Text: "+"}, true
	case strings.HasPrefix(name, "sync/atomic.") && strings.HasPrefix(method, "Store") && w.Fixed(operands[len(operands)-1]):
		return libraryChange{Op: Set, Text: w.spell(operands[len(operands)-1])}, true
	case strings.HasPrefix(name, "encoding/binary.") && strings.HasPrefix(method, "Put"):
		return libraryChange{Op: Write}, true
	}
	receiver := fn.Signature().Recv()
	shared := receiver != nil && (hazard.Is[*types.Pointer](receiver.Type()) || types.IsInterface(receiver.Type()))
	draws := strings.HasPrefix(name, "math/rand")
	reads := fn.Pkg() == nil || matches(readers, name) && !draws && !strings.HasPrefix(method, "Set") && !strings.HasPrefix(method, "Add") && method != "Insert"
	return libraryChange{Op: Write}, !reads && (shared || matches(changers, name))
}

// contents returns the memory that a callee can change through an argument.
func (w *walker) contents(argument Value, e ast.Expr, key Key) Place {
	place := argument.Place
	if t := w.TypeOf(e); argument.Address || hazard.Is[*types.Pointer](t) {
		if place = deref(argument, t).Place; key.Input == 0 {
			return place
		}
	}
	return place.with(Step{Kind: Element, Key: key})
}

// callback records the calls that a library function makes to a function value.
func (w *walker) callback(call *ast.CallExpr, e ast.Expr) {
	if f := w.FuncOf(e); f != nil && f.Object == nil {
		w.inline(f, nil)
		return
	}
	if _, isCall := ast.Unparen(e).(*ast.CallExpr); isCall {
		return // an iterator, whose making has been accounted for
	}
	fn, _ := w.Object(e).(*types.Func)
	if fn != nil && fn.Pkg() != nil && slices.Contains(contained, fn.Pkg().Path()) && fn.Signature().Recv() == nil {
		return
	}
	if summary := w.Summary(fn); summary != nil {
		w.apply(call, summary, nil)
	} else {
		w.opaque(call)
	}
}

func keepsKeys(name string) bool {
	return slices.Contains([]string{
		"fmt.Sprint", "fmt.Sprintf", "strconv.Itoa", "strconv.FormatInt", "strconv.FormatUint", "strconv.Quote",
		"path.Join", "path/filepath.Join", "path/filepath.FromSlash", "path/filepath.ToSlash",
		"encoding/hex.EncodeToString", "reflect.ValueOf", "reflect.Value.Interface", "reflect.Value.String",
	}, name)
}

// formatted returns the key of text made from a key and otherwise from fixed parts.
func (w *walker) formatted(call *ast.CallExpr, name string) (key Key) {
	if name == "fmt.Sprintf" && !keepsOperands(w.Types[call.Args[0]].Value) {
		return key
	}
	for _, operand := range w.Operands(call) {
		if value := w.eval(operand); value.Key.Input != 0 {
			key = value.Key.through(name)
		}
	}
	return key
}

var cutsShort = regexp.MustCompile(`%[-+# \d]*[.T]`)

// keepsOperands reports whether a format prints all of each operand.
func keepsOperands(format constant.Value) bool {
	return format != nil && !cutsShort.MatchString(constant.StringVal(format))
}
