//go:build !race

package theory_test

func seeds(wanted int) int { return wanted }
