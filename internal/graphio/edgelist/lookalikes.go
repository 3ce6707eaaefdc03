package edgelist

import (
	"bytes"
	"slices"
	"strings"

	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// This file knows the tables that would pass for source, target and weight, but mean something else.
// None of them is refused once the options name the columns.

const orName = "or name the columns with source and target if it is an edge list"

func (p *planner) refuseLookalikes() error {
	line, guessed := p.rows[0].line, p.options.Delimiter == "" && p.names == nil
	plain, unpaired := columns.PlainNames(p.names), !columns.HasPair(p.names)
	var err error
	switch {
	case p.isLGL():
		err = input.Errorf(line, input.CodeUnsupported, "the rows look like LGL, where # starts a node's list of neighbors, which is not read: write the graph as NCOL, %s", orName)
	case isNumber(p.rows[0].at(1)) && p.rows.some(func(r *sampleRow) bool { return isDict(r.at(1)) }):
		err = input.Errorf(line, input.CodeUnsupported, "the rows look like NetworkX's multiline adjacency list, which is not read: write the graph with write_edgelist, %s", orName)
	case p.isTGF():
		err = input.Errorf(line, input.CodeUnsupported, "the rows look like TGF, with nodes above a # and edges below it, which is not read: send only the edges, %s", orName)
	case unpaired && slices.Contains(p.names, "shared interaction"):
		err = input.Errorf(line-1, input.CodeUnsupported, "the table of edges from Cytoscape has both nodes in one column: export the network as SIF or GraphML, %s", orName)
	case unpaired && len(plain) > 1 && plain[0] == "id" && plain[1] == "label":
		err = input.Errorf(line-1, input.CodeInvalid, "the columns Id and Label make this a table of nodes: send the table of edges, %s", orName)
	case guessed && p.rows.most(opensBracket):
		err = input.Errorf(line, input.CodeAmbiguous, "the id %s opens a bracket that it does not close: remove brackets around rows, put ids with commas or spaces in quotes, or name the delimiter", input.Excerpt(p.rows[0].at(0)))
	case guessed && (p.rows.endInMark(0, ",;") != p.rows.endInMark(1, ",;") || p.rows.all(hasArrow)):
		err = input.Errorf(line, input.CodeAmbiguous, "the row %s has punctuation that would become part of the ids: remove it, or name the delimiter if it belongs there", input.Excerpt(bytes.Join(p.rows[0].fields, []byte{p.delimiter})))
	case !p.dicts:
		err = p.refuseLists()
	}
	return err
}

func (rows rowList) endInMark(column int, marks string) bool {
	return rows.all(func(r *sampleRow) bool {
		id := r.at(column)
		return len(id) > 0 && strings.IndexByte(marks, id[len(id)-1]) >= 0
	})
}

func hasArrow(r *sampleRow) bool {
	isField := len(r.fields) > 2 && len(bytes.Trim(r.fields[1], "<-=>")) == 0 && len(r.fields[1]) > 0
	return isField || bytes.Contains(r.at(0), []byte(" ->"))
}

func opensBracket(r *sampleRow) bool {
	return input.StartsWithAny(r.at(0), "([") && !bytes.ContainsAny(r.at(0), ")]")
}

// refuseLists stops at rows of a node and its neighbors that make no table. Package columns knows those that do.
func (p *planner) refuseLists() error {
	ends, _ := p.table.UsualEnds() // a tie is refused later
	if ends.Target >= p.width {
		return nil
	}
	fixes := []input.Fix{{"input": input.Adjacency}, p.table.Fix(ends.Source, ends.Target)}
	switch line := p.rows[0].line; {
	case p.rows.listSeparator(ends.Source, ends.Target) != 0:
		return input.Ambiguous(line, fixes, "column %d seems to hold lists of neighbors: send a node and its list on each row with input=adjacency, %s", ends.Target+1, orName)
	case p.names == nil && p.rows.areLists():
		return input.Ambiguous(line, fixes, "the rows look like an adjacency list, or ids hold the delimiter: send input=adjacency, put such ids in quotes, %s", orName)
	}
	return nil
}

// areLists knows a node's colon, and rows of like ids that have many lengths or a new node each.
func (rows rowList) areLists() bool {
	const fewestRows = 5
	if rows.endInMark(0, ":") && !rows.endInMark(1, ":") || rows.keySeparator() != 0 {
		return true
	}
	if !rows.some(isWide) {
		return false
	}
	numbers, pattern, widths := rows.numeric(0), stem(rows[0].at(0)), map[int]bool{}
	for _, row := range rows {
		for _, field := range row.fields {
			// Beside numbers as ids, text, a fraction or a gap is an attribute.
			if len(field) == 0 || numbers != (digits(field) == len(field)) {
				return false
			}
			if !numbers && pattern != "" && stem(field) != pattern {
				pattern = ""
			}
		}
		widths[max(len(row.fields), 2)] = true
	}
	alike := len(widths) > 1 && numbers || !numbers && pattern != ""
	return len(widths) > 2 || alike && len(rows) >= fewestRows && rows.distinct(0)
}

// isLGL reports whether comments of one word name a node each, above rows of other nodes and perhaps their weights.
func (p *planner) isLGL() bool {
	text := p.sample.text[:p.rows[len(p.rows)-1].end]
	if p.delimiter != ' ' || !bytes.HasPrefix(text, []byte("# ")) {
		return false
	}
	ids, head, heads, listed := p.rows.values(0), "", 0, false
	for line := range bytes.Lines(text) {
		f := input.Fields(line)
		first, second := string(f.Next()), f.Next()
		switch {
		case f.More(), first == head, first != "#" && len(second) > 0 && !isNumber(second):
			return false
		case first == "#":
			head, heads, listed = string(second), heads+1, listed || ids[string(second)] > 0
		}
	}
	return heads > 1 && listed
}

// isTGF reports whether a bare # parts rows that each start with a new id from rows that use only those ids.
func (p *planner) isTGF() bool {
	for at := 2; at < len(p.rows); at++ {
		if between := p.sample.text[p.rows[at-1].end:p.rows[at].pos]; string(bytes.TrimSpace(between)) == "#" {
			ids := p.rows[:at].values(0)
			return len(ids) == at && ids[string(p.rows[0].at(1))] == 0 && p.rows[at:].all(func(r *sampleRow) bool { return ids[string(r.at(0))]*ids[string(r.at(1))] > 0 })
		}
	}
	return false
}
