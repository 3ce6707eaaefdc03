package input

import (
	"encoding/binary"
	"math/bits"
)

// These functions look at eight bytes at once.
const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// LeadingNumber reads up to eight digits from text, which has eight bytes or more. The size is 0 without
// a digit, and also after a leading zero, since 007 and 7 are different ids. The caller checks what follows.
func LeadingNumber(text []byte) (number int32, size int) {
	word := binary.LittleEndian.Uint64(text) ^ '0'*eachByte
	size = bits.TrailingZeros64((word+0x76*eachByte|word)&highBits) >> 3
	if byte(word) == 0 && size > 1 {
		return 0, 0
	}
	word <<= uint(-8*size) & 63
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return int32(word * (10000<<32 + 1) >> 32), size
}

// A StopSet is one byte, and all bytes below a bound, each repeated through a word.
type StopSet struct{ equal, below uint64 }

// Stops makes the set of one byte and all bytes below a bound.
func Stops(equal, below byte) StopSet {
	return StopSet{equal: uint64(equal) * eachByte, below: uint64(below) * eachByte}
}

// First returns the position of the first stop at or after pos, or len(data).
func (s StopSet) First(data []byte, pos int) int {
	for ; pos+8 <= len(data); pos += 8 {
		word := binary.LittleEndian.Uint64(data[pos:])
		other := word ^ s.equal
		if stops := ((other-eachByte)&^other | (word-s.below)&^word) & highBits; stops != 0 {
			return pos + bits.TrailingZeros64(stops)>>3
		}
	}
	for pos < len(data) && data[pos] != byte(s.equal) && data[pos] >= byte(s.below) {
		pos++
	}
	return pos
}
