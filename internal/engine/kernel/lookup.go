package kernel

import "unsafe"

// The loops here do nothing but look values up, so the processor overlaps their cache misses.
// A loop that also branches on what it reads would wait for each miss in turn.

// at is values[i] without a bounds check, for the indices that a Sparse and its labels vouch for.
func at[T int8 | int32 | int64 | uint64 | float32](values []T, i int32) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(values)), uintptr(uint32(i))*unsafe.Sizeof(values[0])))
}

// CountLabel counts the nodes that have a label.
func CountLabel[L int8 | int32](labels []L, nodes []int32, label L) (count int) {
	for _, v := range nodes {
		if *at(labels, v) == label {
			count++
		}
	}
	return count
}

// WeighLabel sums the weights, which lie beside the nodes, of those nodes that have a label.
func WeighLabel(labels, nodes []int32, weights []float32, label int32) float32 {
	var sum, next float32
	for j, v := range nodes[:len(weights)] {
		same := int32((uint32(*at(labels, v)^label) - 1) >> 31)
		// Two sums in turn halve the wait for each addition.
		sum, next = next+float32(same)*weights[j], sum
	}
	return sum + next
}

// Lookup sets dst[j] to values[indices[j]].
func Lookup(dst, values, indices []int32) {
	for j := range dst[:len(indices)] {
		dst[j] = *at(values, indices[j])
	}
}

// Prefetch brings values[i] into the cache for each index.
//
//go:noinline
func Prefetch[T int32 | int64 | float32](values []T, indices []int32) (sum T) {
	for _, i := range indices {
		sum += *at(values, i)
	}
	return sum
}

// PrefetchRows brings the first entries of these rows into the cache.
//
//go:noinline
func (m *Sparse) PrefetchRows(rows []int32) (sum int32) {
	last := int64(m.Entries() - 1)
	for _, u := range rows {
		first := min(*at(m.Start, u), last)
		sum += m.Adj[first]
		if m.Weights != nil {
			sum += int32(m.Weights[first])
		}
	}
	return sum
}

// CacheRows is about the most rows whose labels and sums stay in a core's own cache, where prefetching only costs.
const CacheRows = 1 << 16

// TagUnit is the 1 of a value that shares 64 bits with a label: the label is the high half.
const TagUnit = 1 << 16

// SumTagged sums the weights of row u times the values of those columns that have the row's label.
func (m *Sparse) SumTagged(tagged []uint64, u int) float32 {
	first, end, label := m.Start[u], m.Start[u+1], tagged[u]>>32<<32
	value := func(v int32) uint64 {
		x := *at(tagged, v) ^ label
		return x & uint64(int64(x>>32-1)>>63)
	}
	if m.Weights == nil {
		sum := uint64(0)
		for _, v := range m.Adj[first:end] {
			sum += value(v)
		}
		return float32(int64(sum)) / TagUnit
	}
	sum := float32(0)
	for j, v := range m.Adj[first:end] {
		sum += m.Weights[first+int64(j)] * float32(int32(value(v)))
	}
	return sum / TagUnit
}
