package detect

import (
	"cmp"

	"github.com/eigencut/eigencut/internal/engine/belief"
	"github.com/eigencut/eigencut/internal/engine/kernel"
)

// Bytes is the most memory that Run needs, for k communities or 0.
func Bytes(nodes int, entries int64, k int) int64 {
	return belief.Bytes(nodes, entries, cmp.Or(k, kernel.MaxWidth))
}
