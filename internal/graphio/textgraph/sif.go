package textgraph

import (
	"bytes"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// splitSIF appends up to most fields of a row: a node, a relation, and its neighbors by that relation.
// In a file with tabs only they divide, so that names can have spaces.
func splitSIF(row [][]byte, line *input.Fields, tabs bool, most int) [][]byte {
	for ; most > 0 && line.More(); most-- {
		var field []byte
		if tabs {
			field, *line, _ = bytes.Cut(*line, []byte("\t"))
			field = bytes.TrimRight(field, " ")
		} else {
			field = line.Next()
		}
		if last := len(field) - 1; last > 0 && field[0] == '"' && field[last] == '"' {
			field = field[1:last]
		}
		row = append(row, field)
	}
	return row
}

func hasInnerTab(line []byte) bool { return bytes.IndexByte(bytes.TrimSpace(line), '\t') >= 0 }

// isSIFComment leaves ids such as #go alone.
func isSIFComment(line input.Fields) bool {
	return line.More() && input.StartsWithAny(line, "#%") && (len(line) == 1 || line[1] <= ' ' || line[1] == line[0])
}

// ReadSIF reads Cytoscape's simple interaction format.
func ReadSIF(src *input.Source, sink build.Sink) error {
	s, _ := sampleSIF(src)
	r := lineReader{input.NewLines(src), sink}
	header, err := s.settle(r.Options)
	if err != nil {
		return err
	}
	r.Info.ReadAs.Header = new(header)
	row := make([][]byte, 0, 4)
	for line, ok := r.NextFilled(""); ok; line, ok = r.NextFilled("") {
		if isSIFComment(line) {
			r.Info.CommentLines++
			continue
		}
		s.tabs = s.tabs || hasInnerTab(line)
		var err error
		switch row = splitSIF(row[:0], &line, s.tabs, 3); {
		case header:
			header = len(row) < 3
		case len(row) == 1:
			_, err = r.Lone(build.Source, row[0])
		case len(row) == 2:
			err = r.Fail(input.CodeInvalid, "a SIF row has one node, or a node, a relation and its neighbors, but this has two fields: complete it, or send input=edgelist")
		default:
			err = r.addSIFRow(row, line, s.tabs)
		}
		if err != nil {
			return err
		}
	}
	return r.Err
}

// addSIFRow takes a row's first three fields, and the rest of its line.
func (r lineReader) addSIFRow(row [][]byte, rest input.Fields, tabs bool) error {
	u, err := r.Reference(build.Source, row[0])
	add := func(neighbor []byte) error {
		v, err := r.Reference(build.Target, neighbor)
		if err != nil {
			return err
		}
		return r.Edge(u, v)
	}
	if err == nil {
		err = add(row[2])
	}
	for err == nil && rest.More() {
		row = splitSIF(row[:3], &rest, tabs, 1)
		// Among named nodes a further field that is a number is a score, as some tools add it.
		if r.Options.Input == "" && input.IsFloat(row[3]) && !input.IsFloat(row[0]) && !input.IsFloat(row[2]) {
			fixes := []input.Fix{{"source": "1", "target": "3", "weight": "4"}, {"input": "sif"}}
			return input.Ambiguous(r.Line, fixes, "%s may be a weight, or one more neighbor as in SIF: send source=1&target=3&weight=4, or input=sif", input.Excerpt(row[3]))
		}
		err = add(row[3])
	}
	return err
}
