package effect

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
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
	containedNames = names(`context.Background context.TODO crypto/tls.Config.Clone encoding/json.Marshal
		encoding/json.MarshalIndent net.JoinHostPort net.ParseIP net.SplitHostPort
		math/rand.NewSource math/rand/v2.NewChaCha8 math/rand/v2.NewPCG math/rand/v2.*.Uint64
		math/rand.Rand.[^R]* math/rand/v2.Rand.*`)

	// These change their first operand. Other functions and methods with a value receiver do not.
	changers = names(`container/heap.* encoding/binary.Write encoding/binary.Read encoding/binary.Encode
		encoding/hex.Encode fmt.Fprint* io.* maps.Copy maps.Insert maps.DeleteFunc reflect.Value.Set* reflect.Copy
		slices.Sort slices.SortFunc slices.SortStableFunc slices.Reverse slices.Delete* slices.Compact* slices.Insert
		sort.Sort sort.Stable sort.Slice sort.SliceStable sort.Ints sort.Strings sort.Float64s sync/atomic.*`)

	// These add to a stream, a hash or a list.
	streams = names(`*.Write *.WriteString *.WriteByte *.WriteRune fmt.Fprint* container/list.List.Push*`)

	// So do these, whose other effects are not known.
	outputs = names(`bufio.Writer.Write* os.File.Write os.File.WriteString net.Conn.Write net/http.ResponseWriter.Write
		encoding/*.Encoder.Encode encoding/csv.Writer.Write archive/*.Writer.Write* compress/*.Writer.Write text/tabwriter.Writer.Write`)

	// These methods with a pointer or interface receiver change nothing.
	readers = names(`go/ast.* go/constant.* go/token.File.* go/token.FileSet.Position* go/token.FileSet.File
		go/types.* reflect.Type.* regexp.* time.Location.* *.String *.Len *.Bytes *.Error *.Cmp *.Sign
		*.Load sync/atomic.Load* *.Int64 *.Uint64 *.BitLen *.Text *.Sum *.Sum32 *.Sum64 *.Replace crypto/tls.Config.Clone`)
)

// isContained reports whether fn, which may be nil, is of one of the contained packages.
func isContained(fn *types.Func) bool {
	return fn != nil && fn.Pkg() != nil && slices.Contains(contained, fn.Pkg().Path())
}

func wrapsSource(name string) bool { return name == "math/rand.New" || name == "math/rand/v2.New" }

// seedsGenerator recognises rand.New(rand.NewPCG(a, b)), which shares its source with nothing.
func (a *Analysis) seedsGenerator(e ast.Expr) bool {
	call, name := a.Call(e)
	if !wrapsSource(name) {
		return false
	}
	_, source := a.Call(call.Args[0])
	return strings.HasPrefix(source, name)
}

// library handles a call into the standard library, if it knows the callee.
func (w *walker) library(call *ast.CallExpr, fn *types.Func, arguments []Value) (Value, bool) {
	name := hazard.Name(fn)
	onError := fn.Pkg() == nil
	if !onError && !isContained(fn) && !containedNames.has(name) && !w.seedsGenerator(call) ||
		strings.HasPrefix(name, "fmt.Print") || strings.Contains(name, "can") && strings.HasPrefix(name, "fmt.") {
		w.output(call, name, arguments)
		return Value{}, false
	}
	operands := w.Operands(call)
	result := Value{Uses: binding(arguments).all()}
	if name == "fmt.Errorf" || strings.HasPrefix(name, "errors.") {
		result.Fails = result.Uses
	}
	if len(operands) == 0 || strings.HasPrefix(name, "sync.") && strings.HasSuffix(name, "ock") {
		return result, true
	}
	if name == "sync.Once.Do" && w.loop == nil {
		w.record(Access{Op: Read, Place: Place{Root: setUpRoot}, node: call})
		w.setUp(call, arguments[0])
		return result, true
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
		change.Op, change.Manner = Write, Otherwise
		if parent, _, _ := w.Parent(call); !isComparison(parent) && !code.IsLocal(w.Var(w.Destination(call))) && w.addsOne(call) {
			change.Manner = Draws // next.Add(1) hands out numbers
			// Where it is not the result, it mostly tells apart requests that run side by side.
			defer w.doubting(!w.inLoop && w.concurrent() && !w.returnsAtOnce(call))()
		}
	}
	switch {
	case !changes:
	case fn.Name() == "Reset" || fn.Name() == "Seed" || fn.Name() == "Truncate":
		change.Manner = Resets
	case strings.HasPrefix(name, "math/rand"):
		change.Manner = Draws
	case name == "container/heap.Push":
		change.Manner = Appends
	case streams.has(name) && w.varies(call):
		change.Manner = Writes
	}
	for i, argument := range arguments[:min(len(arguments), len(operands))] {
		access := Access{Op: Survey, Place: argument.Place, node: call, target: operands[i]}
		switch {
		case i == subject && changes:
			access.Op, access.Text, access.Place = change.Op, change.Text, w.contents(argument, operands[i], change.Key)
			access.Manner, access.Uses, access.list = change.Manner, change.uses(result.Uses), w.Holder(unaddressed(operands[i]))
			w.fill(operands[i], result.Uses)
			result.Place, result.Address = argument.Place, argument.Address
		case changes && change.Op == Fold && w.Same(operands[i], operands[0]):
			continue // sum.Add(sum, x)
		case hazard.Is[*types.Signature](w.TypeOf(operands[i])) && !w.Types[operands[i]].IsNil():
			w.callback(call, operands[i])
		case strings.HasPrefix(name, "math/big.") && hazard.Is[*types.Pointer](w.TypeOf(operands[i])):
			w.record(Access{Op: Read, Place: w.contents(argument, operands[i], Key{}), Uses: argument.Uses, node: call, detail: true})
		}
		w.record(access)
	}
	return result, true
}

// setUp records what once.Do keeps of the call. Otherwise it is the same whoever asks first.
func (w *walker) setUp(call *ast.CallExpr, once Value) {
	var uses Inputs
	for n := range ast.Preorder(call.Args[len(call.Args)-1]) {
		if id, ok := n.(*ast.Ident); ok && w.locals[w.Var(id)].Place.Root != once.Place.Root {
			uses |= w.locals[w.Var(id)].Uses
		}
	}
	if uses != 0 {
		w.record(Access{Op: Set, Place: w.contents(once, w.Operands(call)[0], Key{}), Uses: uses.possible(), Doubt: incredible, node: call})
	}
}

// output adds detail to a call that is otherwise opaque, if it writes to a stream or draws from a shared source.
func (w *walker) output(call *ast.CallExpr, name string, arguments []Value) {
	a := Access{Op: Write, Uses: binding(arguments).all(), Manner: Writes, node: call, detail: true}
	switch {
	case strings.HasPrefix(name, "fmt.Print"):
		a.Place = Place{Root: Root{Kind: Variable, Name: "os.Stdout"}}
		a.Doubt = 3 * conditional // deep down it is likely a diagnostic
		defer w.doubting(w.printsError(call))()
	case wrapsSource(name):
		a.Manner, a.Place = Draws, w.contents(arguments[0], call.Args[0], Key{})
	case outputs.has(name):
		a.target = w.Operands(call)[0]
		a.Place = w.contents(arguments[0], a.target, Key{})
	default:
		return
	}
	if w.varies(call) {
		w.record(a)
	}
}

func (w *walker) addsOne(call *ast.CallExpr) bool {
	operands := w.Operands(call)
	step, _ := w.Number(operands[len(operands)-1])
	return step == 1
}

// varies reports whether a call that writes to a stream may write something else the next time.
func (w *walker) varies(call *ast.CallExpr) bool {
	operands := w.Operands(call)
	return slices.ContainsFunc(operands[min(1, max(0, len(operands)-1)):], func(e ast.Expr) bool { return !w.Fixed(e) })
}

// A libraryChange is what a library function does to its subject.
type libraryChange struct {
	Op     Op
	Text   string
	Manner Manner
	Key    Key
}

func (c libraryChange) uses(operands Inputs) Inputs {
	if c.Manner == Writes || c.Manner == Appends {
		return operands
	}
	return 0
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
		return libraryChange{Op: Fold, Text: "+", Manner: Steps}, true
	case strings.HasPrefix(name, "sync/atomic.") && strings.HasPrefix(method, "Store") && w.Fixed(operands[len(operands)-1]):
		return libraryChange{Op: Set, Text: w.spell(operands[len(operands)-1])}, true
	case strings.HasPrefix(name, "encoding/binary.") && strings.HasPrefix(method, "Put"):
		return libraryChange{Op: Write}, true
	}
	receiver := fn.Signature().Recv()
	shared := receiver != nil && (hazard.Is[*types.Pointer](receiver.Type()) || types.IsInterface(receiver.Type()))
	draws := strings.HasPrefix(name, "math/rand")
	reads := fn.Pkg() == nil || readers.has(name) && !draws && !strings.HasPrefix(method, "Set") && !strings.HasPrefix(method, "Add") && method != "Insert"
	return libraryChange{Op: Write}, !reads && (shared || changers.has(name))
}

// contents returns the memory that a callee can change through an argument.
func (w *walker) contents(argument Value, e ast.Expr, key Key) Place {
	place := argument.Place
	if t := w.TypeOf(e); argument.Address || hazard.Is[*types.Pointer](t) {
		if place = deref(argument, t).Place; key.Input == 0 {
			return place
		}
	}
	if key.Input == 0 && types.IsInterface(w.TypeOf(e)) {
		return place.with(Step{Kind: Element, Whole: true})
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
	if isContained(fn) && fn.Signature().Recv() == nil {
		return
	}
	w.apply(call, w.Summary(fn), nil)
}
