package knn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

func fitPlane(t *testing.T, dimensions int, values []float32) *Plane {
	t.Helper()
	m, err := NewModel(t.Context(), Points{Values: slices.Clone(values), Dimensions: dimensions}, Options{Neighbors: 1, Metric: Euclidean})
	if err != nil {
		t.Fatal(err)
	}
	plane, err := m.FitPlane(t.Context(), sequence(m.Points.Len()))
	if err != nil {
		t.Fatal(err)
	}
	return plane
}

func TestPlaneAgreesWithDensePCA(t *testing.T) {
	const rows, width = 300, 7
	rng := rand.New(rand.NewPCG(3, 4))
	values, dense := make([]float32, rows*width), mat.NewDense(rows, width, nil)
	for i := range values {
		values[i] = float32(50 + rng.NormFloat64()*math.Pow(1.5, float64(i%width)))
		dense.Set(i/width, i%width, float64(values[i]))
	}
	var pca stat.PC
	var axes, want mat.Dense
	pca.PrincipalComponents(dense, nil)
	pca.VectorsTo(&axes)
	want.Mul(dense, &axes)
	plane := fitPlane(t, width, values)
	for axis := range 2 {
		column := mat.Col(nil, axis, &want)
		mean := stat.Mean(column, nil)
		sign := math.Copysign(1, float64(plane.At(0)[axis])*(column[0]-mean))
		for i, score := range column {
			if got := sign * float64(plane.At(int32(i))[axis]); !(math.Abs(got-(score-mean)) < 1e-4) {
				t.Fatalf("coordinate %d of point %d is %g, want %g", axis, i, got, score-mean)
			}
		}
	}
}

func TestPlaneOfFlatPoints(t *testing.T) {
	for _, c := range []struct {
		name       string
		dimensions int
		values     []float32
		want       [2]float64 // of the last point, without signs
	}{
		{"one dimension", 1, []float32{1, 5}, [2]float64{5, 0}},
		{"two that are rescaled", 2, []float32{0, 0, 3e9, 4e9}, [2]float64{3e9, 4e9}},
		{"a line", 3, []float32{0, 0, 0, 1, 2, 2, 2, 4, 4}, [2]float64{3, 0}},
		{"one point twice", 3, []float32{1, 2, 3, 1, 2, 3}, [2]float64{0, 0}},
	} {
		got := fitPlane(t, c.dimensions, c.values).At(int32(len(c.values)/c.dimensions - 1))
		for i, want := range c.want {
			if !(math.Abs(math.Abs(float64(got[i]))-want) <= 1e-6*max(want, 1)) {
				t.Errorf("%s: got %v, want %v", c.name, got, c.want)
			}
		}
	}
}
