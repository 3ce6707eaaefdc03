package columnar

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"slices"
)

// UnnamedIndex starts the name of a column that holds an index without a name.
const UnnamedIndex = "__index_level_"

// A rangeIndex is an index of evenly spaced numbers, which pandas stores in the footer alone.
type rangeIndex struct {
	Name              string
	Start, Stop, Step int64
}

// findIndex reads pandas' note on the file. A range becomes a column, unless it only numbers the rows from 0.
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
	var r rangeIndex
	if len(pandas.Index) != 1 || json.Unmarshal(pandas.Index[0], &r) != nil || r.Step == 0 || r.Name == "" && r.Start == 0 && r.Step == 1 {
		return
	}
	// The length differs where more rows were appended to the file.
	if name := cmp.Or(r.Name, UnnamedIndex+"0__"); r.length() == f.Rows && !slices.Contains(names, name) {
		f.Index = []string{name}
		f.Columns = append(f.Columns, Column{Name: name, Kind: Signed, integer: true, width: 8, numbers: &r})
	}
}

func (r *rangeIndex) length() int64 {
	return (r.Stop - r.Start + r.Step - int64(cmp.Compare(r.Step, 0))) / r.Step
}

// decoder gives the numbers as a page of INT64 would.
func (r *rangeIndex) decoder() decoder {
	next, value := r.Start, make([]byte, 8)
	return func() ([]byte, bool) {
		binary.LittleEndian.PutUint64(value, uint64(next))
		next += r.Step
		return value, true
	}
}
