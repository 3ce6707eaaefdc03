package level

import (
	"slices"

	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// A Partition gives each node a label from 0 to K-1.
type Partition struct {
	Labels []int32
	K      int
}

// Singletons puts each of n nodes in a community of its own.
func Singletons(n int) Partition {
	labels := huge.Make[int32](n)
	for u := range labels {
		labels[u] = int32(u)
	}
	return Partition{labels, n}
}

// Whole puts n nodes in one community.
func Whole(n int) Partition { return Partition{make([]int32, n), 1} }

// Densify renumbers any labels from 0, in place and in the order in which they first appear. Negative ones stay.
func Densify(labels []int32) []int32 {
	// Numbers may be sparse: a long series has used many, and a labels file may hold any.
	type renaming struct{ number, successor int32 }
	successors, recent := map[int32]int32{}, make([]renaming, min(len(labels), 1<<12))
	for u, number := range labels {
		if number < 0 {
			continue
		}
		slot := &recent[uint32(number)%uint32(len(recent))]
		if slot.successor == 0 || slot.number != number {
			if successors[number] == 0 {
				successors[number] = int32(len(successors)) + 1
			}
			*slot = renaming{number, successors[number]}
		}
		labels[u] = slot.successor - 1
	}
	return labels
}

// Clone returns a copy that shares nothing.
func (p Partition) Clone() Partition { return Partition{slices.Clone(p.Labels), p.K} }

// Compact renumbers the labels in place and in order, so that each is used.
func (p *Partition) Compact() {
	numbers := make([]int32, p.K)
	for _, label := range p.Labels {
		numbers[label] = 1
	}
	used := int32(0)
	for label, isUsed := range numbers {
		numbers[label] = used
		used += isUsed
	}
	if int(used) < p.K {
		p.Project(Partition{numbers, int(used)})
	}
}

// Project gives each node the label that its community has in coarse, in place.
func (p *Partition) Project(coarse Partition) {
	for u, label := range p.Labels {
		p.Labels[u] = coarse.Labels[label]
	}
	p.K = coarse.K
}

// Projected is like Project, and leaves p unchanged.
func (p Partition) Projected(team *parallel.Team, coarse Partition) Partition {
	labels := huge.Make[int32](len(p.Labels))
	team.For(len(labels), 1<<15, func(_, lo, hi int) { kernel.Lookup(labels[lo:hi], coarse.Labels, p.Labels[lo:hi]) })
	return Partition{labels, coarse.K}
}

// Intersect returns the partition in which two nodes are together if they are in both p and other.
func (p Partition) Intersect(other Partition) Partition {
	both := Partition{Labels: make([]int32, len(p.Labels))}
	nodes, first := p.Members()
	numbers := make([]int32, other.K) // one more than the last label given to each of other's
	for r := range p.K {
		before := int32(both.K)
		for _, u := range nodes[first[r]:first[r+1]] {
			number := &numbers[other.Labels[u]]
			if *number <= before {
				both.K++
				*number = int32(both.K)
			}
			both.Labels[u] = *number - 1
		}
	}
	return both
}

// Sizes counts the nodes of each community.
func (p Partition) Sizes() []int32 {
	sizes := make([]int32, p.K)
	for _, label := range p.Labels {
		sizes[label]++
	}
	return sizes
}

// Members lists the nodes by community: r's are nodes[start[r]:start[r+1]], ascending.
func (p Partition) Members() (nodes, start []int32) {
	nodes, start = huge.Make[int32](len(p.Labels)), make([]int32, p.K+2)
	for _, label := range p.Labels {
		start[label+2]++
	}
	for r := range p.K {
		start[r+2] += start[r+1]
	}
	for u, label := range p.Labels {
		nodes[start[label+1]] = int32(u)
		start[label+1]++
	}
	return nodes, start[:p.K+1]
}

// Restore gives each community that is empty in p its members in start, and counts those communities.
func (p Partition) Restore(start Partition, restored func(node int)) (count int) {
	sizes := p.Sizes()
	var empty []int32
	for r, size := range sizes {
		if size == 0 {
			empty = append(empty, int32(r))
		}
	}
	if empty == nil {
		return 0
	}
	nodes, first := start.Members()
	for ; count < len(empty); count++ {
		r := empty[count]
		for _, u := range nodes[first[r]:first[r+1]] {
			from := p.Labels[u]
			sizes[from]--
			if sizes[from] == 0 {
				empty = append(empty, from)
			}
			p.Labels[u] = r
			sizes[r]++
			restored(int(u))
		}
	}
	return count
}

// Masses returns each community's volume, and its number of finest nodes.
func (l *Level) Masses(p Partition) (volume, size []float64) {
	volume, size = make([]float64, p.K), make([]float64, p.K)
	for u, label := range p.Labels {
		volume[label] += float64(l.Degree[u])
		size[label] += float64(l.Size(u))
	}
	return volume, size
}
