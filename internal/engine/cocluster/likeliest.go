package cocluster

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/eigencut/eigencut/internal/engine/eigen"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// tileRows is how many nodes are scored at a time.
const tileRows = 128

// terms are the parts of a node's log likelihood in each group, in bits.
type terms struct {
	// perEdge holds the groups by blocks of columns. Row i is what an edge to a row with the label i adds.
	perEdge      []kernel.Block
	prior        []float32
	perDirection [2][]float32
}

func (f *flows) terms() terms {
	k, width := f.k, kernel.WidthFor(f.k)
	t := terms{prior: make([]float32, k), perDirection: [2][]float32{make([]float32, k), make([]float32, k)}}
	for range parallel.Chunks(k, width) {
		t.perEdge = append(t.perEdge, kernel.NewBlock(max(2*k+1, tileRows), width))
	}
	// Where the edges say less than the labels cost, the sizes' full weight would gather every node in the largest group.
	sizePrior, total, added := min(1, f.yield()/2), floats.Sum(f.volume[0])+1, tuning.RatePrior*float64(k)
	for r := range k {
		t.prior[r] = float32(sizePrior * math.Log2(f.size[r]+1))
		for side, arcs := range f.directions {
			t.perDirection[side][r] = float32(math.Log2((arcs[r] + tuning.RatePrior) / (f.directions[0][r] + f.directions[1][r] + 1)))
		}
		// lift is how many times its usual share of r's edges leads to a group.
		lift := func(weight, own, other float64) float32 {
			return float32(f.evidence * math.Log2((weight*total/(other+1e-9)+added)/(own+added)))
		}
		for other := range k {
			block := t.perEdge[r/width]
			block.Row(k + other)[r%width] = lift(f.weight[r*k+other], f.volume[0][r], f.volume[1][other])
			block.Row(other)[r%width] = lift(f.weight[other*k+r], f.volume[1][r], f.volume[0][other])
		}
	}
	return t
}

// A labeling is a partition, and how sure each node is of its label.
type labeling struct {
	level.Partition
	confidence []float32
	lead       []float32 // in bits, over the next label
	converged  bool
	// unsupported counts the groups that the model emptied, and that have their starting members instead.
	unsupported int
}

func newLabeling(p level.Partition) *labeling {
	return &labeling{Partition: p, confidence: make([]float32, len(p.Labels)), lead: make([]float32, len(p.Labels))}
}

// A scorer is one worker's space for a tile of nodes.
type scorer struct {
	scores  []kernel.Block
	start   [tileRows + 1]int64
	labels  []int32 // of the rows' neighbors
	weights []float32
	own     []float32
}

func isSettled(lead float32) bool { return lead > tuning.SettledLead }

// ones leaves the rows of a product unscaled.
var ones = eigen.Ones(tileRows)

// add adds the terms of the rows lo to hi to their scores, after multiplying those by keep.
// It skips the rows whose nodes are settled, by the leads that lie beside them.
func (c *scorer) add(l *level.Level, labels []int32, t *terms, lo, hi int, lead []float32, keep float32) {
	first, end := l.Start[lo], l.Start[hi]
	if room := int(end-first) + kernel.Slack; len(c.labels) < room {
		c.labels, c.weights = make([]int32, 2*room), make([]float32, 2*room)
	}
	kept := int64(0)
	for u := lo; u < hi; u++ {
		if !isSettled(lead[u-lo]) {
			if l.Weights != nil {
				copy(c.weights[kept:], l.Weights[l.Start[u]:l.Start[u+1]])
			}
			kept += int64(copy(c.labels[kept:], l.Neighbors(u)))
		}
		c.start[u-lo+1] = kept
	}
	kernel.Lookup(c.labels[:kept], labels, c.labels[:kept])
	matrix := kernel.Sparse{Start: c.start[:hi-lo+1], Adj: c.labels}
	if l.Weights != nil {
		matrix.Weights = c.weights
	}
	product := kernel.Product{Matrix: &matrix, Scale: ones, Degree: ones, A: 1, C: keep}
	for i, block := range t.perEdge {
		if i == len(c.scores) {
			c.scores = append(c.scores, kernel.NewBlock(tileRows, block.Width))
		}
		product.Dst, product.Src = c.scores[i], block
		product.Rows(0, hi-lo)
	}
}

// sweep gives each node that is in doubt its likeliest group under f, given the others' labels, and returns the share that moved.
// Rows are l's rowLabels, and stay so.
func (s *searcher) sweep(l *labeling, rows []int32, f *flows) (moved float64) {
	graph, t := s.graph, f.terms()
	schedule := kernel.NewSchedule(&kernel.Sparse{Start: s.mass()}, kernel.UsualBatches)
	scorers, next := make([]scorer, s.team.Size()), make([]int32, schedule.Longest)
	schedule.Sweep(s.team, func(worker int, span kernel.Span) {
		c := &scorers[worker]
		for lo := span.Lo; lo < span.Hi; lo += tileRows {
			hi := min(lo+tileRows, span.Hi)
			c.add(graph.Level, rows, &t, lo, hi, l.lead[lo:], 0)
			if graph.Directed {
				c.add(graph.Level, rows, &t, graph.Left+lo, graph.Left+hi, l.lead[lo:], 1)
			}
			for u := lo; u < hi; u++ {
				next[u-span.First] = l.Labels[u]
				if isSettled(l.lead[u]) {
					continue
				}
				c.own = c.own[:0]
				for _, block := range c.scores {
					c.own = append(c.own, block.Row(u-lo)...)
				}
				next[u-span.First] = s.choose(l, &t, u, c.own[:l.K])
			}
		}
	}, func(span kernel.Span) {
		for u := span.Lo; u < span.Hi; u++ {
			if label := next[u-span.First]; label != l.Labels[u] {
				l.Labels[u] = label
				moved++
				if u < graph.Left {
					rows[u] = label
				}
				if row := u + graph.Len() - graph.Nodes(); row >= graph.Left {
					rows[row] = int32(l.K) + label
				}
			}
		}
	})
	return moved / float64(len(l.Labels))
}

// choose completes node u's scores, records how sure it is, and returns its label.
func (s *searcher) choose(l *labeling, t *terms, u int, scores []float32) int32 {
	const negligible = -24 // bits behind the best
	sent, received := s.directions(u)
	label, best, second := 0, float32(-math.MaxFloat32), float32(-math.MaxFloat32)
	for r, score := range scores {
		score += t.prior[r] + sent*t.perDirection[0][r] + received*t.perDirection[1][r]
		scores[r] = score
		if score > second {
			second = score
			if score > best {
				label, best, second = r, score, best
			}
		}
	}
	if home := s.homeOf(u); home >= 0 && best-scores[home] < s.inertia {
		label = int(home)
	}
	l.confidence[u], l.lead[u] = 1, scores[label]-second
	// A node that is in doubt about its first label will be visited again.
	if !isSettled(l.lead[u]) && l.Labels[u] >= 0 {
		total := float32(0)
		for _, score := range scores {
			total += kernel.Exp2(max(score-best, negligible))
		}
		l.confidence[u] = min(1, kernel.Exp2(max(scores[label]-best, negligible))/total)
	}
	return int32(label)
}

// settle sweeps under rates learned from the labels, until few nodes move. It changes l, and returns it.
func (s *searcher) settle(l *labeling, sweeps int) *labeling {
	rows := s.rowLabels(l.Partition)
	l.converged = false
	for range sweeps {
		// Long odds are seldom overturned, but a small graph can afford to look.
		if s.budget() >= tuning.StartPasses {
			clear(l.lead)
		}
		if moved := s.sweep(l, rows.Labels, s.estimate(l.Partition, rows)); moved <= s.fewMoves() {
			l.converged = true
			break
		}
	}
	return l
}
