package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
)

const dimensions = 64

// vectorFeatures send as many points as the column's graph has nodes.
func vectorFeatures() []feature {
	points := func(s *session) []float32 { return drawClouds(s.model.Nodes, *s.model.Seed) }
	cluster := func(name, query string, write func([]float32) []byte) feature {
		return feature{name: "vectors/" + name, measure: func(s *session) figure {
			return s.timePost("/v1/cluster?format=csv&"+query, write(points(s)))
		}}
	}
	return []feature{
		cluster("npy", givenK, npyFile),
		cluster("choose-k", "", npyFile),
		cluster("cosine", givenK+"&metric=cosine", npyFile),
		cluster("csv", givenK+"&input=vectors", csvFile),
		{name: "vectors/assign-1000", measure: func(s *session) figure {
			values := points(s)
			stored, _ := s.store(npyFile(values))
			defer s.remove("/v1/graphs/" + stored.ID)
			job, _ := s.finish(stored.ID, givenK)
			defer s.remove("/v1/jobs/" + job.ID)
			return s.timePost("/v1/jobs/"+job.ID+"/assign", npyFile(values[:min(len(values), 1000*dimensions)]))
		}},
	}
}

// drawClouds makes each community a Gaussian of few dimensions in slight noise, as embeddings are thinner than their space.
func drawClouds(points int, seed uint64) []float32 {
	const rank, noise = 12, 0.7
	rng := rand.New(rand.NewPCG(seed, 0))
	var frames [communities][1 + rank][dimensions]float32 // a center, and axes
	for c := range frames {
		for i := range frames[c] {
			for j := range dimensions {
				frames[c][i][j] = float32(rng.NormFloat64())
			}
		}
	}
	values := make([]float32, 0, points*dimensions)
	for range points {
		frame := &frames[rng.IntN(communities)]
		point := frame[0]
		for _, axis := range frame[1:] {
			along := float32(rng.NormFloat64())
			for j, x := range axis {
				point[j] += along * x
			}
		}
		for _, x := range point {
			values = append(values, x+float32(noise*rng.NormFloat64()))
		}
	}
	return values
}

func npyFile(values []float32) []byte {
	header := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d), }\n", len(values)/dimensions, dimensions)
	file := binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header)))
	file = append(file, header...)
	for _, x := range values {
		file = binary.LittleEndian.AppendUint32(file, math.Float32bits(x))
	}
	return file
}

func csvFile(values []float32) (file []byte) {
	for i, x := range values {
		file = append(strconv.AppendFloat(file, float64(x), 'g', -1, 32), ',')
		if (i+1)%dimensions == 0 {
			file[len(file)-1] = '\n'
		}
	}
	return file
}
