package jsongraph

import (
	"fmt"

	"github.com/eigencut/eigencut/internal/graphio/input"
	"github.com/eigencut/eigencut/internal/graphio/vectors"
)

// vectors reads the array of vectors that has just begun.
func (r *requestReader) vectors() error {
	if err := vectors.Start(r.b); err != nil {
		return err
	}
	var vector []float32
	for {
		k, _, err := r.next()
		if err != nil || k == isClose {
			return err
		}
		if r.b.Line = r.line; k != isArray {
			return r.b.Fail(input.CodeInvalid, `vector %d, counted from 0, is no list of numbers: write {"vectors": [[x, y, …], …], "ids": […]}`, r.b.Points.Len())
		}
		if vector, err = r.vector(vector[:0]); err != nil {
			return err
		}
		if err := vectors.Add(r.b, vector, 0); err != nil {
			return err
		}
	}
}

func (r *requestReader) vector(vector []float32) ([]float32, error) {
	for {
		k, text, err := r.next()
		if err != nil || k == isClose {
			return vector, err
		}
		number, _ := input.ParseFloat(text)
		value, finite := vectors.Value(number)
		if k != isNumber || !finite {
			if k == isArray || k == isObject {
				text = []byte{byte(k)}
			}
			return nil, vectors.BadValue(r.line, fmt.Sprintf("vectors[%d][%d]", r.b.Points.Len(), len(vector)), text)
		}
		vector = append(vector, value)
		if err := vectors.CheckDimensions(r.b, len(vector)); err != nil {
			return nil, err
		}
	}
}

// ids reads the array that names the vectors, which has just begun.
func (r *requestReader) ids() error {
	r.hasIDs = true
	if r.b.Options.ID == input.NoID {
		return r.skip(isArray)
	}
	for {
		k, id, err := r.next()
		if err != nil || k == isClose {
			return err
		}
		if r.b.Line = r.line; k != isString && k != isNumber {
			return r.b.Fail(input.CodeInvalid, "ids[%d] is neither a string nor a number: correct it", r.b.Nodes())
		}
		if err := vectors.Name(r.b, id); err != nil {
			return err
		}
	}
}

// checkIDs compares the ids with the vectors, once both have been read.
func (r *requestReader) checkIDs() error {
	switch ids, count := r.b.Nodes(), r.b.Points.Len(); {
	case r.hasIDs && r.subject != "vectors":
		return input.Errorf(0, input.CodeOption, "ids names vectors, and the request has none: leave it out")
	case r.hasIDs && r.b.Options.ID != input.NoID && ids != count:
		return input.Errorf(0, input.CodeInvalid, "there are %d vectors and %d ids: give one id a vector, or leave ids out", count, ids)
	}
	return nil
}
