package knn

import "slices"

// noGroup is the label of an item that belongs nowhere.
const noGroup = -1

// A grouping lists items by label. Group g is items[start[g]:start[g+1]], ascending.
type grouping struct {
	items, start []int32
}

// groupBy sorts the places of labels by counting.
func groupBy(labels []int32, groups int) grouping {
	// Counts start two places late, so that filling leaves each group's start in its own place.
	start := make([]int32, groups+2)
	for _, label := range labels {
		if label != noGroup {
			start[label+2]++
		}
	}
	for g := 2; g < len(start); g++ {
		start[g] += start[g-1]
	}
	items := make([]int32, start[groups+1])
	for item, label := range labels {
		if label != noGroup {
			items[start[label+1]] = int32(item)
			start[label+1]++
		}
	}
	return grouping{items: items, start: start[:groups+1]}
}

func (g grouping) len() int { return len(g.start) - 1 }

func (g grouping) of(label int32) []int32 { return g.items[g.start[label]:g.start[label+1]] }

func (g grouping) sizes() []int {
	sizes := make([]int, g.len())
	for label := range sizes {
		sizes[label] = int(g.start[label+1] - g.start[label])
	}
	return sizes
}

// labelAt is the group of items[place].
func (g grouping) labelAt(place int32) int32 {
	after, _ := slices.BinarySearch(g.start, place+1)
	return int32(after - 1)
}

// A piece is a run of one group's items: the unit of parallel work.
type piece struct {
	label int32
	items []int32
}

// pieces cuts each group into even runs of at most size items.
func (g grouping) pieces(size int) []piece {
	var pieces []piece
	for label := range int32(g.len()) {
		items := g.of(label)
		for left := (len(items) + size - 1) / size; left > 0; left-- {
			length := len(items) / left
			pieces = append(pieces, piece{label, items[:length]})
			items = items[length:]
		}
	}
	return pieces
}

// sequence returns 0, 1, …, n−1.
func sequence(n int) []int32 {
	s := make([]int32, n)
	for i := range s {
		s[i] = int32(i)
	}
	return s
}

// spreadSample takes one item from each of count even runs, at a place that follows no period of the data.
func spreadSample(items []int32, count int) []int32 {
	count = min(count, len(items))
	sample := make([]int32, count)
	for i := range sample {
		lo, hi := i*len(items)/count, (i+1)*len(items)/count
		sample[i] = items[lo+scatter(uint32(i+1), hi-lo)]
	}
	return sample
}

// scatter maps a key to [0, n) by Fibonacci hashing.
func scatter(key uint32, n int) int {
	const golden = 0x9e3779b9 // 2³²/φ
	return int(uint64(key*golden) * uint64(n) >> 32)
}
