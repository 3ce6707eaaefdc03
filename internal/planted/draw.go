package planted

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// batchEdges is about the work of one task. Larger ones have longer strips, and smaller ones use more threads.
func (p *Plan) batchEdges() float64 { return min(max(p.ExpectedEdges/32, 1<<15), 1<<18) }

// Draw returns the plan's graph and each node's community. They depend on the plan alone, not on the
// number of threads. Progress, which may be nil, is called on this goroutine with a rising fraction.
// The error is the context's cause.
func (p *Plan) Draw(ctx context.Context, progress func(fraction float64)) (g *graph.Graph, truth []int32, err error) {
	if progress == nil {
		progress = func(float64) {}
	}
	const drawingShare = 0.4 // the rest is building
	// Edges are drawn and built between ranks in d, which are near the graph's own order, and named afterward.
	var all Population
	input := graph.Input{Nodes: p.Nodes}
	err = parallel.Run(ctx, func(team *parallel.Team) error {
		all = p.Populate(team)
		input.Batches = p.drawEdges(team, all, func(fraction float64) { progress(drawingShare * fraction) })
		return nil
	})
	if err == nil {
		g, _, err = graph.Build(ctx, input)
	}
	if err != nil {
		return nil, nil, err
	}
	truth = make([]int32, p.Nodes)
	for rank, node := range all.Node {
		truth[node] = all.Community[rank]
	}
	for row, rank := range g.Node {
		g.Node[row] = all.Node[rank]
	}
	progress(1)
	return g, truth, nil
}

// A task draws the edges that the places lo to hi of a line start.
type task struct {
	lo, hi int
	draw   func(s *sampler, lo, hi int)
}

func (p *Plan) drawEdges(team *parallel.Team, all Population, progress func(float64)) []graph.Batch {
	mass := make([]float64, p.Communities)
	for rank, community := range all.Community {
		mass[community] += p.d(all, rank)
	}
	tasks := append(p.insideTasks(team, all, mass), p.betweenTasks(team, all, mass)...)

	batches := make([]graph.Batch, len(tasks))
	found := make([][]int32, team.Size())
	for first, round := 0, 8*team.Size(); first < len(tasks); first += round {
		progress(float64(first) / float64(len(tasks)))
		team.For(min(round, len(tasks)-first), 1, func(worker, i, _ int) {
			i += first
			s := &sampler{found: slices.Grow(found[worker][:0], int(2.1*min(p.batchEdges(), p.ExpectedEdges))), even: all.D == nil}
			s.source.Seed(p.Seed, firstEdgeStream+uint64(i))
			s.rng = rand.New(&s.source)
			tasks[i].draw(s, tasks[i].lo, tasks[i].hi)
			batches[i].Ends, found[worker] = slices.Clone(s.found), s.found
		})
	}
	return batches
}

// cut makes tasks of the places lo to hi, given the edges that each is expected to start.
func (p *Plan) cut(lo, hi int, edges func(i int) float64, draw func(s *sampler, lo, hi int)) []task {
	var tasks []task
	work, enough := 0.0, p.batchEdges()
	for i := lo; i < hi; i++ {
		if work += 1 + edges(i); work >= enough || i == hi-1 {
			tasks = append(tasks, task{lo, i + 1, draw})
			lo, work = i+1, 0
		}
	}
	return tasks
}

// insideTasks pair each node with the later ones of its community.
func (p *Plan) insideTasks(team *parallel.Team, all Population, mass []float64) []task {
	if p.P == 0 {
		return nil
	}
	line, start := p.arrange(team, all, len(mass), func(community int32) int32 { return community })
	later := slices.Clone(mass)
	edges := func(i int) float64 {
		later[line[i].community] -= line[i].d
		return line[i].d * p.P * later[line[i].community]
	}
	return p.cut(0, len(line), edges, func(s *sampler, lo, hi int) {
		for lo < hi {
			end := int(start[line[lo].community+1])
			rows := stripAt(line[:end], lo, hi)
			s.walk(line, rows, lo+1, end, p.P, false)
			lo = rows.end()
		}
	})
}

// betweenTasks pair each node outside the heaviest community with all of that one, and with the later
// nodes outside it. Pairs of one community are drawn too, and dropped. With the heaviest set apart, they
// are at most a third of those drawn, however uneven the sizes.
func (p *Plan) betweenTasks(team *parallel.Team, all Population, mass []float64) []task {
	if p.Q == 0 {
		return nil
	}
	heaviest := int32(slices.Index(mass, slices.Max(mass)))
	line, start := p.arrange(team, all, 2, func(community int32) int32 { return int32(toInt(community != heaviest)) })
	others, partners := int(start[1]), floats.Sum(mass)
	edges := func(i int) float64 {
		if len(mass) > 2 {
			partners -= line[i].d
		} else {
			partners = mass[heaviest]
		}
		return line[i].d * p.Q * partners
	}
	return p.cut(others, len(line), edges, func(s *sampler, lo, hi int) {
		for lo < hi {
			rows := stripAt(line, lo, hi)
			s.walk(line, rows, 0, others, p.Q, false)
			if len(mass) > 2 {
				s.walk(line, rows, lo+1, len(line), p.Q, true)
			}
			lo = rows.end()
		}
	})
}
