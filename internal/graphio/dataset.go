// Package graphio turns bytes into graphs.
package graphio

import "github.com/eigencut/eigencut/internal/dataset"

// These names have moved to package dataset.
type (
	Dataset = dataset.Dataset
	Info    = dataset.Info
	ReadAs  = dataset.ReadAs
	Names   = dataset.Names
	packed  = dataset.Strings
)

// These functions have moved to package dataset.
var (
	Generated     = dataset.Generated
	NumberedNames = dataset.NumberedNames
)

func parseNumber[T string | []byte](id T) (int32, bool) { return dataset.ParseNumber(id) }
