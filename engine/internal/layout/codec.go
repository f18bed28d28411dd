package layout

import (
	"reflect"
	"unsafe"
)

// A Codec converts between values of T and their canonical bytes.
type Codec[T any] struct {
	Description
	root *node
}

// Fixed returns the codec of a fixed-size type. An error calls the type name.
func Fixed[T any](name string) (*Codec[T], error) { return newCodec[T](&compiler{root: name}) }

// Variable is [Fixed] for a type that may hold strings and slices.
func Variable[T any](name string) (*Codec[T], error) {
	return newCodec[T](&compiler{root: name, variable: true})
}

func newCodec[T any](c *compiler) (*Codec[T], error) {
	root, err := c.compile(reflect.TypeFor[T](), place{})
	if err != nil {
		return nil, err
	}
	c.Size, c.Align, c.Shape = root.size, root.align, root.shape
	return &Codec[T]{c.Description, root}, nil
}

// Append appends the bytes of values.
func (c *Codec[T]) Append(dst []byte, values []T) []byte {
	return c.root.encode(dst, address(values), len(values))
}

// Check returns the size of the count values that start data, or why they are
// not what Append writes.
func (c *Codec[T]) Check(data []byte, count int) (size int, err error) {
	rest, err := c.root.check(data, uint64(count))
	return len(data) - len(rest), err
}

// Decode sets the authoritative fields of values from data that passed Check.
// Empty slices become nil.
func (c *Codec[T]) Decode(values []T, data []byte) {
	c.root.decode(data, address(values), len(values), false)
}

// Reload is Decode with slices that share memory with those of the last Reload.
// It never writes through the slices that values held, which may be the caller's.
func (c *Codec[T]) Reload(values []T, data []byte) {
	c.root.rewindPools()
	c.root.decode(data, address(values), len(values), true)
}

// view returns the bytes of values without copying, if their memory is canonical.
func (c *Codec[T]) view(values []T) ([]byte, bool) {
	if !c.root.inPlace {
		return nil, false
	}
	return memory(address(values), len(values)*c.Size), true
}

func address[T any](values []T) unsafe.Pointer {
	return unsafe.Pointer(unsafe.SliceData(values))
}

func memory(at unsafe.Pointer, size int) []byte {
	//detlint:allow platform callers copy these bytes only where they are canonical
	return unsafe.Slice((*byte)(at), size)
}

// pointer returns the T at an address that a plan says holds one.
func pointer[T any](at unsafe.Pointer) *T {
	return (*T)(at)
}

func advance(at unsafe.Pointer, size int) unsafe.Pointer {
	return unsafe.Add(at, size)
}
