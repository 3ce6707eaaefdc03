package pipeline

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestRepeatingEveryVectorKeepsItsCloudWhole(t *testing.T) {
	const clouds, each = 3, 100
	for _, copies := range []int{1, 2, 3, 10} {
		rng := rand.New(rand.NewPCG(1, 2))
		var rows strings.Builder
		for i := range clouds * each {
			row := fmt.Sprint(float64(20*(i/each)) + rng.NormFloat64())
			for range 4 {
				row += fmt.Sprint(",", rng.NormFloat64())
			}
			rows.WriteString(strings.Repeat("["+row+"],", copies))
		}
		source := read(t, `{"vectors": [`+strings.TrimSuffix(rows.String(), ",")+"]}")
		if summary := run(t, Request{Source: source}).Clustering.Result.Summary; summary.K != clouds {
			t.Errorf("%d copies give communities of the sizes %v", copies, summary.Sizes)
		}
	}
}
