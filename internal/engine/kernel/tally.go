package kernel

import "math"

// A Tally sums weights by label, as integers: those are exact however many, and quick to add. It belongs to one worker.
type Tally struct {
	sums  []int64 // by label; zero once taken
	seen  []int32
	found int32
	_     [64]byte // keeps two workers off one cache line
}

// Reserve makes room for the labels below k.
func (t *Tally) Reserve(k int) {
	if len(t.sums) < k {
		t.sums, t.seen = make([]int64, k, k+8), make([]int32, k+16)
	}
}

// Prefetch brings the sums of these labels into the cache.
func (t *Tally) Prefetch(labels []int32) { Prefetch(t.sums, labels) }

// TallyScale returns the scale at which to add rows of this total weight: the power of 2 that brings it near 2⁶⁰,
// as far as float32 allows. It is 1 for a matrix without weights.
func (m *Sparse) TallyScale(total float64) float32 {
	if m.Weights == nil {
		return 1
	}
	exponent := int(math.Float64bits(total)>>52) - 1023
	return math.Float32frombits(uint32(min(60-exponent, 126)+127) << 23)
}

// Add counts row u's entries by the labels of their columns, each with its weight times scale, rounded up.
func (t *Tally) Add(m *Sparse, labels []int32, u int32, scale float32) {
	first, end := *at(m.Start, u), *at(m.Start, u+1)
	sums, seen, found := t.sums, t.seen, t.found
	add := func(v int32, units int64) {
		label := *at(labels, v)
		sum := at(sums, label)
		before := *sum
		*sum = before + units
		// Whether a label is new cannot be predicted, so this avoids a branch.
		*at(seen, found) = label
		found += int32(uint64(before-1) >> 63)
	}
	if m.Weights == nil {
		for _, v := range m.Adj[first:end] {
			add(v, 1)
		}
	} else {
		weights := m.Weights[first:end]
		for j, v := range m.Adj[first:end][:len(weights)] {
			add(v, int64(weights[j]*scale)+1)
		}
	}
	t.found = found
}

// Labels returns those that were counted since its last call. The caller must Take each before the next Add.
func (t *Tally) Labels() []int32 {
	labels := t.seen[:t.found]
	t.found = 0
	return labels
}

// Peek returns a label's sum.
func (t *Tally) Peek(label int32) int64 { return t.sums[label] }

// Take returns a label's sum, and clears it.
func (t *Tally) Take(label int32) int64 {
	sum := at(t.sums, label)
	units := *sum
	*sum = 0
	return units
}
