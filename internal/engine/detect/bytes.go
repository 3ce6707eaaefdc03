package detect

import (
	"cmp"

	"github.com/eigencut/eigencut/internal/engine/belief"
	"github.com/eigencut/eigencut/internal/engine/eigen"
	"github.com/eigencut/eigencut/internal/engine/improve"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// Bytes is the most memory that Run needs, for k communities or 0.
func Bytes(nodes int, entries int64, k int) int64 {
	most := max(improve.MultilevelBytes(nodes, entries), belief.Bytes(nodes, entries, cmp.Or(k, kernel.MaxWidth)), SurveyBytes(nodes, entries))
	if k > 0 && entries*tuning.StartPasses <= tuning.Budget {
		most += eigen.Bytes(nodes, min(tuning.SpareGroups*(k+1), tuning.MostVectors))
	}
	return most
}

// SurveyBytes is the memory of a survey of the spectrum.
func SurveyBytes(nodes int, entries int64) int64 {
	const nodeBytes = 8*kernel.MaxWidth + 16 // two blocks and their scales
	return nodeBytes*int64(nodes) + 4*entries
}
