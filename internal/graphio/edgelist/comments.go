package edgelist

import (
	"bytes"
	"slices"
	"strings"

	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// settleComments finds the marks that ids start with, and drops the rows that are comments after all.
func (s *sample) settleComments(o input.Options) *sample {
	if s.comment != "" || !bytes.ContainsAny(s.text[:s.end()], commentMarks) {
		return s
	}
	plain := slices.DeleteFunc(slices.Clone(s.rows), func(r sampleRow) bool { return r.marked })
	ends := columns.Ends{Source: 0, Target: 1}
	if len(plain) > 0 {
		at := (&sample{dialect: s.dialect, rows: plain}).namedRow()
		table := plain[1:].table(texts(plain[max(at, 0)].fields))
		if !o.NamesEnds() {
			ends, _ = table.UsualEnds() // the planner refuses a tie
		} else if found, err := table.Ends(o); err == nil {
			ends = found
		}
		plain = plain[at+1:]
	}
	idsFirst := min(ends.Source, ends.Target) == 0
	for _, mark := range []byte(commentMarks) {
		if idsFirst && s.idsStartWith(mark, plain, ends) {
			s.idMarks += string(mark)
		}
	}
	inTable := false
	s.rows = slices.DeleteFunc(s.rows, func(r sampleRow) bool {
		isRow := !r.marked || s.kindOf(s.text[r.pos:]) == rowLine && (inTable || s.isMarkedRow(&r)) || !idsFirst && inTable && s.isMarkedRow(&r)
		inTable = inTable || isRow
		return !isRow
	})
	return s
}

// isMarkedRow reports whether a line that starts with a mark has the form of a row, and not of a header.
func (s *sample) isMarkedRow(r *sampleRow) bool {
	if len(r.fields) < 2 || len(r.fields) != len(s.rows[len(s.rows)-1].fields) && len(r.fields) != s.rows.width() {
		return false
	}
	return !columns.HasPair(texts(r.fields)) || bytes.HasPrefix(r.fields[1], r.fields[0][:1])
}

// idsStartWith judges a mark by the rows that have none at their start, and by the form of those that have.
func (s *sample) idsStartWith(mark byte, plain rowList, ends columns.Ends) bool {
	starts := func(id []byte) bool { return len(id) > 1 && id[0] == mark && id[1] != mark && id[1] > ' ' }
	source, target := ends.Source, ends.Target
	if plain.count(func(r *sampleRow) bool { return starts(r.at(source)) || starts(r.at(target)) }) > 0 {
		return true
	}
	if plain.numeric(source) && plain.numeric(target) {
		return false
	}
	marked := s.rows.count(func(r *sampleRow) bool {
		return r.marked && starts(r.at(0)) && (len(plain) == 0 || len(plain) == 1 && plain[0].pos < r.pos || starts(r.at(max(source, target)))) && s.isMarkedRow(r)
	})
	return marked > 0 && (len(plain) != 1 || marked > 1 || len(s.rows) == 2)
}

// commentsAbove returns the comment lines before a position, without their marks.
func (s *sample) commentsAbove(pos int) (comments []string, count int64) {
	const kept = 50
	for line := range bytes.Lines(s.text[:pos]) {
		if kind := s.kindOf(line); kind == rowLine && !slices.ContainsFunc([]byte(s.idMarks), func(mark byte) bool { return line[0] == mark }) {
			continue
		}
		if count++; len(comments) == kept {
			comments = slices.Delete(comments, 1, 2)
		}
		comments = append(comments, strings.TrimLeft(strings.TrimSpace(string(line)), commentMarks+s.comment))
	}
	return comments, count
}
