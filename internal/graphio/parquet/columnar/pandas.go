package columnar

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"slices"
)

// A Range is an index of evenly spaced numbers, which pandas stores in the footer alone.
type Range struct {
	Name              string
	Start, Stop, Step int64
}

// findIndex reads pandas' note on the file.
func (f *File) findIndex(note string) {
	const maxLevels = 64
	var pandas struct {
		Index []json.RawMessage `json:"index_columns"`
	}
	if json.Unmarshal([]byte(note), &pandas) != nil || len(pandas.Index) > maxLevels {
		return
	}
	names := f.Names()
	for _, level := range pandas.Index {
		var name string
		if json.Unmarshal(level, &name) == nil && slices.Contains(names, name) && !slices.Contains(f.Index, name) {
			f.Index = append(f.Index, name)
		}
	}
	// The range's length differs where more rows were appended to the file.
	var r Range
	if len(pandas.Index) == 1 && json.Unmarshal(pandas.Index[0], &r) == nil && r.Step != 0 && r.length() == f.Rows && !slices.Contains(names, r.Name) {
		f.Range = r
	}
}

// AddRange makes a last column of the range, as pandas does of any other index.
func (f *File) AddRange() {
	if f.Range.Step != 0 && len(f.Index) == 0 {
		f.Index = []string{cmp.Or(f.Range.Name, "__index_level_0__")}
		f.Columns = append(f.Columns, Column{Name: f.Index[0], Kind: Signed, integer: true, width: 8, numbers: &f.Range})
	}
}

func (r *Range) length() int64 {
	return (r.Stop - r.Start + r.Step - int64(cmp.Compare(r.Step, 0))) / r.Step
}

// decoder gives the numbers as a page of INT64 would.
func (r *Range) decoder() decoder {
	next, value := r.Start, make([]byte, 8)
	return func() ([]byte, bool) {
		binary.LittleEndian.PutUint64(value, uint64(next))
		next += r.Step
		return value, true
	}
}
