package pipeline

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
)

type overlapModel struct {
	communities, size, degree int
	mixing                    float64
	// shared divides the edges of a node with two communities between them. Otherwise it has a full set in each.
	shared bool
}

// draw gives its first nodes a second community.
func (m overlapModel) draw(t *testing.T, rng *rand.Rand, overlapping int) *dataset.Dataset {
	nodes := m.communities * m.size
	stubs := make([][]int32, m.communities+1) // the last is for edges that ignore communities
	for u := range nodes {
		homes, edges := []int{u % m.communities}, m.degree
		if u < overlapping {
			homes = append(homes, (u+1+rng.IntN(m.communities-1))%m.communities)
		}
		if !m.shared {
			edges *= len(homes)
		}
		for i := range edges {
			home := homes[i%len(homes)]
			if rng.Float64() < m.mixing {
				home = m.communities
			}
			stubs[home] = append(stubs[home], int32(u))
		}
	}
	var ends []int32
	for _, each := range stubs {
		rng.Shuffle(len(each), func(i, j int) { each[i], each[j] = each[j], each[i] })
		ends = append(ends, each[:len(each)/2*2]...)
	}
	g, _, err := graph.Build(t.Context(), graph.Input{Nodes: nodes, Batches: []graph.Batch{{Ends: ends}}})
	if err != nil {
		t.Fatal(err)
	}
	return dataset.Generated(g, nil)
}

func TestOverlapIsFoundWhereItWasPlanted(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, m := range []overlapModel{
		{2, 1000, 20, 0.1, false}, {10, 200, 12, 0.2, false}, {10, 200, 30, 0.4, false},
		{10, 200, 20, 0.2, true}, {60, 40, 16, 0.2, true}, {4, 500, 40, 0.3, true},
	} {
		nodes := m.communities * m.size
		for _, planted := range []int{nodes / 10, 0} {
			outcome, err := Run(t.Context(), Request{Source: Source{Dataset: m.draw(t, rng, planted)}, Options: engine.Options{Overlap: true}})
			if err != nil {
				t.Fatal(err)
			}
			memberships, right := outcome.Clustering.Memberships, 0
			for node := range int32(planted) {
				lo, hi := memberships.Of(node)
				if lo == hi {
					continue
				}
				right++
				sum := 0.0
				for _, share := range memberships.Shares[lo:hi] {
					sum += float64(share)
				}
				if math.Abs(sum-1) > 1e-6 {
					t.Errorf("node %d has the shares %v", node, memberships.Shares[lo:hi])
				}
			}
			found := *outcome.Clustering.Result.Summary.Overlapping
			f1 := 2 * float64(right) / float64(found+planted)
			t.Logf("%+v: planted %d, found %d, F1 %.3f", m, planted, found, f1)
			if planted > 0 && f1 < 0.9 || planted == 0 && found >= nodes/100 {
				t.Errorf("%+v: want an F1 of 0.9, or without overlap under 1%% of the nodes", m)
			}
		}
	}
}
