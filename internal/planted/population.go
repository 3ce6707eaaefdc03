package planted

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// Streams keep a model's random numbers apart from those of a method with the same seed.
const (
	populationStream = 0x706c616e74 << 24
	firstEdgeStream  = populationStream + 1
)

// A Population is the nodes of a model, before any edge is drawn. It is in order of descending d.
type Population struct {
	Node      []int32
	Community []int32
	D         []float64 // nil if all nodes have the plan's only level
}

// Populate gives each node its community and its d, as Draw does.
func (p *Plan) Populate(team *parallel.Team) Population {
	rng := rand.New(rand.NewPCG(p.Seed, populationStream))
	all := Population{Node: make([]int32, p.Nodes), Community: make([]int32, 0, p.Nodes)}
	for u := range all.Node {
		all.Node[u] = int32(u)
	}
	community := int32(0)
	for _, group := range p.Groups {
		for range group.Count {
			for range group.Size {
				all.Community = append(all.Community, community)
			}
			community++
		}
	}
	shuffle(team, rng, all.Community)
	if len(p.Levels) == 1 {
		return all
	}
	if p.list == nil {
		shuffle(team, rng, all.Node)
	} else {
		slices.SortFunc(all.Node, func(u, v int32) int { return cmp.Or(cmp.Compare(p.list[v], p.list[u]), cmp.Compare(u, v)) })
	}
	all.D = make([]float64, 0, p.Nodes)
	for _, level := range p.Levels {
		for range level.Count {
			all.D = append(all.D, level.D)
		}
	}
	p.balance(rng, all)
	return all
}

func shuffle(team *parallel.Team, rng *rand.Rand, values []int32) {
	for i := range values {
		if i%(1<<18) == 0 {
			team.Check()
		}
		j := rng.IntN(i + 1)
		values[i], values[j] = values[j], values[i]
	}
}

// balance swaps the communities of a few nodes, until the pairs inside communities have the share of
// d_u·d_v that they have on average. Otherwise where the hubs fell would move the mean degree and the mixing.
func (p *Plan) balance(rng *rand.Rand, all Population) {
	const tolerance, maxTries = 1e-4, 1 << 16
	weight := p.pairWeight()
	mass := make([]float64, p.Communities)
	excess := -weight * p.insideShare
	for i, d := range all.D {
		excess += d * mass[all.Community[i]]
		mass[all.Community[i]] += d
	}
	enough := tolerance * weight * min(p.insideShare, 1-p.insideShare)
	for tries := min(8*p.Nodes, maxTries); tries > 0 && enough > 0 && math.Abs(excess) > enough; tries-- {
		// Ranks are drawn on a logarithmic scale, since the few hubs are what matters.
		i, j := int(math.Pow(float64(p.Nodes), rng.Float64()))-1, rng.IntN(p.Nodes)
		a, b, moved := all.Community[i], all.Community[j], all.D[j]-all.D[i]
		after := excess + moved*((mass[a]-all.D[i])-(mass[b]-all.D[j]))
		if a != b && math.Abs(after) < math.Abs(excess) {
			excess, mass[a], mass[b] = after, mass[a]+moved, mass[b]-moved
			all.Community[i], all.Community[j] = b, a
		}
	}
}

// A member is what drawing needs of a node, in one piece of memory.
type member struct {
	d               float64
	rank, community int32
}

// arrange lines the population up by key, which is below keys, and keeps d descending within each.
// The members of key c then have the places start[c] to start[c+1].
func (p *Plan) arrange(team *parallel.Team, all Population, keys int, key func(community int32) int32) (line []member, start []int32) {
	keyOf, start := make([]int32, p.Communities), make([]int32, keys+2)
	for community := range keyOf {
		keyOf[community] = key(int32(community))
	}
	for _, community := range all.Community {
		start[keyOf[community]+2]++
	}
	for c := range keys {
		start[c+2] += start[c+1]
	}
	line = make([]member, p.Nodes)
	for rank, community := range all.Community {
		if rank%(1<<18) == 0 {
			team.Check()
		}
		next := &start[keyOf[community]+1]
		line[*next] = member{p.d(all, rank), int32(rank), community}
		*next++
	}
	return line, start[:keys+1]
}

func (p *Plan) d(all Population, rank int) float64 {
	if all.D == nil {
		return p.Levels[0].D
	}
	return all.D[rank]
}
