package objective_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

const nodes, blocks = 1200, 6

// drawn returns a block model's graph and its contraction, where two blocks have edges with the chance rate.
func drawn(t *testing.T, rate func(r, s int) float64) (edges [][]bool, groups *level.Level) {
	rng, matrix, p := rand.New(rand.NewPCG(1, 1)), kernel.Sparse{Start: []int64{0}}, level.Partition{K: blocks}
	for u := range nodes {
		edges = append(edges, make([]bool, nodes))
		for v := range u {
			edges[u][v] = rng.Float64() < rate(u%blocks, v%blocks)
			edges[v][u] = edges[u][v]
		}
	}
	for u, row := range edges {
		for v, isEdge := range row {
			if isEdge {
				matrix.Adj = append(matrix.Adj, int32(v))
			}
		}
		matrix.Start, p.Labels = append(matrix.Start, int64(len(matrix.Adj))), append(p.Labels, int32(u%blocks))
	}
	if err := parallel.Run(t.Context(), func(team *parallel.Team) error {
		groups = level.New(team, matrix).Contract(team, p)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return edges, groups
}

func planted(r, s int) float64 {
	if r == s {
		return 0.04 + 0.005*float64(r)
	}
	return 0.008
}

func TestObjectivesAreTheirSumsOverPairs(t *testing.T) {
	edges, groups := drawn(t, planted)
	degree, volume := make([]float64, nodes), groups.Totals.Volume
	each := func(visit func(u, v, class int, weight float64)) {
		for u, row := range edges {
			for v, isEdge := range row {
				class, weight := blocks, 0.0 // between any two
				if u%blocks == v%blocks {
					class = u % blocks
				}
				if isEdge {
					weight = 1
				}
				visit(u, v, class, weight)
			}
		}
	}
	each(func(u, _, _ int, weight float64) { degree[u] += weight })
	var weights, pairs [blocks + 1]float64
	each(func(u, v, class int, weight float64) {
		weights[class] += weight
		pairs[class] += degree[u] * degree[v]
	})
	var likelihood, modularity, potts float64
	each(func(u, v, class int, weight float64) {
		mean, null := degree[u]*degree[v]*weights[class]/pairs[class], degree[u]*degree[v]/volume
		likelihood += (weight*math.Log(mean/null) - mean + null) / 2
		if class < blocks {
			modularity += (weight - 0.7*null) / volume
			potts += (weight - 0.01) / volume
		}
	})
	for name, pair := range map[string][2]float64{
		"log likelihood": {objective.LogLikelihood(groups), likelihood},
		"modularity":     {objective.Modularity(0.7, volume).Quality(groups), modularity},
		"CPM":            {objective.CPM(0.01).Quality(groups), potts},
	} {
		if !(math.Abs(pair[0]-pair[1]) < 1e-3*pair[1]) {
			t.Errorf("the %s is %g, want %g", name, pair[0], pair[1])
		}
	}
}

func TestHeterogeneityIsTheRelativeVarianceOfTheRatesBetween(t *testing.T) {
	if _, groups := drawn(t, func(r, s int) float64 { return planted(r/blocks, min(1, (r-s)*(r-s))) }); !objective.IsFlat(groups) {
		t.Errorf("equal rates have the heterogeneity %g", objective.Heterogeneity(groups))
	}
	// Each block has a partner at four times the rate: the mean is 8/5, and the mean square 20/5.
	_, groups := drawn(t, func(r, s int) float64 {
		if r != s && r/2 == s/2 {
			return 4 * planted(0, 1)
		}
		return planted(0, min(1, (r-s)*(r-s)))
	})
	if got, want := objective.Heterogeneity(groups), 4/(1.6*1.6)-1; math.Abs(got-want) > 0.08 || !objective.HasExcessEdges(groups) {
		t.Errorf("the heterogeneity is %g, want %g", got, want)
	}
}
