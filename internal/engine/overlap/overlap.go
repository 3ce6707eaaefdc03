// Package overlap finds the nodes that belong to further communities beside their own.
//
// Of a node's edges to its own community and to one other, let x go to the other and y to its own. If the node belongs only
// to its own, each goes to the other with the probability q that its fellow members show. If it belongs to both, that
// probability is drawn from a beta distribution around one half. The node belongs to both if the second is likelier:
//
//	priorOdds · P(this other community) · B(x+a, y+a)/B(a, a)  >  qˣ·(1−q)ʸ
package overlap

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

const (
	// priorOdds stands for one node in ten having a further community.
	priorOdds = 1.0 / 9
	// evenness is the beta distribution's a. It puts nine in ten shares between 0.22 and 0.78.
	evenness = 4
	// leastLift is how many times q a share must be, so that a hub's slight but certain excess is no membership.
	leastLift = 2
	// leastEdges keeps one stray edge from being a membership.
	leastEdges = 2
)

// Memberships list the communities of the nodes that have several. They ascend by node, and then descend by share.
// A node's shares are its weights to them, and add up to 1.
type Memberships struct {
	Nodes, Communities []int32
	Shares             []float32
}

// Bytes is the memory that the memberships hold.
func (m *Memberships) Bytes() int64 { return 12 * int64(len(m.Nodes)) }

// WorkingBytes is the memory that Find needs, its result included, if nodes have up to two communities on average.
func WorkingBytes(nodes int) int64 { return 96 * int64(nodes) }

// Of returns the range of a node's memberships, which is empty if it has at most one.
func (m *Memberships) Of(node int32) (lo, hi int) {
	lo, _ = slices.BinarySearch(m.Nodes, node)
	for hi = lo; hi < len(m.Nodes) && m.Nodes[hi] == node; {
		hi++
	}
	return lo, hi
}

// Count returns how many nodes have several communities.
func (m *Memberships) Count() (count int) {
	for i, node := range m.Nodes {
		if i == 0 || node != m.Nodes[i-1] {
			count++
		}
	}
	return count
}

type membership struct {
	node, community int32
	share           float32
}

// A finder has the communities numbered from 0.
type finder struct {
	g        *graph.Graph
	strength func(weight float64) float64
	labels   []int32 // by row
	numbers  []int32 // as the caller has them
	members  [][]int32
	volume   []float64 // by community, as a share of the graph's
}

// Find takes labels by node, with -1 for none, and the function that turns a weight into its strength.
// Its error is the context's cause.
func Find(ctx context.Context, g *graph.Graph, labels []int32, strength func(weight float64) float64) (*Memberships, error) {
	f := newFinder(g, labels, strength)
	var all []membership
	err := parallel.Run(ctx, func(team *parallel.Team) error {
		workers := make([]worker, team.Size())
		team.For(len(f.members), 1+len(f.members)/1024, func(id, lo, hi int) {
			w := &workers[id]
			if w.finder == nil {
				*w = worker{finder: f, community: newTally(len(f.members)), node: newTally(len(f.members))}
			}
			for c := lo; c < hi; c++ {
				w.search(int32(c))
			}
		})
		for _, w := range workers {
			all = append(all, w.found...)
		}
		return nil
	})
	slices.SortFunc(all, func(a, b membership) int {
		return cmp.Or(cmp.Compare(a.node, b.node), cmp.Compare(b.share, a.share), cmp.Compare(a.community, b.community))
	})
	m := &Memberships{Nodes: make([]int32, len(all)), Communities: make([]int32, len(all)), Shares: make([]float32, len(all))}
	for i, each := range all {
		m.Nodes[i], m.Communities[i], m.Shares[i] = each.node, each.community, each.share
	}
	return m, err
}

func newFinder(g *graph.Graph, labels []int32, strength func(float64) float64) *finder {
	f := &finder{g: g, strength: strength, labels: graph.ByRow(g, labels)}
	dense := map[int32]int32{}
	for row, number := range f.labels {
		if number < 0 {
			continue
		}
		c, known := dense[number]
		if !known {
			c = int32(len(dense))
			dense[number] = c
			f.numbers, f.members, f.volume = append(f.numbers, number), append(f.members, nil), append(f.volume, 0)
		}
		f.labels[row] = c
		f.members[c] = append(f.members[c], int32(row))
		f.volume[c] += float64(len(g.Neighbors(row))) / float64(len(g.Adj))
	}
	return f
}

// A tally adds up edges by the community at their far end.
type tally struct {
	weight         []float64
	edges          []int32
	touched        []int32
	total, squares float64 // of the strengths
}

func newTally(communities int) tally {
	return tally{weight: make([]float64, communities), edges: make([]int32, communities)}
}

func (t *tally) reset() {
	for _, c := range t.touched {
		t.weight[c], t.edges[c] = 0, 0
	}
	t.touched, t.total, t.squares = t.touched[:0], 0, 0
}

func (t *tally) addRow(f *finder, row int32) {
	for at := f.g.Start[row]; at < f.g.Start[row+1]; at++ {
		c, strength := f.labels[f.g.Adj[at]], 1.0
		if c < 0 {
			continue
		}
		if f.g.Weights != nil {
			strength = f.strength(f.g.Weights[at])
		}
		if t.edges[c] == 0 {
			t.touched = append(t.touched, c)
		}
		t.edges[c]++
		t.weight[c] += strength
		t.total += strength
		t.squares += strength * strength
	}
}

type worker struct {
	*finder
	community, node tally
	found           []membership
}

// search tests the members of one community.
func (w *worker) search(own int32) {
	w.community.reset()
	for _, row := range w.members[own] {
		w.community.addRow(w.finder, row)
	}
	var belongs []int32
	for _, row := range w.members[own] {
		w.node.reset()
		w.node.addRow(w.finder, row)
		belongs = append(belongs[:0], own)
		total := w.node.weight[own]
		for _, other := range w.node.touched {
			if other != own && w.node.edges[other] >= leastEdges && w.belongsToBoth(own, other) {
				belongs = append(belongs, other)
				total += w.node.weight[other]
			}
		}
		if len(belongs) == 1 {
			continue
		}
		for _, c := range belongs {
			w.found = append(w.found, membership{w.g.Node[row], w.numbers[c], float32(w.node.weight[c] / total)})
		}
	}
}

var logBetaPrior = mathext.Lbeta(evenness, evenness)

func (w *worker) belongsToBoth(own, other int32) bool {
	node, all := &w.node, &w.community
	// The fellow members' edges, without this node's. One average edge more leaves, spread by volume, so that q is never 0.
	edge := all.squares / all.total
	leaving := max(all.total-all.weight[own]-(node.total-node.weight[own]), 0) + edge
	evenly := leaving * w.volume[other] / (1 - w.volume[own])
	toOther := max(all.weight[other]-node.weight[other], evenly)
	q := toOther / (toOther + max(all.weight[own]-node.weight[own], 0) + edge)

	// Uneven weights count as fewer edges: (Σw)²/Σw², Kish's effective sample size.
	scale := node.total / node.squares
	x, y := scale*node.weight[other], scale*node.weight[own]
	if x <= min(leastLift*q, (1+q)/2)*(x+y) {
		return false
	}
	both := math.Log(priorOdds*toOther/leaving) + mathext.Lbeta(x+evenness, y+evenness) - logBetaPrior
	return both > x*math.Log(q)+y*math.Log1p(-q)
}
