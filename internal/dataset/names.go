package dataset

import (
	"hash/maphash"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"sync"
)

// Names gives each node its id and display name. It is immutable and safe to share.
type Names struct {
	NameLists

	indexOnce sync.Once
	index     []int32 // a hash table of positions in Texts, plus one

	integersOnce     sync.Once
	signed, unsigned bool
}

// NameLists are what Names consist of. The first nodes have plain numbers as ids, ascending, and the others have text.
type NameLists struct {
	Numbered int     // how many nodes have numbers
	First    int32   // the id of node 0, if the numbers are consecutive
	Numbers  []int32 // nil if they are consecutive
	Texts    Strings
	Labels   Strings // by node, or empty
}

// Strings is a list of strings without a pointer for each.
type Strings struct {
	Bytes []byte
	Ends  []int64
}

// At returns string i, which the caller must not change.
func (s *Strings) At(i int) []byte {
	if i == 0 {
		return s.Bytes[:s.Ends[0]]
	}
	return s.Bytes[s.Ends[i-1]:s.Ends[i]]
}

// Add appends a copy of the text.
func (s *Strings) Add(text []byte) {
	s.Bytes = append(s.Bytes, text...)
	s.Ends = append(s.Ends, int64(len(s.Bytes)))
}

// Size is the memory that the strings fill.
func (s *Strings) Size() int64 { return int64(len(s.Bytes)) + 8*int64(len(s.Ends)) }

var hashSeed = maphash.MakeSeed()

// NumberedNames names n nodes 0 to n-1, at no cost in memory.
func NumberedNames(n int) *Names { return &Names{NameLists: NameLists{Numbered: n}} }

// Len is the number of nodes.
func (n *Names) Len() int { return n.Numbered + len(n.Texts.Ends) }

// ID returns the id that the file's edges use for a node.
func (n *Names) ID(node int32) string { return string(n.AppendID(nil, node)) }

// AppendID appends a node's id to dst.
func (n *Names) AppendID(dst []byte, node int32) []byte {
	switch {
	case int(node) >= n.Numbered:
		return append(dst, n.Texts.At(int(node)-n.Numbered)...)
	case n.Numbers != nil:
		return strconv.AppendInt(dst, int64(n.Numbers[node]), 10)
	}
	return strconv.AppendInt(dst, int64(n.First+node), 10)
}

// HasLabels reports whether the file gave display names.
func (n *Names) HasLabels() bool { return len(n.Labels.Ends) > 0 }

// Label returns a node's display name, or "" if it has none.
func (n *Names) Label(node int32) string {
	if !n.HasLabels() {
		return ""
	}
	return string(n.Labels.At(int(node)))
}

// Lookup finds the node that has an id. The first search for text builds an index.
func (n *Names) Lookup(id string) (node int32, found bool) {
	if number, ok := ParseNumber(id); ok {
		if node, found = n.lookupNumber(number); found {
			return node, true
		}
	}
	return n.lookupText(id)
}

// Find is like Lookup, for the id that a node has among other names.
func (n *Names) Find(other *Names, node int32) (own int32, found bool) {
	if int(node) < other.Numbered {
		number := other.First + node
		if other.Numbers != nil {
			number = other.Numbers[node]
		}
		if own, found = n.lookupNumber(number); found {
			return own, true
		}
	}
	var buffer [64]byte
	return n.Lookup(string(other.AppendID(buffer[:0], node)))
}

func (n *Names) lookupNumber(number int32) (node int32, found bool) {
	at := int(number) - int(n.First)
	found = at >= 0 && at < n.Numbered
	if n.Numbers != nil {
		at, found = slices.BinarySearch(n.Numbers, number)
	}
	return int32(at), found
}

func (n *Names) lookupText(id string) (node int32, found bool) {
	n.indexOnce.Do(n.buildIndex)
	mask := uint64(len(n.index) - 1)
	for slot := maphash.String(hashSeed, id) & mask; n.index[slot] != 0; slot = (slot + 1) & mask {
		if at := int(n.index[slot] - 1); string(n.Texts.At(at)) == id {
			return int32(n.Numbered + at), true
		}
	}
	return 0, false
}

func (n *Names) indexSlots() int { return 1 << bits.Len(uint(len(n.Texts.Ends)*3/2)) }

func (n *Names) buildIndex() {
	n.index = make([]int32, n.indexSlots())
	mask := uint64(len(n.index) - 1)
	for at := range n.Texts.Ends {
		slot := maphash.Bytes(hashSeed, n.Texts.At(at)) & mask
		for n.index[slot] != 0 {
			slot = (slot + 1) & mask
		}
		n.index[slot] = int32(at + 1)
	}
}

// Bytes is the memory that the names hold once their index is built.
func (n *Names) Bytes() int64 {
	const fixedBytes = 192
	return 4*int64(len(n.Numbers)+n.indexSlots()) + n.Texts.Size() + n.Labels.Size() + fixedBytes
}

// ParseNumber reads an id that is the one way to write a number below 2³¹-1: digits, without a leading zero.
func ParseNumber[T string | []byte](id T) (int32, bool) {
	if len(id) == 0 || len(id) > 10 || id[0] == '0' && len(id) > 1 {
		return 0, false
	}
	value := int64(0)
	for i := range len(id) {
		digit := id[i] - '0'
		if digit > 9 {
			return 0, false
		}
		value = value*10 + int64(digit)
	}
	return int32(value), value < math.MaxInt32
}
