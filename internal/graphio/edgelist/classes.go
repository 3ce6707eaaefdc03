package edgelist

import (
	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// ReadClasses passes each row of a node and its label to add, and returns the name of the labels' column.
// The option may name that column.
func ReadClasses(src *input.Source, option string, isNode func(id []byte) bool, add func(id, label []byte) error) (string, error) {
	w := input.NewWindow(src)
	s, err := sniffTable(&w, w.Options)
	if err != nil {
		return "", err
	}
	names := s.rows.table(nil).Names
	pos, line := s.start, s.firstLine()
	if header := s.classHeader(w.Options.Header, isNode); header != nil {
		names = append(texts(header.fields), names[min(len(header.fields), 2):2]...)
		pos, line = header.end, s.lineAfter(header)
	}
	node, class, err := columns.Classes(names, option)
	if err != nil {
		return "", err
	}
	s.idMarks = ""
	isRow := func(r *sampleRow) bool { return isNode(r.at(node)) }
	return names[class], eachRow(&w, s.dialect, pos, line, isRow, func(r *sampleRow) error {
		if len(r.fields) > len(names) {
			return w.Fail(input.CodeInvalid, "the row has %d fields, but the table has %d: put quotes around text that holds the delimiter (%s)", len(r.fields), len(names), input.DelimiterName(s.delimiter))
		}
		return add(r.at(node), r.at(class))
	})
}

// classHeader returns the row of column names, or nil.
func (s *sample) classHeader(given *bool, isNode func(id []byte) bool) *sampleRow {
	if given != nil && !*given || len(s.rows) == 0 {
		return nil
	}
	for at := range s.rows[:min(len(s.rows), titleRows)] {
		row := &s.rows[at]
		if columns.NamesClasses(texts(row.fields)) {
			return row
		}
		if isNode(row.at(0)) {
			break
		}
	}
	top := &s.rows[0]
	if given != nil || !isNode(top.at(0)) && !isNumber(top.at(0)) && s.rows[1:].values(1)[string(top.at(1))] == 0 {
		return top
	}
	return nil
}
