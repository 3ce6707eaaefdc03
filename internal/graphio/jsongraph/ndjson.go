package jsongraph

import (
	"slices"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// ReadNDJSON reads a record for each edge: one after the other, or all in one array.
func ReadNDJSON(src *input.Source, b *build.Builder) error {
	if !LooksLikeJSON(src.Head) && hidesJSON(src.Head) {
		return input.Errorf(1, input.CodeInvalid, "a comment or a Markdown fence stands above the JSON, which has neither: remove it")
	}
	probe := headScanner(src)
	first, _, _ := probe.next()
	second, _, _ := probe.next()
	inArray := first == isArray && second == isObject
	r := newEdgeReader(src, b)
	r.ahead = laterRecords(src, inArray)
	for {
		k, text, err := r.next()
		switch {
		case err != nil:
			return err
		case k == atEnd:
			return r.sheet.Flush()
		case k == isClose || inArray && k == isArray && r.depth() == 1:
			continue
		}
		if err := r.read(k, text); err != nil {
			return err
		}
		if id := r.neo4jNode(); id != nil {
			if _, err := b.Lone(build.Source, id); err != nil {
				return err
			}
			continue
		}
		source, target, err := r.edge()
		if err != nil {
			return err
		}
		u, v, err := b.References(source, target)
		if err == nil {
			err = r.sheet.Add(u, v)
		}
		if err != nil {
			return err
		}
	}
}

// laterRecords returns the records that follow the first within the head, as a sample of the table.
func laterRecords(src *input.Source, inArray bool) (records []record) {
	s := headScanner(src)
	s.window.Data = src.Head[:min(len(src.Head), input.HeadBytes)]
	if inArray {
		_, _, _ = s.next()
	}
	for len(records) < columns.SampleRows {
		r := record{scanner: s}
		if k, text, err := s.next(); err != nil || k != isObject || r.read(k, text) != nil {
			break
		}
		records = append(records, r)
	}
	return records[min(len(records), 1):]
}

// neo4jNode returns the id of a record that stands for a node, as in Neo4j's export of a whole graph, or else nil.
func (r *record) neo4jNode() []byte {
	at := r.find("type")
	if at < 0 || r.fields[at].nested || string(r.valueOf(r.fields[at])) != "node" {
		return nil
	}
	for _, f := range r.fields {
		if !f.nested && !slices.Contains([]string{"type", "id", "labels"}, string(r.nameOf(f))) {
			return nil
		}
	}
	return r.id(r.find("id"))
}
