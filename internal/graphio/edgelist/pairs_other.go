//go:build !amd64 || purego

package edgelist

// scanPairs leaves every row to numberRows.
func (*rowParser) scanPairs() {}
