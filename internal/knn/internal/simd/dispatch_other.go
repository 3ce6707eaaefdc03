//go:build !amd64 || purego

package simd

var (
	distances  = distancesGo
	accumulate = accumulateGo
	encode     = encodeGo
	estimate   = estimateGo
	below      = belowGo
	count      = countGo
	argMin     = argMinGo
)
