package columns

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A Rank says how well a name speaks for the weight.
type Rank int

// The ranks, the worst first.
const (
	NoWeight   Rank = iota
	Measure         // total_weight, cosine_similarity, jaccard
	UsualName       // value, score, count
	SureWeight      // weight
)

var (
	sureNames  = []string{"weight", "weights", "edgeweight", "combinedscore"}
	usualNames = strings.Fields(`value score count cost strength w wt capacity similarity frequency freq amount rating n
		gewicht poids peso`)
	measureName = regexp.MustCompile(`(weight|strength|similarity|correlation|affinity|jaccard|cosine|pearson|spearman|tanimoto|overlap|` +
		`^(corr?|(cos|)sim|r|rho|dice|pmi|npmi))(index|score|coefficient|coef|sim|corr|r)?$`)
	endName = regexp.MustCompile(`^(node|source|target|from|to|src|dst)(weight|strength)`) // source_weight is a node's
)

const mostFixes = 10

// WeightRank ranks a plain name.
func WeightRank(plain string) Rank {
	switch {
	case slices.Contains(sureNames, plain):
		return SureWeight
	case slices.Contains(usualNames, plain):
		return UsualName
	case measureName.MatchString(plain) && !endName.MatchString(plain):
		return Measure
	}
	return NoWeight
}

// Weight returns the column of weights, or -1. It is the one that the option names, or else the only one
// of the highest rank. Below SureWeight a column counts only if it holds numbers.
func (t *Table) Weight(ends Ends, option string) (int, error) {
	return t.weight(ends, option, func(column int) bool {
		// Digits are enough, so that a weight such as "5 km" is refused and not passed over.
		cells, sources, numbers := t.Column(column).Cells, t.Column(ends.Source).Cells, 0
		for row, cell := range cells {
			if len(sources[row]) > 0 && bytes.ContainsAny(cell, "0123456789") && cell[0]|0x20-'a' >= 26 {
				numbers++
			}
		}
		return t.Column(column).Kind != Time && 2*numbers >= len(cells)
	})
}

func (t *Table) weight(ends Ends, option string, holdsNumbers func(column int) bool) (int, error) {
	if option == input.NoWeight {
		return -1, nil
	}
	if option != "" {
		at, err := Find(t.Names, "weight", option, -1)
		if err == nil && (at == ends.Source || at == ends.Target) {
			err = input.Errorf(0, input.CodeOption, "weight names a column of node ids: name another, or also give source and target")
		}
		return at, err
	}
	plain := PlainNames(t.Names)
	best, found := Measure, []int(nil)
	for at, name := range plain {
		rank := WeightRank(name)
		if at > max(ends.Source, ends.Target) && t.holdsUnnamedValues(at, plain) {
			rank = Measure
		}
		if at == ends.Source || at == ends.Target || rank < best || rank < SureWeight && !holdsNumbers(at) {
			continue
		}
		if rank > best {
			best, found = rank, nil
		}
		found = append(found, at)
	}
	switch {
	case len(found) == 0:
		return -1, nil
	case best == SureWeight:
		return slices.MinFunc(found, func(a, b int) int { return slices.Index(sureNames, plain[a]) - slices.Index(sureNames, plain[b]) }), nil
	case len(found) == 1 && t.isMadeUpThird(found[0], plain) && t.Column(found[0]).ResemblesTimes():
		return -1, input.Ambiguous(0, input.OneOf("weight", input.NoWeight, t.option(found[0])),
			"the column %s may be a time or a weight: send weight=none, or name it with weight", input.Excerpt(t.Names[found[0]]))
	case len(found) == 1:
		return found[0], nil
	}
	var options []string
	for _, at := range found[:min(len(found), mostFixes)] {
		options = append(options, t.option(at))
	}
	return -1, input.Ambiguous(0, input.OneOf("weight", append(options, input.NoWeight)...),
		"both %s and %s could be the weight: name one with weight, or send weight=none", input.Excerpt(options[0]), input.Excerpt(options[1]))
}

// holdsUnnamedValues knows the column that pandas calls 0, and the last of 0, 1, 2 or of column_0, column_1, column_2.
// As in a third column without a header, Unix times are no weights.
func (t *Table) holdsUnnamedValues(at int, plain []string) bool {
	unnamed := plain[at] == "0" && !slices.Contains(plain, "1") || t.isMadeUpThird(at, plain)
	return unnamed && (t.Cells == nil || !t.Column(at).HoldsEpochs())
}

func (t *Table) isMadeUpThird(at int, plain []string) bool {
	stem, found := strings.CutSuffix(plain[at], "2")
	return found && t.Cells != nil && (stem == "" || stem == "column") && slices.Contains(plain, stem+"0") && !slices.Contains(plain, stem+"3")
}

// NamedWeight is Weight among attributes that hold numbers, and none of which is an end.
func NamedWeight(names []string, option string) (int, error) {
	t := Table{Names: names}
	return t.weight(Ends{Source: -1, Target: -1}, option, func(int) bool { return true })
}
