package edgelist

import (
	"bytes"
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A layout says how to read the rows of an edge list.
type layout struct {
	dialect
	columns.Ends
	options      input.Options
	weight       int         // its column, or -1
	width        int         // columns of the table
	fewest, most int         // fields in a row
	weightKey    string      // in a dict
	mark         decimalMark // of the weights
	prefixes     [2]string
	header       []string // nil without one
	nodeColumn   int      // numbers the nodes that have rows of their own; -1 without such rows

	start     int   // where parsing starts
	line      int64 // at start
	unsettled int64 // the line of a first row that is data only if its ids recur, or 0
	numbers   bool  // the ids of the sample are numbers
}

// A planner settles a layout from a sample, and tells the builder what it decided.
type planner struct {
	layout
	b      *build.Builder
	sample *sample
	rows   rowList        // of data
	names  []string       // of the columns; nil if the file gives none
	table  *columns.Table // with numbers in place of missing names
}

func planLayout(s *sample, b *build.Builder) (*layout, error) {
	p := planner{layout: layout{dialect: s.dialect, options: b.Options, weight: -1, nodeColumn: -1}, b: b, sample: s}
	first, verdict := s.findTable(b.Options)
	top := &s.rows[first]
	comments, count := s.commentsAbove(top.pos)
	b.Info.CommentLines = count
	p.rows, p.start, p.line = s.rows[first:], top.pos, top.line
	switch verdict {
	case undecided:
		return nil, input.Ambiguous(top.line, headerFixes, "the first row may number the columns, as pandas does, or be an edge: send header=true or header=false")
	case dataIfIDsRecur:
		p.unsettled = top.line
	}
	if first > 0 {
		b.Note("The text above the header on line %d was taken as a title.", top.line)
	}
	// With header=true, usual names in a comment are the header, and the row below them is not lost.
	if verdict != isHeader || b.Options.Header != nil && judgeFirstRow(p.rows, b.Options) != isHeader {
		p.takeNamesFrom(comments)
	}
	hasHeader := verdict == isHeader && p.names == nil
	if hasHeader {
		p.names = texts(top.fields)
		p.dropRow()
	} else {
		p.dropSizeLine()
	}
	if len(p.rows) == 0 && s.cut {
		return nil, errNoRow(b.Limits)
	}
	if len(p.rows) == 0 {
		return nil, input.Errorf(0, input.CodeEmpty, "the input has a header but no edges: add rows below it, or send header=false if it is an edge")
	}
	p.dicts = p.names == nil && slices.ContainsFunc(p.rows, func(r sampleRow) bool {
		return len(r.fields) > 2 && (isDict(r.fields[2]) || p.delimiter == ' ') && endsInDict(s.text[r.pos:r.end])
	}) && !p.rows.numeric(2)
	if err := p.findColumns(comments); err != nil {
		return nil, p.withHeaderFixes(err)
	}
	if hasHeader {
		p.header = p.names
		if p.delimiter != ' ' && !top.marked {
			p.most = max(p.most, top.cells) // columns without a name
		}
		if b.Info.ReadAs.Sheet != "" {
			p.most = maxColumns // a cell beside the table is a remark, and no part of an id
		}
	}
	if p.names == nil && p.idMarks == "" && p.start == top.pos {
		// The parser looks out for comments that may be rows, so it must see the first ones too.
		p.start, p.line, b.Info.CommentLines = s.start, s.firstLine(), 0
	}
	p.findSides(comments)
	p.report(hasHeader, count > 0)
	return &p.layout, p.findDecimalMark()
}

// withHeaderFixes makes each fix answer the question of the header too, which only the end of the file would raise.
func (p *planner) withHeaderFixes(err error) error {
	if fault, ok := errors.AsType[*input.Error](err); ok && p.unsettled > 0 {
		var both []input.Fix
		for _, fix := range fault.Fixes {
			both = append(both, input.Joined(fix, headerFixes)...)
		}
		fault.Fixes = both
	}
	return err
}

func endsInDict(line []byte) bool {
	open := bytes.IndexByte(line, '{')
	return open > 0 && line[open-1] != '"' && bytes.HasSuffix(bytes.TrimSpace(line), []byte("}")) &&
		(bytes.Contains(line, []byte("{'")) || bytes.Contains(line, []byte(`{"`)) || bytes.Contains(line, []byte("{}")))
}

func (p *planner) dropRow() {
	row := &p.rows[0]
	p.start, p.line = row.end, p.sample.lineAfter(row)
	p.rows = p.rows[1:]
}

// dropSizeLine passes "n n m" above pairs, which is what remains of Matrix Market without its banner.
func (p *planner) dropSizeLine() {
	top := &p.rows[0]
	if p.b.Options.Header == nil && len(top.fields) == 3 && isNumber(top.at(0)) && bytes.Equal(top.at(0), top.at(1)) && isNumber(top.at(2)) &&
		len(p.rows) > 2 && p.rows[1:].all(func(r *sampleRow) bool { return len(r.fields) == 2 }) {
		p.b.Note("Line %d was taken as the size of the graph, and not as an edge.", top.line)
		p.dropRow()
	}
}

// takeNamesFrom finds a header that is written as a comment, as by SNAP, STRING and numpy.savetxt.
func (p *planner) takeNamesFrom(comments []string) {
	width := p.rows.width()
	for at, comment := range slices.Backward(comments) {
		for _, delimiter := range []byte{p.delimiter, ','} {
			names := texts(dialect{delimiter: delimiter}.splitLine([]byte(comment)))
			if len(names) != width {
				continue
			}
			usual := columns.HasPair(names) || namesAColumn(names, p.b.Options) || delimiter != ' ' && namesTwoIDs(names)
			if usual || delimiter != ' ' && at == len(comments)-1 && p.namesOtherColumn(names) {
				p.names, p.unsettled = names, 0
				return
			}
		}
	}
}

// namesOtherColumn reports whether the mark belongs to the name of a first column that holds no ids, as in "#,from,to".
func (p *planner) namesOtherColumn(names []string) bool {
	o := p.b.Options
	elsewhere := o.Source != "" && o.Target != "" && o.Source != "1" && o.Target != "1"
	return len(names) > 2 && p.rows.numeric(0) && (names[0] == "" || elsewhere && isWord([]byte(names[0]))) && isWord([]byte(names[1]))
}

func namesTwoIDs(names []string) bool {
	return len(slices.DeleteFunc(columns.PlainNames(names), func(name string) bool {
		return name == "id" || !strings.HasSuffix(name, "id") || !columns.IsNodeNoun(name)
	})) >= 2
}

// konectWords returns the words of a first line such as "% bip unweighted".
func konectWords(comments []string) []string {
	if len(comments) > 0 {
		if words := strings.Fields(comments[0]); len(words) > 0 && slices.Contains([]string{"sym", "asym", "bip"}, words[0]) {
			return words
		}
	}
	return nil
}

var neo4jIDSpace = regexp.MustCompile(`(?i):(?:START|END)_ID\((.+)\)`)

// findSides keeps apart the two id spaces that a file declares.
func (p *planner) findSides(comments []string) {
	words := konectWords(comments)
	if len(words) > 0 && words[0] != "bip" {
		p.b.Direction(words[0] == "asym")
	}
	twoSides := slices.Contains(words, "bip")
	if p.names != nil {
		source, target := neo4jIDSpace.FindStringSubmatch(p.names[p.Source]), neo4jIDSpace.FindStringSubmatch(p.names[p.Target])
		twoSides = twoSides || source != nil && target != nil && source[1] != target[1]
	}
	if twoSides {
		p.b.TwoSides()
	}
	p.prefixes = p.b.Prefixes()
	if p.prefixes == [2]string{} && p.numbers && p.names != nil && nameTwoKinds(columns.PlainName(p.names[p.Source]), columns.PlainName(p.names[p.Target])) {
		p.b.Note("A number is one node whether it stands under %s or %s. If these are different things, keep them apart with bipartite=true, or with source_prefix and target_prefix.", input.Excerpt(p.names[p.Source]), input.Excerpt(p.names[p.Target]))
	}
}

func nameTwoKinds(source, target string) bool {
	return columns.IsNodeNoun(source) && columns.IsNodeNoun(target) && source[:2] != target[:2] && !strings.HasPrefix(source, "source")
}

// findDecimalMark looks for a weight that proves how the file writes numbers.
// Semicolons come from the countries that put a comma before decimals, and a point between thousands.
func (p *planner) findDecimalMark() error {
	if p.weight < 0 {
		return nil
	}
	var pointed *sampleRow
	whole := false
	for i := range p.rows {
		weight := p.rows[i].at(p.weight)
		if p.mark = markOf(weight); p.mark != 0 {
			return nil
		}
		if p.delimiter == ';' && grouped(weight, ',') {
			p.mark = ','
			return nil
		}
		if grouped(weight, '.') {
			pointed = cmp.Or(pointed, &p.rows[i])
		} else {
			whole = true
		}
	}
	if p.delimiter == ';' && pointed != nil && whole {
		return input.Ambiguous(pointed.line, input.OneOf("weight", input.NoWeight), "the point in the weight %s may mark decimals or thousands: save the weights without separators between thousands, or with four decimals", input.Excerpt(pointed.at(p.weight)))
	}
	return nil
}

func (p *planner) report(header, comments bool) {
	name := func(column int) string {
		if column < len(p.names) && p.names[column] != "" {
			return strings.ToValidUTF8(p.names[column][:min(len(p.names[column]), 256)], "\uFFFD")
		}
		return strconv.Itoa(column + 1)
	}
	as := &p.b.Info.ReadAs
	p.dialect.report(as, cmp.Or(map[byte]string{' ': "edgelist", '\t': "tsv"}[p.delimiter], "csv"), header)
	as.Source, as.Target = name(p.Source), name(p.Target)
	if p.weight >= 0 {
		as.Weight = name(p.weight)
	} else if p.most > 2 {
		as.Weight = input.NoWeight
	}
	if p.idMarks != "" && !comments {
		as.Comment = input.NoComment
	}
}

func (d *dialect) report(as *dataset.ReadAs, kind string, header bool) {
	as.Input, as.Header, as.Delimiter, as.Comment = kind, &header, input.DelimiterName(d.delimiter), d.comment
}
