package molen

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
)

// Hash returns Molen's hash of a JSON value: "sha256:" and the digest of the
// value's binary encoding.
func Hash(value any) (string, error) {
	digest := sha256.New()
	out := bufio.NewWriter(digest)
	if err := writeValue(out, value, 0); err != nil {
		return "", err
	}
	if err := out.Flush(); err != nil {
		return "", err
	}
	return "sha256:" + hex.EncodeToString(digest.Sum(nil)), nil
}

const (
	tagNull = iota
	tagFalse
	tagTrue
	tagNumber
	tagString
	tagArray
	tagObject
)

func writeValue(out *bufio.Writer, value any, depth int) error {
	// Twice a file's limit, because the state wraps what files hold.
	if depth > 2*maxDepth {
		return errTooDeep
	}
	buf := out.AvailableBuffer()
	switch value := value.(type) {
	case nil:
		buf = append(buf, tagNull)
	case bool:
		if value {
			buf = append(buf, tagTrue)
		} else {
			buf = append(buf, tagFalse)
		}
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return fmt.Errorf("%v is not a JSON number", value)
		}
		buf = binary.LittleEndian.AppendUint64(append(buf, tagNumber), math.Float64bits(withoutNegativeZero(value)))
	case string:
		buf = appendText(append(buf, tagString), value)
	case []any:
		return writeArray(out, value, depth)
	case object:
		return writeObject(out, value, depth)
	default:
		return fmt.Errorf("a %T is not a JSON value", value)
	}
	_, err := out.Write(buf)
	return err
}

func writeArray(out *bufio.Writer, items []any, depth int) error {
	if _, err := out.Write(appendCount(append(out.AvailableBuffer(), tagArray), len(items))); err != nil {
		return err
	}
	for _, item := range items {
		if err := writeValue(out, item, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func writeObject(out *bufio.Writer, o object, depth int) error {
	if _, err := out.Write(appendCount(append(out.AvailableBuffer(), tagObject), len(o))); err != nil {
		return err
	}
	for _, key := range sortedKeys(o) {
		if _, err := out.Write(appendText(out.AvailableBuffer(), key)); err != nil {
			return err
		}
		if err := writeValue(out, o[key], depth+1); err != nil {
			return err
		}
	}
	return nil
}

func appendCount(buf []byte, n int) []byte { return binary.LittleEndian.AppendUint32(buf, uint32(n)) }

func appendText(buf []byte, text string) []byte { return append(appendCount(buf, len(text)), text...) }

func withoutNegativeZero(number float64) float64 {
	if number == 0 {
		return 0
	}
	return number
}
