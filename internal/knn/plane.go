package knn

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// fittedValues bounds the sample that a Plane is fitted to.
	fittedValues = 1 << 21
	// powerSteps shrink the error of an axis by the ratio of the next variance to its own, each.
	// Where that ratio is near 1, either axis serves as well.
	powerSteps = 50
)

// A Plane maps a model's points to two coordinates, in the units that the points were given in.
type Plane struct {
	model *Model
	mean  []float64
	axes  [2][]float64
}

// PlaneBytes bounds the memory of FitPlane.
func (s Size) PlaneBytes() int64 {
	return 8 * (2*min(int64(s.Points)*int64(s.Dimensions), fittedValues) + 4*int64(s.Dimensions))
}

// FitPlane finds the two leading principal components of some points. Points of up to two dimensions keep their own axes.
func (m *Model) FitPlane(ctx context.Context, points []int32) (*Plane, error) {
	width := m.Points.Dimensions
	p := &Plane{model: m, mean: make([]float64, width), axes: [2][]float64{make([]float64, width), make([]float64, width)}}
	if width <= len(p.axes) || len(points) == 0 {
		for i := range min(width, len(p.axes)) {
			p.axes[i][i] = 1
		}
		return p, nil
	}
	sample := p.centeredSample(points)
	rows, _ := sample.Dims()
	scores, rng := mat.NewVecDense(rows, nil), rand.New(rand.NewPCG(0, 0))
	for _, values := range p.axes {
		for j := range values {
			values[j] = rng.NormFloat64()
		}
		// Power iteration on XᵀX.
		axis := mat.NewVecDense(width, values)
		for range powerSteps {
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			scores.MulVec(sample, axis)
			axis.MulVec(sample.T(), scores)
			floats.Scale(1/max(floats.Norm(values, 2), 0x1p-1000), values)
		}
		// Deflation: X ← X − (Xv)vᵀ.
		scores.MulVec(sample, axis)
		sample.RankOne(sample, -1, scores, axis)
	}
	// Where the points lie on a line, the second axis came from rounding errors, which may lie along the first.
	floats.AddScaled(p.axes[1], -floats.Dot(p.axes[0], p.axes[1]), p.axes[0])
	return p, nil
}

// centeredSample draws evenly from the points, and sets the plane's mean.
func (p *Plane) centeredSample(points []int32) *mat.Dense {
	width := len(p.mean)
	rows := min(len(points), fittedValues/width)
	sample := mat.NewDense(rows, width, nil)
	for i := range rows {
		row := sample.RawRowView(i)
		for j, x := range p.model.Points.rows().Row(points[i*len(points)/rows]) {
			row[j] = float64(x)
		}
		floats.AddScaled(p.mean, 1/float64(rows), row)
	}
	for i := range rows {
		floats.Sub(sample.RawRowView(i), p.mean)
	}
	return sample
}

// At returns the coordinates of one of the model's points.
func (p *Plane) At(point int32) (coordinates [2]float32) {
	for i, axis := range p.axes {
		sum := 0.0
		for j, x := range p.model.Points.rows().Row(point) {
			sum += (float64(x) - p.mean[j]) * axis[j]
		}
		coordinates[i] = float32(max(-math.MaxFloat32, min(sum/p.model.Factor, math.MaxFloat32)))
	}
	return coordinates
}
