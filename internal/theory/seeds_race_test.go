//go:build race

package theory_test

// The race detector makes a run ten times as slow, and learns nothing from more seeds.
func seeds(int) int { return 1 }
