package edgelist

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// This file knows the tables that would pass for source, target and weight, but mean something else.
// None of them is refused once the options name the columns.

const orName = "or name the columns with source and target if it is an edge list"

func (p *planner) refuseOtherFormats() error {
	line, guessed := p.rows[0].line, p.options.Delimiter == "" && p.names == nil
	plain, unpaired := columns.PlainNames(p.names), !columns.HasPair(p.names)
	var err error
	switch {
	case p.isLGL():
		err = input.Errorf(line, input.CodeUnsupported, "the rows look like LGL, where # starts a node's list of neighbors, which is not read: write the graph as NCOL, %s", orName)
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
	return len(r.fields) > 2 && len(bytes.Trim(r.fields[1], "<-=>")) == 0 && len(r.fields[1]) > 0
}

func opensBracket(r *sampleRow) bool {
	return input.StartsWithAny(r.at(0), "([") && !bytes.ContainsAny(r.at(0), ")]")
}

// refuseLists stops at rows of a node and its neighbors, in fields of their own or all in one.
func (p *planner) refuseLists() error {
	fixes := []input.Fix{{"input": "adjacency"}, p.table.Fix(p.Source, p.Target)}
	switch line := p.rows[0].line; {
	case p.rows.listSeparator(p.Source, p.Target) != 0:
		if p.Source != 0 || p.Target != 1 {
			fixes = fixes[1:]
		}
		return input.Ambiguous(line, fixes, "column %d seems to hold lists of neighbors: send a node and its list on each row with input=adjacency, %s", p.Target+1, orName)
	case p.isAdjacencyList():
		return input.Ambiguous(line, fixes, "the rows look like an adjacency list, or ids hold the delimiter: send input=adjacency, put such ids in quotes, %s", orName)
	}
	return nil
}

func (p *planner) isAdjacencyList() bool {
	const fewestRows = 5
	rows := p.rows
	if p.names != nil || rows.all(func(r *sampleRow) bool { return len(r.fields) == 2 && !bytes.HasSuffix(r.at(0), []byte(":")) }) {
		return false
	}
	if rows.endInMark(0, ":") && !rows.endInMark(1, ":") || rows.keySeparator() != 0 {
		return true
	}
	numbers, widths := rows.numeric(0), map[int]bool{}
	for _, row := range rows {
		// Beside numbers as ids, text, a fraction or a gap is an attribute.
		unlikeIDs := func(field []byte) bool { return len(field) == 0 || numbers != isNumber(field) || isFraction(field) }
		if slices.ContainsFunc(row.fields, unlikeIDs) {
			return false
		}
		if len(row.fields) > 1 {
			widths[len(row.fields)] = true
		}
	}
	switch {
	case len(widths) > 2:
		return true
	case p.width < 3 && len(widths) < 2 || len(rows) < fewestRows || !rows.distinct(0):
		return false
	case numbers:
		// Three numbers may well be an edge and its weight, and so may two beside them.
		second, third := slices.Max(rows.numbers(1)), slices.Max(rows.numbers(2))
		alike := second > 1 && max(second, third) <= 2*min(second, third)
		return rows.ascends(0) && (p.width > 3 || len(widths) > 1) && p.table.Kind(p.width-1) != columns.Time && alike
	}
	pattern := stem(rows[0].at(0))
	return rows.share(0, 1) && rows.share(0, 2) || pattern != "" && rows.all(func(r *sampleRow) bool {
		return len(r.fields) < 3 || stem(r.at(2)) == pattern && stem(r.at(1)) == pattern
	})
}

// refuseCells stops at a table whose cells are values: a matrix, a table of incidence, or measurements.
func (p *planner) refuseCells() error {
	rows := p.rows
	if p.unsettled > 0 && len(rows) > 1 {
		rows = rows[1:] // which may be a header
	}
	sample := columns.Sample{Numbers: rows.numbers, Keyed: p.width > 2 && rows.distinct(p.Source), Named: p.names != nil}
	holdsValues := p.table.HoldsValues(p.Ends, sample)
	if !holdsValues && (p.width < 3 || len(p.rows) != p.width || p.names != nil) {
		return nil
	}
	switch g := findGrid(p.sample, p.options); {
	case !holdsValues && (g.labelled || !g.maySquare() || !g.holdsCells() || !g.hollow()):
		return nil
	case !g.holdsCells():
		return p.table.NotIDs(p.rows[0].line, p.Ends, "")
	case g.maySquare():
		advice := "send input=matrix for an adjacency matrix, send input=incidence for one kind of node by another, "
		return p.table.NotIDs(p.rows[0].line, p.Ends, advice, input.OneOf("input", "matrix", "incidence")...)
	case !g.counts():
		return p.table.NotIDs(p.rows[0].line, p.Ends, "")
	}
	return p.table.NotIDs(p.rows[0].line, p.Ends, "send input=incidence for one kind of node by another, ", input.Fix{"input": "incidence"})
}

func isFraction(field []byte) bool {
	if !isNumber(field) || !bytes.ContainsAny(field, ".,") {
		return false
	}
	value, _ := decimalMark('.').parse(field)
	return value != math.Trunc(value)
}

// refuseLikelierEnds stops where only their place spoke for two columns, and two others are likelier.
func (p *planner) refuseLikelierEnds() error {
	if p.Named || p.width < 3 {
		return nil
	}
	source, target, reason := p.shiftedEnds()
	if reason == "" {
		source, target, reason = p.linkedColumns()
	}
	if reason == "" {
		return nil
	}
	fixes := []input.Fix{p.table.Fix(source, target), p.table.Fix(p.Source, p.Target)}
	return input.Ambiguous(p.rows[0].line, fixes, "%s: name the two ends with source and target, as in source=%d&target=%d, or source=%d&target=%d",
		reason, source+1, target+1, p.Source+1, p.Target+1)
}

// shiftedEnds looks for ids in other places among the first three columns.
func (p *planner) shiftedEnds() (source, target int, reason string) {
	rows := p.rows
	if p.names != nil {
		if p.Source == 1 && columns.PlainName(p.names[0]) == "id" && rows.share(0, 1) && !rows.share(1, p.Target) {
			return 0, 1, "the first column may number the rows or hold nodes"
		}
		return 0, 0, ""
	}
	epochsFirst := rows.areEpochs(0) && !rows.areEpochs(1) && rows.numeric(1) == rows.numeric(2) && len(rows) > 2 && rows.neverFalls(0)
	switch {
	case epochsFirst && rows.share(1, 2), rows.startWithTicks():
		return 1, 2, "column 1 looks like a time"
	case rows.countsRows() && rows.share(1, 2) && (!rows.numeric(1) && !rows.numeric(2) || p.delimiter == ',' && rows.holdsSortedPairs()):
		return 1, 2, "column 1 looks like row numbers"
	case rows.most(thirdIsValue), rows.some(func(r *sampleRow) bool { return len(r.fields) == 2 }), rows.share(0, 1):
	case rows.share(0, 2):
		return 0, 2, "column 2 looks like a relation between the ids beside it"
	case rows.share(1, 2):
		return 1, 2, "column 2 shares ids with column 3, and none with column 1"
	}
	return 0, 0, ""
}

// linkedColumns looks for two columns that make a network, where the chosen two make none.
func (p *planner) linkedColumns() (source, target int, reason string) {
	const fewestRows, widest = 5, 32
	rows := p.rows
	if len(rows) < fewestRows || rows.share(p.Source, p.Target) {
		return 0, 0, ""
	}
	keyed := p.names != nil && rows.distinct(p.Source)
	repetitive := fewestRows*max(len(rows.values(p.Source)), len(rows.values(p.Target))) <= len(rows)
	// Other numbers, and dates, are alike by chance.
	holdsIDs := func(column int) bool {
		return strings.HasSuffix(columns.PlainName(p.table.Names[column]), "id") || p.table.Kind(column) == columns.Text
	}
	for a := p.Source; a < min(p.width, widest) && (repetitive || keyed && a <= p.Target); a++ {
		for b := a + 1; b < min(p.width, widest) && holdsIDs(a); b++ {
			if holdsIDs(b) && rows.holdEdges(a, b) {
				return a, b, fmt.Sprintf("the columns %s hold the same ids, unlike the first two", columns.List([]string{p.table.Names[a], p.table.Names[b]}))
			}
		}
	}
	return 0, 0, ""
}

// isLGL reports whether the file starts with a comment of one word, and such words are ids, or the rows are single ids.
func (p *planner) isLGL() bool {
	text := p.sample.text[:p.rows[len(p.rows)-1].end]
	if p.delimiter != ' ' || p.rows.width() > 2 || !bytes.HasPrefix(text, []byte("# ")) {
		return false
	}
	var heads []string
	for line := range bytes.Lines(text) {
		if f := input.Fields(line); string(f.Next()) == "#" {
			if heads = append(heads, string(f.Next())); f.More() {
				return false
			}
		}
	}
	// Its second column holds weights, if there is one.
	if len(heads) < 2 || p.rows.count(func(r *sampleRow) bool { return len(r.fields) > 1 && !isNumber(r.at(1)) }) > 0 {
		return false
	}
	ids := p.rows.values(0)
	unlikePairs := !p.rows.numeric(0) || p.rows.count(func(r *sampleRow) bool { return bytes.IndexByte(r.at(1), '.') >= 0 }) > 0
	return unlikePairs && slices.ContainsFunc(heads, func(head string) bool { return ids[head] > 0 }) ||
		p.rows.all(func(r *sampleRow) bool { return len(r.fields) == 1 })
}

// isTGF reports whether a bare # parts rows that each start with a new id from rows that use only those ids.
func (p *planner) isTGF() bool {
	for at := 2; at < len(p.rows); at++ {
		if between := p.sample.text[p.rows[at-1].end:p.rows[at].pos]; string(bytes.TrimSpace(between)) == "#" {
			ids := p.rows[:at].values(0)
			return len(ids) == at && !p.rows[:at].share(0, 1) && p.rows[at:].all(func(r *sampleRow) bool { return ids[string(r.at(0))]*ids[string(r.at(1))] > 0 })
		}
	}
	return false
}

// holdsSortedPairs reports whether columns 2 and 3 are like numbered edges, with each source's together.
// A path or a star with weights also has a first column that counts.
func (rows rowList) holdsSortedPairs() bool {
	const fewest = 10
	isPair := func(r *sampleRow) bool {
		u, isSource := dataset.ParseNumber(r.at(1))
		v, isTarget := dataset.ParseNumber(r.at(2))
		return isSource && isTarget && u != v
	}
	sources := len(rows.values(1))
	return len(rows) >= fewest && rows.all(isPair) && rows.neverFalls(1) && sources > 1 && 2*sources <= len(rows)
}
