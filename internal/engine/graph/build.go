package graph

import (
	"context"
	"errors"
	"math"

	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// A Batch is a run of input rows. Row i joins the nodes Ends[2i] and Ends[2i+1].
// Batches are the unit of parallel work, and should hold some thousands to a million rows.
type Batch struct {
	Ends    []int32
	Weights []float64 // one a row, finite and not negative; nil gives each row the weight 1
}

// Input is what Build makes a graph of.
type Input struct {
	Nodes   int
	Batches []Batch
	// Weighted makes repeated rows add up. Otherwise they count once, and no batch has weights.
	Weighted bool
}

func (b *Batch) weight(row int) float64 {
	if b.Weights == nil {
		return 1
	}
	return b.Weights[row]
}

func (in *Input) rows() (rows int64) {
	for _, batch := range in.Batches {
		rows += int64(len(batch.Ends) / 2)
	}
	return rows
}

// A Tally says what became of the input's rows.
type Tally struct {
	SelfLoops   int64
	ZeroWeights int64
	MergedRows  int64
	TotalWeight float64
}

// ErrWeightOverflow reports weights that are finite one by one, but not in sum.
var ErrWeightOverflow = errors.New("the weights add up to more than a number can hold: divide them all by one factor")

// BuildBytes is the memory that Build needs at its peak, beside its input, for a graph of this
// shape. Edges counts the input's rows.
func (s Shape) BuildBytes() int64 {
	const countBytes = 16 // a node
	// Merging repeated rows, or bringing components together, makes a second copy.
	copies := 1 + min(1, s.Edges)
	return copies*s.Bytes() + countBytes*int64(s.Nodes)
}

// Build drops self-loops and zero weights, and merges repeated and reversed rows. It consumes the
// batches. The graph depends on the order of the rows, but not on how they are cut into batches.
func Build(ctx context.Context, in Input) (g *Graph, tally Tally, err error) {
	err = parallel.Run(ctx, func(team *parallel.Team) error {
		mentions := countMentions(team, in, &tally)
		node := descending(mentions)
		rows := in.rows()
		if rows <= mostDirectRows && in.Nodes <= mostDirectNodes {
			g = buildDirect(in, node, mentions)
		} else {
			buckets := newBuckets(node, mentions, 2*rows, in.Weighted)
			buckets.fill(team, in.Batches)
			clear(in.Batches)
			g = buckets.sort(team)
		}
		g.Node, tally.MergedRows = node, rows-g.Shape().Edges
		tally.TotalWeight = g.totalWeight()
		if math.IsInf(4*tally.TotalWeight, 0) {
			return ErrWeightOverflow
		}
		g = groupComponents(team, g)
		return nil
	})
	return g, tally, err
}

// countMentions counts the rows that name each node, after removing those that are no edge.
func countMentions(team *parallel.Team, in Input, tally *Tally) []uint32 {
	// Each lane has counts of its own. More than a few would cost more memory than they save time.
	lanes := min(team.Size(), 4, len(in.Batches), 1+int(in.rows()/mostDirectRows))
	counts := make([][]uint32, max(lanes, 1))
	tallies := make([]Tally, lanes)
	for lane := range counts {
		counts[lane] = huge.Make[uint32](in.Nodes)
	}
	const round = 8 // batches a lane between checks for cancellation
	for first := 0; first < len(in.Batches); first += round * lanes {
		team.For(lanes, 1, func(_, lane, _ int) {
			for i := first + lane; i < min(first+round*lanes, len(in.Batches)); i += lanes {
				in.Batches[i].dropNonEdges(&tallies[lane])
				count := counts[lane]
				for _, node := range in.Batches[i].Ends {
					count[node]++
				}
			}
		})
	}
	for lane, each := range tallies {
		tally.SelfLoops += each.SelfLoops
		tally.ZeroWeights += each.ZeroWeights
		if lane > 0 {
			for node, count := range counts[lane] {
				counts[0][node] += count
			}
		}
	}
	return counts[0]
}

func (b *Batch) dropNonEdges(tally *Tally) {
	ends, weights := b.Ends, b.Weights
	kept := 0
	for rest := ends; weights == nil && len(rest) >= 2 && rest[0] != rest[1]; rest = rest[2:] {
		kept++
	}
	for i := kept; i < len(ends)/2; i++ {
		u, v := ends[2*i], ends[2*i+1]
		switch {
		case u == v:
			tally.SelfLoops++
		case weights != nil && weights[i] == 0:
			tally.ZeroWeights++
		default:
			ends[2*kept], ends[2*kept+1] = u, v
			if weights != nil {
				weights[kept] = weights[i]
			}
			kept++
		}
	}
	b.Ends = ends[:2*kept]
}

// descending lists the indices of counts, largest count first. Equal ones keep their order, and so
// whatever locality the input has.
func descending(counts []uint32) []int32 {
	// Counts beyond the number of nodes come from repeated rows, and need no order among themselves.
	most := uint32(0)
	for _, count := range counts {
		most = max(most, count)
	}
	most = min(most, uint32(len(counts)))
	next := make([]int32, most+2)
	for _, count := range counts {
		next[most-min(count, most)+1]++
	}
	for i := range most {
		next[i+1] += next[i]
	}
	order := make([]int32, len(counts))
	for i, count := range counts {
		slot := most - min(count, most)
		order[next[slot]] = int32(i)
		next[slot]++
	}
	return order
}

func (g *Graph) totalWeight() float64 {
	if g.Weights == nil {
		return float64(len(g.Adj) / 2)
	}
	total := 0.0
	for u := range g.Len() {
		total += g.Strength(u) / 2
	}
	return total
}
