package edgelist

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"

	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// findColumns settles the columns of ids and weights, and how many fields a row may have.
func (p *planner) findColumns(comments []string) (err error) {
	o := p.options
	// R's write.table numbers the rows, and has no name above the numbers.
	if p.rows.width() == len(p.names)+1 && p.rows.ascends(0) && (p.sample.text[p.rows[0].pos] == '"' || p.rows.countsRows()) {
		p.names = slices.Insert(p.names, 0, "")
	}
	names := p.names
	for column := range p.rows.width() {
		if p.names == nil {
			names = append(names, strconv.Itoa(column+1))
		}
	}
	p.table, p.width, p.most = p.rows.table(names), len(names), len(names)
	if !o.NamesEnds() {
		if err := p.refuseOtherFormats(); err != nil {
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

// findWeight first makes sure of the ends, since the weights mean nothing in a table of another kind.
func (p *planner) findWeight(comments []string) (err error) {
	o := p.options
	if !o.NamesEnds() {
		if err := cmp.Or(p.refuseLists(), p.refuseCells(), p.refuseLikelierEnds()); err != nil {
			return err
		}
	}
	if p.weight, err = (columns.Table{Names: p.table.Names, Kind: p.weightKind}).Weight(p.Ends, o.Weight); err != nil {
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

// weightKind takes any digits for a number, so that a weight such as "5 km" is refused and not passed over.
func (p *planner) weightKind(column int) columns.Kind {
	if 2*p.rows.count(func(r *sampleRow) bool { return len(r.at(p.Source)) > 0 && digits(r.at(column)) > 0 }) < len(p.rows) {
		return columns.Text
	}
	return columns.Number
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
	switch epochs := rows.areEpochs(2); {
	case epochs && whole:
		p.b.Note("Column 3 was taken as a time and not as a weight. If it is one, send weight=3.")
	case epochs && rows.neverFalls(2), whole && (rows.areDates(2) || rows.isClock(2)):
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
