// Package huge allocates large arrays on huge pages. Random access to a large array
// otherwise spends most of its time on address translation.
package huge

import "unsafe"

const pageBytes = 2 << 20

// A Number is an element without pointers.
type Number interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~float32 | ~float64
}

// Make returns n zeros, in ordinary garbage-collected memory.
func Make[T Number](n int) []T {
	values := make([]T, n)
	if size := n * int(unsafe.Sizeof(T(0))); size >= pageBytes {
		advise(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size))
	}
	return values
}

// Clone is like Make, with a copy of the values.
func Clone[T Number](values []T) []T {
	clone := Make[T](len(values))
	copy(clone, values)
	return clone
}
