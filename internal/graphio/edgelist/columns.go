package edgelist

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// findColumns settles the columns of ids and weights, and how many fields a row may have.
func (p *planner) findColumns(comments []string) (err error) {
	o := p.options
	// R's write.table numbers the rows, and has no name above the numbers.
	if p.rows.width() == len(p.names)+1 {
		first := p.rows.table(nil).Column(0)
		if first.CountsRows() || first.Rises() && p.sample.text[p.rows[0].pos] == '"' {
			p.names = slices.Insert(p.names, 0, "")
		}
	}
	rows := p.rows
	if p.unsettled > 0 && len(rows) > 1 {
		rows = rows[1:] // which may be a header
	}
	p.table = rows.table(p.names)
	p.table.Line, p.width, p.most = p.rows[0].line, len(p.table.Names), len(p.table.Names)
	if !o.NamesEnds() {
		if err := p.refuseLookalikes(); err != nil {
			return err
		}
	}
	if p.dicts {
		err = p.findWeightKey()
	} else if p.Ends, err = p.table.Ends(o); err == nil {
		err = p.findWeight(comments)
	}
	if err == nil {
		p.numbers = p.rows.numeric(p.Source) && p.rows.numeric(p.Target)
		p.boundFields()
	}
	return err
}

func (p *planner) findWeight(comments []string) (err error) {
	o := p.options
	if p.weight, err = p.table.Weight(p.Ends, o.Weight); err != nil {
		return err
	}
	if p.names != nil {
		p.noteNamedColumns()
		return nil
	}
	if o.Weight != "" || p.width == 2 {
		return nil
	}
	if max(p.Source, p.Target) == 1 && !slices.Contains(konectWords(comments), "unweighted") {
		err = p.judgeThirdColumn()
	}
	if used := 2 + min(p.weight+1, 1); p.width > used {
		p.b.Note("Only %d of the %d columns were read. Choose others with source, target and weight.", used, p.width)
	}
	return err
}

func (p *planner) noteNamedColumns() {
	if p.names[p.Source] == "_start" && p.b.Prefixes() == [2]string{} {
		p.nodeColumn = columns.Neo4jNodeColumn(p.names)
	}
	if !p.Named && p.width > 2 {
		p.b.Note("The edges were taken from the columns %s and %s. Name others with source and target.", input.Excerpt(p.names[p.Source]), input.Excerpt(p.names[p.Target]))
	}
	for column, name := range p.names {
		switch plain := columns.PlainName(name); {
		case p.weight >= 0 || p.options.Weight != "":
			return
		case column == p.Source || column == p.Target || columns.IsIndex(plain):
		case columns.WeightRank(plain) > columns.NoWeight:
			p.b.Note("The column %s was not taken as weights, since most edges have no number in it.", input.Excerpt(name))
		case p.rows.most(func(r *sampleRow) bool { return isNumber(r.at(column)) }):
			p.b.Note("The numbers in column %s were not taken as weights. If they are, name the column with weight.", input.Excerpt(name))
			return
		}
	}
}

// judgeThirdColumn takes the numbers of a table without names as weights, unless they are times.
func (p *planner) judgeThirdColumn() error {
	rows := p.rows
	if 2*rows.count(thirdIsValue) < len(rows) || !rows.some(func(r *sampleRow) bool { _, ok := decimalMark('.').parse(r.at(2)); return ok }) {
		return nil
	}
	whole := rows.all(func(r *sampleRow) bool { return len(bytes.Trim(r.at(2), "0123456789")) == 0 })
	third := p.table.Column(2)
	switch epochs := third.HoldsEpochs(); {
	case epochs && whole:
		p.b.Note("Column 3 was taken as a time and not as a weight. If it is one, send weight=3.")
	case epochs && third.Rises(), whole && third.ResemblesTimes():
		return input.Ambiguous(rows[0].line, input.OneOf("weight", input.NoWeight, "3"),
			"column 3, with %s, may be a time or a weight: send weight=none or weight=3", input.Excerpt(rows[0].at(2)))
	default:
		p.weight = 2
	}
	return nil
}

func thirdIsValue(r *sampleRow) bool { return isNumber(r.at(2)) || !isWord(r.at(2)) }

// boundFields lets rows differ in length only where that cannot hide an id with the delimiter in it.
func (p *planner) boundFields() {
	p.fewest = max(p.Source, p.Target, p.weight) + 1
	spaced, ignoresWeights := p.delimiter == ' ', p.names == nil && p.options.Weight == input.NoWeight
	onlyWeightsFollow := func(r *sampleRow) bool { return len(r.fields) == 2 || isNumber(r.at(2)) }
	switch {
	case p.dicts:
	case ignoresWeights && (p.numbers || !spaced || p.rows.all(onlyWeightsFollow)):
		p.most = max(p.most, 3)
	case !spaced || p.most <= p.fewest:
	case p.numbers || p.names != nil || p.weight >= 0 || p.Named:
		p.most = maxColumns // the last column may be text with spaces
	default:
		p.fewest = p.most
	}
}

func (p *planner) findWeightKey() error {
	o := p.b.Options
	if cmp.Or(o.Source, "1") != "1" || cmp.Or(o.Target, "2") != "2" {
		return input.Errorf(0, input.CodeOption, "each row is two ids and their attributes, so there are no columns to choose: leave source and target out")
	}
	const mostKeys = 100
	var keys []string
	for i := range p.rows {
		for key := range dictItems(p.rows[i].at(2)) {
			if len(keys) < mostKeys && !slices.Contains(keys, string(key)) {
				keys = append(keys, string(key))
			}
		}
	}
	p.Ends, p.most = columns.Ends{Source: 0, Target: 1, Named: true}, 3
	at, err := columns.NamedWeight(keys, o.Weight)
	if at >= 0 {
		p.weightKey = keys[at]
	} else if o.Weight == "" {
		p.weightKey = "weight"
	}
	return err
}
