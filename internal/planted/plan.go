package planted

import (
	"cmp"
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/graph"
)

// A Plan is a checked model with all its parameters worked out. It is immutable.
type Plan struct {
	Summary
	// Groups holds the communities in order, with runs of one size together.
	Groups []Group
	// Levels holds the values of d, descending.
	Levels []Level

	list        []float64 // d by node, if the model gave it so
	insideShare float64   // of all pairs of nodes
}

// A Summary is what a job or a graph shows of the model that it was drawn from.
type Summary struct {
	Nodes         int     `json:"nodes"`
	Communities   int     `json:"communities"`
	P             float64 `json:"p"`
	Q             float64 `json:"q"`
	ExpectedEdges float64 `json:"expected_edges"`
	MeanDegree    float64 `json:"mean_degree"`
	Mixing        float64 `json:"mixing"`
	Cutoff        *Cutoff `json:"cutoff,omitempty"` // nil unless d is a power law
	Seed          uint64  `json:"seed"`
}

// A Cutoff says where a power law stops, lest a probability pass 1.
type Cutoff struct {
	D     float64 `json:"d"`     // the largest d that the model allows, or the largest there is if none was lowered
	Nodes int     `json:"nodes"` // how many were lowered to it
}

// A Group is Count communities of one size.
type Group struct{ Count, Size int }

// A Level is Count nodes with the same d.
type Level struct {
	D     float64
	Count int
}

// rounding keeps a probability of exactly 1 from being refused.
const rounding = 1e-12

// Plan checks the model, in time and memory that grow only with its own lists. The seed serves
// unless the model has its own, and decides no refusal. The error is a *ModelError.
func (m *Model) Plan(seed uint64) (*Plan, error) {
	plan := &Plan{Summary: Summary{Seed: *cmp.Or(m.Seed, &seed)}}
	if err := plan.divide(m); err != nil {
		return nil, err
	}
	if err := plan.checkRates(m); err != nil {
		return nil, err
	}
	plan.Levels = []Level{{1, plan.Nodes}}
	if m.D != nil && m.D.List != nil {
		if err := plan.takeList(m.D.List); err != nil {
			return nil, err
		}
	}
	// A power law can always be cut off, unless equal d would pass 1 already.
	plan.setRates(m)
	if err := plan.checkProbabilities(m); err != nil {
		return nil, err
	}
	if m.D != nil && m.D.List == nil {
		if err := plan.fitPowerLaw(m); err != nil {
			return nil, err
		}
	}
	return plan, nil
}

// Shape is that of the drawn graph. Its edges are the expected number and four standard deviations.
func (p *Plan) Shape() graph.Shape {
	const beyondAnyMemory = 1 << 52 // keeps sums of bytes from overflowing
	edges := min(p.ExpectedEdges+4*math.Sqrt(p.ExpectedEdges), pairs(p.Nodes), beyondAnyMemory)
	return graph.Shape{Nodes: p.Nodes, Edges: int64(math.Ceil(edges))}
}

// DrawBytes is the memory that Draw needs at its peak, the graph and the truth included.
func (p *Plan) DrawBytes() int64 {
	shape := p.Shape()
	perNode := int64(44)
	if len(p.Levels) > 1 {
		perNode += 8
	}
	scratch := 48 * min(shape.Edges, int64(p.batchEdges()))
	return 8*shape.Edges + shape.BuildBytes() + perNode*int64(p.Nodes) + 28*int64(p.Communities) + scratch
}

func pairs(nodes int) float64 { return float64(nodes) * float64(nodes-1) / 2 }

func (p *Plan) divide(m *Model) error {
	p.Nodes, p.Communities = m.Nodes, m.Communities
	switch {
	case m.Sizes != nil:
		if err := p.takeSizes(m); err != nil {
			return err
		}
	case m.Nodes < 1 || m.Nodes > MaxNodes:
		return refuse("give nodes, from 1 to %d", MaxNodes)
	case m.Communities < 1:
		return refuse("give communities, the number of equal ones, or sizes")
	case m.Communities > m.Nodes:
		return refuse("%d communities need more than %d nodes", m.Communities, m.Nodes)
	default:
		size, larger := m.Nodes/m.Communities, m.Nodes%m.Communities
		if larger > 0 {
			p.Groups = []Group{{larger, size + 1}}
		}
		p.Groups = append(p.Groups, Group{m.Communities - larger, size})
	}
	inside := 0.0
	for _, group := range p.Groups {
		inside += float64(group.Count) * pairs(group.Size)
	}
	p.insideShare = inside / max(pairs(p.Nodes), 1)
	return nil
}

func (p *Plan) takeSizes(m *Model) error {
	p.Nodes, p.Communities = 0, len(m.Sizes)
	for i, size := range m.Sizes {
		if size < 1 || size > MaxNodes-p.Nodes {
			return refuse("sizes must each be 1 or more, and add up to at most %d", MaxNodes)
		}
		p.Nodes += size
		if i == 0 || size != m.Sizes[i-1] {
			p.Groups = append(p.Groups, Group{Size: size})
		}
		p.Groups[len(p.Groups)-1].Count++
	}
	switch {
	case len(m.Sizes) == 0:
		return refuse("sizes is empty: give one size a community")
	case m.Nodes != 0 && m.Nodes != p.Nodes:
		return refuse("sizes add up to %d, but nodes is %d", p.Nodes, m.Nodes)
	case m.Communities != 0 && m.Communities != p.Communities:
		return refuse("sizes has %d entries, but communities is %d: give one of the two", p.Communities, m.Communities)
	}
	return nil
}

func (p *Plan) checkRates(m *Model) error {
	const least, most = 1e-90, 1e60 // beyond them even the extremes of d give no edges, or pass 1
	for i, value := range []*float64{m.P, m.Q, m.MeanDegree, m.Mixing} {
		if value != nil && *value != 0 && !(*value >= least && *value <= most) {
			return refuse("%s is %g: give 0, or a number from %g to %g", []string{"p", "q", "mean_degree", "mixing"}[i], *value, least, most)
		}
	}
	alone := p.Communities == 1 // then q and mixing may be left out
	byRates := m.P != nil && (m.Q != nil || alone) && m.MeanDegree == nil && m.Mixing == nil
	byDegree := m.MeanDegree != nil && (m.Mixing != nil || alone) && m.P == nil && m.Q == nil
	switch mixing := orZero(m.Mixing); {
	case byRates:
		return nil
	case !byDegree:
		return refuse("give either p and q, or mean_degree and mixing")
	case mixing > 1:
		return refuse("mixing is %g, but it is the share of edges between communities, from 0 to 1", mixing)
	case *m.MeanDegree > float64(p.Nodes-1):
		return refuse("mean_degree is %g, but each of %d nodes has at most %d neighbors", *m.MeanDegree, p.Nodes, p.Nodes-1)
	case *m.MeanDegree == 0:
		return nil
	case alone && mixing > 0:
		return refuse("mixing is %g, but no edge can leave the only community: make it 0", mixing)
	case p.Communities == p.Nodes && mixing < 1:
		return refuse("mixing is %g, but no edge fits inside a community of one node: make it 1", mixing)
	}
	return nil
}

func orZero(value *float64) float64 { return *cmp.Or(value, new(0.0)) }

func (p *Plan) takeList(list []float64) error {
	const least, most = 1e-30, 1e30 // the theory takes fourth powers
	if len(list) != p.Nodes {
		return refuse("d has %d numbers, but there are %d nodes: give one a node", len(list), p.Nodes)
	}
	for node, d := range list {
		if d != 0 && !(d >= least && d <= most) {
			return refuse("d of node %d is %g: give 0, or a number from %g to %g", node, d, least, most)
		}
	}
	p.list, p.Levels = list, nil
	for _, d := range slices.Backward(slices.Sorted(slices.Values(list))) {
		if len(p.Levels) == 0 || d != p.Levels[len(p.Levels)-1].D {
			p.Levels = append(p.Levels, Level{D: d})
		}
		p.Levels[len(p.Levels)-1].Count++
	}
	return nil
}

// pairWeight is the sum of d_u·d_v over all pairs of nodes.
func (p *Plan) pairWeight() float64 {
	weight, mass := 0.0, 0.0
	for _, level := range p.Levels {
		weight += level.D * (level.D*pairs(level.Count) + mass*float64(level.Count))
		mass += level.D * float64(level.Count)
	}
	return weight
}

// setRates works out whichever two of p, q, the mean degree and the mixing the model leaves open.
func (p *Plan) setRates(m *Model) {
	weight := p.pairWeight()
	inside, between := weight*p.insideShare, weight*(1-p.insideShare)
	ratio := func(part, whole float64) float64 {
		if part == 0 {
			return 0
		}
		return part / whole
	}
	if m.MeanDegree == nil {
		p.P, p.Q = *m.P, orZero(m.Q)
		p.ExpectedEdges = p.P*inside + p.Q*between
		p.MeanDegree, p.Mixing = 2*p.ExpectedEdges/float64(p.Nodes), ratio(p.Q*between, p.ExpectedEdges)
		return
	}
	p.MeanDegree, p.Mixing = *m.MeanDegree, orZero(m.Mixing)
	p.ExpectedEdges = p.MeanDegree * float64(p.Nodes) / 2
	p.P, p.Q = ratio((1-p.Mixing)*p.ExpectedEdges, inside), ratio(p.Mixing*p.ExpectedEdges, between)
}

// checkProbabilities lets the two nodes of largest d fall anywhere, since the seed places them.
func (p *Plan) checkProbabilities(m *Model) error {
	name, where, rate := "p", "inside a community", p.P
	if p.Q > p.P {
		name, where, rate = "q", "between communities", p.Q
	}
	first, second := p.Levels[0].D, p.Levels[0].D
	if p.Levels[0].Count == 1 && len(p.Levels) > 1 {
		second = p.Levels[1].D
	}
	switch probability := first * rate * second; {
	case probability <= 1+rounding:
		return nil
	case math.IsNaN(probability):
		return refuse("mean_degree is %g, but fewer than two nodes have a d above 0", p.MeanDegree)
	case m.MeanDegree != nil:
		return refuse("mean_degree %g with mixing %g needs an edge probability of %.6g %s, which passes 1: "+
			"lower mean_degree to %.6g or less", p.MeanDegree, p.Mixing, probability, where, p.MeanDegree/probability)
	case p.list != nil:
		return refuse("the two largest d, %g and %g, with %s = %g give an edge probability of %.6g %s, which passes 1: "+
			"lower them, or %s to %.6g or less", first, second, name, rate, probability, where, name, rate/probability)
	}
	return refuse("%s is %g, but it is the probability of an edge %s, and cannot pass 1", name, rate, where)
}
