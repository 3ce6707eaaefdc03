package engine

import (
	"math"

	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// centralNodes is how many a community lists.
const centralNodes = 5

// A census is what the rows of one community add up to.
type census struct {
	ranking
	firstNode              int32
	inner, cut, confidence float64     // inner is twice the weight inside
	sides                  *[2]ranking // nil unless the graph has two
}

// A ranking counts some rows, and lists the most central.
type ranking struct {
	size int32
	// central descends. The rows with the most weight inside come first, and of equal ones the earliest.
	central [centralNodes]member
}

type member struct {
	node  int32
	inner float64
}

func (r *run) takeCensus(found *labeling) []census {
	if len(found.volume) > math.MaxInt8 {
		return takeCensus(r, found, found.labels)
	}
	// Every edge looks a label up, and bytes stay in cache.
	narrow := huge.Make[int8](len(found.labels))
	for u, label := range found.labels {
		narrow[u] = int8(label)
	}
	return takeCensus(r, found, narrow)
}

func takeCensus[L int8 | int32](r *run, found *labeling, labels []L) []census {
	g, k := r.g, len(found.volume)
	// Each range of rows has a census of its own, and is long enough for that to be small beside it.
	grain := max(4096, 16*k)
	parts := make([][]census, parallel.Chunks(g.Len(), grain))
	r.team.For(g.Len(), grain, func(_, lo, hi int) {
		part := make([]census, k)
		for u := lo; u < hi; u++ {
			if labels[u] < 0 {
				continue
			}
			c, confidence := &part[labels[u]], 0.0
			if found.confidence != nil {
				confidence = float64(found.confidence[u])
			}
			inner, cut := innerAndCut(g, labels, u)
			c.add(g.Node[u], inner, cut, confidence)
			c.rank(member{g.Node[u], inner})
			if r.opts.Sides != nil {
				c.side(r.opts.Sides.Right[g.Node[u]]).rank(member{g.Node[u], inner})
			}
		}
		parts[lo/grain] = part
	})
	all := parts[0]
	for _, part := range parts[1:] {
		for label := range part {
			if c, other := &all[label], &part[label]; other.size > 0 {
				c.add(other.firstNode, other.inner, other.cut, other.confidence)
				c.join(&other.ranking)
				if other.sides != nil {
					c.side(false).join(other.side(false))
					c.side(true).join(other.side(true))
				}
			}
		}
	}
	return all
}

func (c *census) add(firstNode int32, inner, cut, confidence float64) {
	if c.size == 0 || firstNode < c.firstNode {
		c.firstNode = firstNode
	}
	c.inner, c.cut, c.confidence = c.inner+inner, c.cut+cut, c.confidence+confidence
}

func (c *census) side(isRight bool) *ranking {
	if c.sides == nil {
		c.sides = new([2]ranking)
	}
	if isRight {
		return &c.sides[1]
	}
	return &c.sides[0]
}

// join takes in the ranking of later rows.
func (c *ranking) join(other *ranking) {
	listed := min(other.size, centralNodes)
	for _, m := range other.central[:listed] {
		c.rank(m)
	}
	c.size += other.size - listed
}

func (c *ranking) centralNodes() []int32 {
	nodes := make([]int32, min(c.size, centralNodes))
	for i := range nodes {
		nodes[i] = c.central[i].node
	}
	return nodes
}

// rank counts m, and lists it if it is among the most central.
func (c *ranking) rank(m member) {
	at := min(c.size, centralNodes)
	c.size++
	for ; at > 0 && m.inner > c.central[at-1].inner; at-- {
		if at < centralNodes {
			c.central[at] = c.central[at-1]
		}
	}
	if at < centralNodes {
		c.central[at] = m
	}
}

// innerAndCut divides row u's weight between its own community and the others.
func innerAndCut[L int8 | int32](g *graph.Graph, labels []L, u int) (inner, cut float64) {
	own, neighbors := labels[u], g.Neighbors(u)
	if g.Weights == nil {
		same := kernel.CountLabel(labels, neighbors, own)
		return float64(same), float64(len(neighbors) - same)
	}
	weights := g.Weights[g.Start[u]:]
	for j, v := range neighbors {
		same := 0
		if labels[v] == own {
			same = 1
		}
		inner, cut = inner+float64(same)*weights[j], cut+float64(1-same)*weights[j]
	}
	return inner, cut
}

func (c *census) community(number int32, graphVolume float64, hasConfidence bool) Community {
	out := Community{
		Number: number, Size: int(c.size), Volume: c.inner + c.cut, InnerWeight: c.inner / 2, CutWeight: c.cut,
		Central: c.centralNodes(),
	}
	if c.cut > 0 {
		out.Conductance = c.cut / max(min(out.Volume, graphVolume-out.Volume), c.cut)
	}
	if hasConfidence {
		out.MeanConfidence = new(c.confidence / float64(c.size))
	}
	if c.sides != nil {
		out.Left = &Side{Size: int(c.sides[0].size), Central: c.sides[0].centralNodes()}
		out.Right = &Side{Size: int(c.sides[1].size), Central: c.sides[1].centralNodes()}
	}
	return out
}
