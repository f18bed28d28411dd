package engine

import "math/bits"

// laigeHash is Laige's state hash, followed by the bytes of any resources.
func (w *World) laigeHash(generators bool) uint64 {
	h := newFNV().words(w.tick, uint64(w.Len()))
	for i, s := range w.slots[w.untouched:] {
		switch slot := w.untouched + uint32(i); {
		case s.generation == 0:
		case slot < 1<<16 && s.generation < 1<<8:
			h = h.shortHandle(uint16(slot), uint8(s.generation))
		default:
			h = h.word(uint64(slot)).word(uint64(s.generation))
		}
	}
	for _, a := range w.sortedArchetypes() {
		if a.index != bare && a.len() > 0 {
			h = w.laigeArchetype(h, a)
		}
	}
	for i := 0; generators && i < len(w.hashed); i++ {
		h = h.word(uint64(i + 1))
		if w.config.Nondeterministic {
			h = h.word(0)
		} else {
			h = h.word(1).words(w.generators[i].State())
		}
	}
	for _, r := range w.resources {
		w.scratch = r.appendImage(w.scratch[:0])
		h = h.bytes(w.scratch)
	}
	return h.sum()
}

func (w *World) laigeArchetype(h fnv, a *archetype) fnv {
	w.merge(a)
	var buffer [maxComponentsPerEntity]int
	sizes := buffer[:len(a.ids)]
	h = h.word(uint64(len(a.ids)))
	for i, id := range a.ids {
		h = h.word(uint64(id) + 1)
		sizes[i] = w.components[id].description().Size
	}
	h = h.word(uint64(a.len()))

	// Laige hashes row by row, so encode a block of each column and interleave them.
	const blockRows = 256
	for from := 0; from < a.len(); from += blockRows {
		rows := min(blockRows, a.len()-from)
		w.scratch = w.scratch[:0]
		for _, c := range a.columns {
			w.scratch = c.appendImages(w.scratch, from, from+rows)
		}
		for row := range rows {
			block := w.scratch
			for _, size := range sizes {
				h = h.bytes(block[row*size:][:size])
				block = block[rows*size:]
			}
		}
	}
	return h
}

// fnv is the state of FNV-1a 64 before the multiplication that ends each byte.
// A zero byte is only a multiplication, so with that one owed, a word's leading
// zeros and its first other byte cost one multiplication together.
type fnv uint64

const (
	fnvPrime = 0x100000001b3
	fnvBasis = 0xcbf29ce484222325
	// fnvInverse times fnvPrime is 1, modulo 2^64.
	fnvInverse = 0xce965057aff6957b

	fnvPrime7 = fnvPrime * fnvPrime * fnvPrime * fnvPrime * fnvPrime * fnvPrime * fnvPrime % (1 << 64)
	fnvPrime8 = fnvPrime7 * fnvPrime % (1 << 64)
)

// fnvPowers holds fnvPrime to the powers 1 to 8.
var fnvPowers = func() (powers [8]fnv) {
	power := fnv(1)
	for i := range powers {
		power *= fnvPrime
		powers[i] = power
	}
	return powers
}()

func newFNV() fnv { return fnvBasis * fnvInverse % (1 << 64) }

func (h fnv) sum() uint64 { return uint64(h * fnvPrime) }

func (h fnv) bytes(data []byte) fnv {
	// Unrolled, so that the multiplications set the pace and not the loop.
	for ; len(data) >= 4; data = data[4:] {
		h = (((h*fnvPrime^fnv(data[0]))*fnvPrime^fnv(data[1]))*fnvPrime^fnv(data[2]))*fnvPrime ^ fnv(data[3])
	}
	for _, b := range data {
		h = h*fnvPrime ^ fnv(b)
	}
	return h
}

// word feeds v as 8 big-endian bytes.
func (h fnv) word(v uint64) fnv {
	zeros := bits.LeadingZeros64(v|1) / 8
	shift := 56 - 8*zeros
	h = h*fnvPowers[zeros] ^ fnv(v>>shift)
	for shift -= 8; shift >= 0; shift -= 8 {
		h = h*fnvPrime ^ fnv(byte(v>>shift))
	}
	return h
}

func (h fnv) words(values ...uint64) fnv {
	for _, v := range values {
		h = h.word(v)
	}
	return h
}

// shortHandle feeds two words, with no branch on their length, and is small enough to be inlined.
func (h fnv) shortHandle(slot uint16, generation uint8) fnv {
	h = (h*fnvPrime7^fnv(slot>>8))*fnvPrime ^ fnv(byte(slot))
	return h*fnvPrime8 ^ fnv(generation)
}
