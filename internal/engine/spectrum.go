package engine

import (
	"fmt"
	"math"

	"github.com/eigencut/eigencut/internal/engine/belief"
	"github.com/eigencut/eigencut/internal/engine/detect"
	"github.com/eigencut/eigencut/internal/engine/eigen"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/seed"
)

// tau is the degree correction, in the graph's own unit.
func (r *run) tau() float64 {
	switch {
	case r.opts.Tau != nil:
		return *r.opts.Tau
	case r.opts.Matrix == Adjacency || r.opts.Matrix == Unnormalized:
		return 0
	}
	return r.transformedVolume() / float64(r.g.Len())
}

// operator returns the matrix that the options name, for weights in this unit. The Laplacian's sign is
// turned, so that the wanted eigenvalues are always the largest.
func (r *run) operator(matrix *kernel.Sparse, unit float64) *eigen.Scaled {
	if r.opts.Matrix == Adjacency {
		return eigen.NewScaled(matrix, eigen.Ones(matrix.Len()))
	}
	// Past this many mean weights, a larger tau only scales the matrix.
	const mostTau = 1e15
	values, tau := make([]float32, matrix.Len()), min(r.summary.Tau/unit, mostTau)
	for u := range values {
		degree := 0.0
		for at := matrix.Start[u]; at < matrix.Start[u+1]; at++ {
			degree += float64(matrix.Weight(at))
		}
		if values[u] = float32(degree + tau); r.opts.Matrix == Unnormalized {
			values[u] = -float32(degree)
		}
	}
	if r.opts.Matrix == Unnormalized {
		return eigen.NewScaled(matrix, eigen.Ones(matrix.Len())).AddDiagonal(values)
	}
	return eigen.NewScaled(matrix, values)
}

// passesFor bounds the solver by work, so that a small graph gets all the passes that it needs.
func passesFor(matrix *kernel.Sparse, count int, work float64, least int) int {
	const most = 5000
	blocks := parallel.Chunks(eigen.Columns(count), kernel.MaxWidth)
	pass := float64(blocks) * float64(matrix.Entries()+2*blocks*matrix.Len())
	return min(max(int(work/pass), least), most)
}

// textbook is the textbook method on one component: k eigenvectors, then k-means, then refinement if asked for.
func (r *run) textbook(team *parallel.Team, component int, l *level.Level, k int, want detect.Request) belief.Posterior {
	const work, leastPasses, smallEntries = 1e9, 30, 500_000
	if k == 1 {
		return detect.Whole(l.Len())
	}
	lo, _ := r.rowsOf(component)
	matrix, unit := r.weighted(team, l.Start, l.Adj, r.g.Start[lo])
	count, tolerance := min(k, eigen.MaxCount), 1e-3
	if matrix.Entries() <= smallEntries {
		tolerance = 2e-5 // a mesh's eigenvalues lie this close
	}
	want.Progress(detect.Surveying, 0)
	spectrum := eigen.Solve(team, r.operator(matrix, unit), eigen.Request{
		Count: count, Tolerance: tolerance, MaxPasses: passesFor(matrix, count, work, leastPasses), Seed: want.Seed,
		Progress: func(share float64) { want.Progress(detect.Surveying, share) },
	})
	want.Progress(detect.Seeding, 0)
	start := seed.Seeder{Team: team, Level: l, Seed: want.Seed}.KMeans(spectrum.Vectors, nil, k, max(1, min(seed.ThoroughTries, 256/k)))
	if !*r.opts.Refine {
		return belief.Posterior{Partition: start, Converged: spectrum.Converged}
	}
	return detect.Improve(team, l, start, want)
}

// dimensions is how many eigenvectors an embedding of k communities has, if the graph has that many.
func (o Options) dimensions(k int) int {
	const mostGiven, mostChosen = 64, 16
	if o.K == nil {
		return min(max(k, 2), mostChosen)
	}
	return min(max(k, 2), mostGiven)
}

// embedding converges the eigenvectors of the whole graph's matrix. Nodes without edges lie at the origin.
func (r *run) embedding(k int) *Embedding {
	const work, leastPasses = 1e10, 300
	tolerance := 1e-4
	if r.opts.Matrix == Unnormalized {
		tolerance = 1e-5 // its norm is the largest degree, far above the eigenvalues that matter
	}
	r.progress.advance(StageConverge, 0)
	matrix, unit := r.weighted(r.team, r.g.Start[:r.g.Connected()+1], r.g.Adj, 0)
	var op *eigen.Scaled
	count := min(r.opts.dimensions(k), matrix.Len())
	if r.opts.Arcs != nil || r.opts.usesSides() {
		var rank int
		matrix, op, rank = r.singularOperator(matrix, unit)
		count = min(count, rank)
	} else {
		op = r.operator(matrix, unit)
	}
	spectrum := eigen.Solve(r.team, op, eigen.Request{
		Count: count, Tolerance: tolerance, MaxPasses: passesFor(matrix, count, work, leastPasses), Seed: r.opts.Seed,
		Progress: func(share float64) { r.progress.advance(StageConverge, share) },
	})
	factor := 1.0
	switch r.opts.Matrix {
	case Adjacency:
		factor = unit
	case Unnormalized:
		factor = -unit
	case Normalized, RandomWalk:
	}
	for i, value := range spectrum.Values {
		r.summary.Eigenvalues = append(r.summary.Eigenvalues, factor*value)
		r.summary.Residuals = append(r.summary.Residuals, math.Abs(factor)*spectrum.Residuals[i])
	}
	if !spectrum.Converged {
		r.note(fmt.Sprintf("The embedding had not converged after %d passes, because its last eigenvalues lie close to others. "+
			"The residuals say how far each vector is off. The labels do not depend on it.", spectrum.Passes))
	}
	return r.coordinates(spectrum.Vectors, op.Metric())
}

// coordinates lays the vectors out by node, each of unit length and positive where it is largest.
// A node of a directed graph has two rows, which go side by side.
func (r *run) coordinates(vectors kernel.View, metric []float32) *Embedding {
	count, nodes := vectors.Columns, r.g.Connected()
	rowsPerNode := vectors.Rows / nodes
	e := &Embedding{Dimensions: rowsPerNode * count, Coordinates: make([]float32, r.g.Len()*rowsPerNode*count)}
	squares, peaks := make([]float64, count), make([]float32, count)
	for u := range vectors.Rows {
		place := int(r.g.Node[u%nodes])*rowsPerNode + u/nodes
		out, scale := e.Coordinates[place*count:][:count], float32(1)
		if r.opts.Matrix == Normalized {
			scale = float32(math.Sqrt(float64(metric[u])))
		}
		for c, x := range vectors.Data[u*vectors.RowStride:][:count] {
			x *= scale
			out[c], squares[c] = x, squares[c]+float64(x)*float64(x)
			if x*x > peaks[c]*peaks[c] {
				peaks[c] = x
			}
		}
	}
	for c, square := range squares {
		peaks[c] = float32(math.Copysign(1/math.Sqrt(max(square, 1e-60)), float64(peaks[c])))
	}
	r.team.For(rowsPerNode*r.g.Len(), 4096, func(_, lo, hi int) {
		for place := lo; place < hi; place++ {
			for c, factor := range peaks {
				e.Coordinates[place*count+c] *= factor
			}
		}
	})
	return e
}
