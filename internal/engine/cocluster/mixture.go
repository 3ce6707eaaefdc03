package cocluster

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// A mixture gives each community a distribution of its own over the neighbors, whose labels play no part (Newman and
// Leicht 2007). It serves where the block model is too coarse: a word belongs to several topics, and a film has fans
// in several segments. The members are the left side, or all the nodes of a directed graph.
//
// With nᵥᵣ the weight between neighbor v and community r, an edge to v adds ln(1 + nᵥᵣ/aᵣ) to a member's log
// likelihood in r. The prior count aᵣ goes as r's volume. A member's own edges are left out of both.
type mixture struct {
	*searcher
	*labeling
	first    int       // the first row that is a member's neighbor
	volume   []float64 // of each community's members
	perPrior float64   // aᵣ over the volume
	// Row v's linked communities are listed where its entries lie, from the row first on.
	links  []link
	linked []int32 // how many
}

type link struct {
	label        int32
	weight, bits float32
}

// A mixtureWorker is one worker's space.
type mixtureWorker struct {
	tally  kernel.Tally
	scores []float32
}

// mix moves the members until few do. It changes p's labels in place, and returns the members' log likelihood.
func (s *searcher) mix(p level.Partition) (found *labeling, bits float64) {
	const leastSweeps = 3
	t := s.graph
	m := mixture{searcher: s, labeling: newLabeling(p), volume: make([]float64, p.K)}
	if !t.Directed {
		m.first = t.Left
	}
	m.links, m.linked = make([]link, t.Start[t.Len()]-t.Start[m.first]), make([]int32, t.Len()-m.first)
	workers := make([]mixtureWorker, s.team.Size())
	sweeps := min(max(s.budget()/min(p.K, kernel.MaxWidth), leastSweeps), 2*tuning.RefiningSweeps)
	for sweep := 0; sweep < sweeps && !m.converged; sweep++ {
		m.count(workers)
		// If all moved at once, two members could swap for ever.
		moved := m.move(workers, func(u int) bool { return (u+sweep)%4 != 0 }, false)
		m.converged = sweep > 0 && moved <= s.fewMoves()
	}
	m.count(workers)
	m.move(workers, func(int) bool { return true }, true)
	for _, own := range m.lead[:t.Left] {
		bits += float64(own)
	}
	if !t.Directed {
		m.count(workers)
		m.labelRight()
	}
	return m.labeling, bits
}

func (m *mixture) linksOf(v int) []link {
	return m.links[m.graph.Start[v]-m.graph.Start[m.first]:][:m.linked[v-m.first]]
}

// count sums each neighbor's weight to each community.
func (m *mixture) count(workers []mixtureWorker) {
	t, labels := m.graph, m.Labels
	if t.Directed {
		labels = slices.Concat(labels, labels)
	}
	clear(m.volume)
	for u := range t.Left {
		m.volume[labels[u]] += float64(m.degree(u))
	}
	m.perPrior = tuning.MixturePrior * float64(m.labeling.K) / floats.Sum(m.volume)
	t.EachRange(m.team, func(worker, lo, hi int) {
		tally := &workers[worker].tally
		tally.Reserve(m.labeling.K)
		for v := max(lo, m.first); v < hi; v++ {
			scale := t.TallyScale(float64(t.Degree[v]) + 1e-30)
			tally.Add(&t.Sparse, labels, int32(v), scale)
			seen := tally.Labels()
			m.linked[v-m.first] = int32(len(seen))
			for i, r := range seen {
				weight := float32(tally.Take(r)) / scale
				m.linksOf(v)[i] = link{r, weight, kernel.Log2(1 + weight/m.prior(r, 0))}
			}
		}
	})
}

// degree is member u's, over all its rows.
func (m *mixture) degree(u int) float32 {
	if m.graph.Directed {
		return m.graph.Degree[u] + m.graph.Degree[m.graph.Left+u]
	}
	return m.graph.Degree[u]
}

// prior is aᵣ, with some volume left out. One more edge keeps it positive.
func (m *mixture) prior(r int32, without float32) float32 {
	return float32(m.perPrior * (max(m.volume[r]-float64(without), 0) + 1))
}

// eachEdge passes visit the weight and the far end's links of each of member u's edges.
func (m *mixture) eachEdge(u int, visit func(weight float32, links []link)) {
	t := m.graph
	for row := u; row < t.Len(); row += t.Nodes() {
		for at := t.Start[row]; at < t.Start[row+1]; at++ {
			visit(t.Weight(at), m.linksOf(int(t.Adj[at])))
		}
	}
}

// move gives the chosen members their likeliest communities, and returns the share of all that moved.
// The last sweep also gives each its confidence, and its log likelihood in the place of its lead.
func (m *mixture) move(workers []mixtureWorker, isChosen func(u int) bool, isLast bool) (moved float64) {
	cuts := (&kernel.Sparse{Start: m.mass()[:m.graph.Left+1]}).Cut(1 << 13)
	moves := make([]float64, len(cuts)-1)
	m.team.For(len(moves), 1, func(worker, i, _ int) {
		w := &workers[worker]
		w.scores = slices.Grow(w.scores[:0], m.labeling.K+16)[:m.labeling.K]
		for u := cuts[i]; u < cuts[i+1]; u++ {
			if !isChosen(u) {
				continue
			}
			own := m.Labels[u]
			best, second := m.rank(u, w.scores)
			if isLast {
				m.confidence[u], m.lead[u] = m.sureness(u, best, second), w.scores[best]
			}
			if best != own {
				m.Labels[u] = best
				moves[i]++
			}
		}
	})
	return floats.Sum(moves) / float64(m.graph.Left)
}

// bitsOf is what an edge of this weight adds for a link's community, to a member of own.
func bitsOf(l link, weight float32, own int32, ownPrior float32) float32 {
	if l.label != own {
		return weight * l.bits
	}
	return weight * kernel.Log2(1+max(l.weight-weight, 0)/ownPrior)
}

// rank scores member u in each community, and returns its choice and the best of the others.
func (m *mixture) rank(u int, scores []float32) (best, second int32) {
	own := m.Labels[u]
	ownPrior := m.prior(own, m.degree(u))
	clear(scores)
	m.eachEdge(u, func(weight float32, links []link) {
		for _, l := range links {
			scores[l.label] += bitsOf(l, weight, own, ownPrior)
		}
	})
	best = own
	for r, score := range scores {
		if score > scores[best] {
			best = int32(r)
		}
	}
	if home := m.homeOf(u); home >= 0 && scores[best]-scores[home] < m.inertia {
		best = home
	}
	second = (best + 1) % int32(m.labeling.K)
	for r, score := range scores {
		if int32(r) != best && score > scores[second] {
			second = int32(r)
		}
	}
	return best, second
}

// sureness is the chance that member u's lead would survive a new draw of its edges, by the normal approximation.
// The model's own odds would be far too long, since real edges are not independent.
func (m *mixture) sureness(u int, best, second int32) float32 {
	own := m.Labels[u]
	ownPrior := m.prior(own, m.degree(u))
	var lead, variance float32
	m.eachEdge(u, func(weight float32, links []link) {
		difference := float32(0)
		for _, l := range links {
			switch l.label {
			case best:
				difference += bitsOf(l, weight, own, ownPrior)
			case second:
				difference -= bitsOf(l, weight, own, ownPrior)
			}
		}
		lead += difference
		variance += difference * difference
	})
	if variance == 0 {
		return 1 / float32(m.labeling.K)
	}
	return chanceAbove(lead, variance)
}

// chanceAbove is that of a normal variable with this mean and variance to be positive.
func chanceAbove(mean, variance float32) float32 {
	return float32(math.Erfc(-float64(mean)/math.Sqrt(2*float64(variance))) / 2)
}

// labelRight gives each node of the right side the community in which its weight most exceeds the null model's.
func (m *mixture) labelRight() {
	t, total := m.graph, floats.Sum(m.volume)
	t.EachRange(m.team, func(_, lo, hi int) {
		for v := max(lo, t.Left); v < hi; v++ {
			if len(m.linksOf(v)) == 0 {
				continue
			}
			home := m.homeOf(v)
			label, best, second, atHome := int32(0), float32(-math.MaxFloat32), float32(0), float32(0)
			for _, l := range m.linksOf(v) {
				excess := l.weight - t.Degree[v]*float32(m.volume[l.label]/total)
				if l.label == home {
					atHome = excess
				}
				if excess > best {
					label, best, excess = l.label, excess, best
				}
				second = max(second, excess)
			}
			if home >= 0 && home != label && best-atHome < m.inertia {
				label, best, second = home, atHome, best
			}
			m.Labels[v], m.confidence[v] = label, chanceAbove(best-second, t.Degree[v])
		}
	})
}
