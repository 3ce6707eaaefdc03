//go:build long

package theory_test

import (
	"testing"

	"github.com/eigencut/eigencut/internal/engine"
)

// Two cliques of 15,000 have 225 million edges, and take about 6 GB. Split never looks at components.
func TestPaperRadiusRecoversAGraphThatIsLargeEnough(t *testing.T) {
	s := draw(t, equalSizes(30_000, 2, 1, 0), 0)
	result, recovery := s.cluster(t, engine.Options{Method: engine.Split, K: new(2), Radius: engine.PaperRadius})
	if recovery.Misclassified > 0 || result.Summary.Split.Groups != [2]int{2, 2} {
		t.Errorf("%d errors, %+v", recovery.Misclassified, result.Summary.Split)
	}
}
