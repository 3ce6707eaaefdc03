package textgraph

import (
	"bytes"
	"slices"
	"strings"

	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// sifRelations are the interaction types of Cytoscape's manual and exports, as PlainName spells them.
var sifRelations = strings.Fields(`pp pd pr rc cr gl pm mp interactswith interacts activates inhibits binds regulates`)

// sifHeadings name the middle column in a header, which the format does not provide for but spreadsheets add.
var sifHeadings = []string{"interaction", "interactiontype", "relation", "relationship", "type", "edgetype", "predicate"}

// A sifSample is the head of a file, read as if it were SIF. The format has no signature,
// and "node relation node" must be told from "node node attribute".
type sifSample struct {
	tabs  bool
	first []string // the first row with neighbors
	// Counts of rows: with neighbors, with a usual relation, as wide as the first, and with two fields.
	rows, usual, alike, pairs   int
	sources, relations, targets map[string]int
	lines, punctuatedLines      int
	csvHeader                   bool // the first line is one word with commas or semicolons, or has them between quotes
	wordTargets                 bool // a target is no number, date or time
}

// IsSIF looks for a second column that holds relations, and not nodes.
func IsSIF(src *input.Source) bool {
	s, possible := sampleSIF(src)
	if !possible {
		return false
	}
	may, _ := s.verdict()
	return may
}

// sampleSIF gives up as soon as the second column shows itself to hold nodes.
func sampleSIF(src *input.Source) (s sifSample, possible bool) {
	s = sifSample{tabs: hasSIFTabs(src), sources: map[string]int{}, relations: map[string]int{}, targets: map[string]int{}}
	var row [][]byte
	for line := range src.HeadLines() {
		rest := line
		if row = splitSIF(row[:0], &rest, s.tabs, input.HeadBytes); len(row) == 0 || isSIFComment(line) {
			continue
		}
		if s.lines++; (!s.tabs || len(row) < 3) && bytes.ContainsAny(line, ",;|") {
			s.punctuatedLines, s.csvHeader = s.punctuatedLines+1, s.csvHeader || s.lines == 1 && (len(row) == 1 || bytes.Contains(line, []byte(`","`)))
		}
		if !s.add(row) {
			return s, false
		}
	}
	return s, s.rows > 0
}

func hasSIFTabs(src *input.Source) bool {
	if bytes.IndexByte(src.Head, '\t') < 0 {
		return false
	}
	for line := range src.HeadLines() {
		if !isSIFComment(line) && hasInnerTab(line) {
			return true
		}
	}
	return false
}

// alsoCSV reports whether every line would split at commas or semicolons too.
func (s *sifSample) alsoCSV() bool { return s.punctuatedLines == s.lines }

// add reports whether the file can still be SIF.
func (s *sifSample) add(row [][]byte) bool {
	s.sources[string(row[0])]++
	if len(row) < 3 {
		const mostLoneNodes = 20
		s.pairs += len(row) - 1
		return s.pairs <= s.usual+1 && (s.punctuatedLines == 0 || len(s.sources) <= s.usual+mostLoneNodes)
	}
	relation := string(row[1])
	if input.IsFloat(row[1]) || s.sources[relation] > 0 || s.relations[string(row[0])] > 0 || input.StartsWithAny(row[2], "{") {
		return false
	}
	usual := slices.Contains(sifRelations, columns.PlainName(relation))
	if s.rows++; s.rows == 1 {
		for _, field := range row {
			s.first = append(s.first, string(field))
		}
		if !usual && columns.HasPair(s.first) {
			return false
		}
	}
	if usual {
		s.usual++
	}
	if len(row) == len(s.first) {
		s.alike++
	}
	s.relations[relation]++
	for _, target := range row[2:] {
		s.targets[string(target)]++
		s.wordTargets = s.wordTargets || s.rows > 1 && len(target) > 0 && target[0] > '9'
	}
	return true
}

// verdict says whether the rows may be SIF, and whether they surely are: by usual relations,
// or by a few of their own between ids that recur on both sides.
func (s *sifSample) verdict() (may, sure bool) {
	const fewestTargets = 5
	table := len(s.first) > 3 && s.alike == s.rows && s.rows > 2 // whose further columns are hardly neighbors
	if s.usual > 0 && 2*s.usual >= s.rows {
		return !s.alsoCSV() || !s.csvHeader, !table && !s.alsoCSV()
	}
	relations, targets := len(s.relations), len(s.targets)
	if table || s.punctuatedLines > 0 || s.pairs > 0 || relations >= min(targets, s.rows) {
		return false, false
	}
	shared := false
	for target := range s.targets {
		shared = shared || s.sources[target] > 0
	}
	if !s.wordTargets { // Weights and times are numbers too, and may happen to equal an id.
		return shared && 2*relations <= targets, shared && relations == 1
	}
	return shared || targets > 2*relations, shared || s.firstIsHeading() || relations == 1 && targets >= fewestTargets
}

func (s *sifSample) firstIsHeading() bool {
	return s.rows > 1 && s.relations[s.first[1]] == 1 && slices.Contains(sifHeadings, columns.PlainName(s.first[1]))
}

// settle says whether the first row is a header, and refuses what the rows leave open.
func (s *sifSample) settle(o input.Options) (header bool, err error) {
	_, sure := s.verdict()
	switch {
	case sure || o.Input != "":
	case s.alsoCSV():
		return false, input.Ambiguous(0, input.OneOf("input", "sif", "csv"), "the rows may be SIF, or a table whose ids hold spaces: send input=sif or input=csv")
	default:
		fixes := []input.Fix{{"input": "sif"}, {"source": "1", "target": "3"}, {"source": "1", "target": "2"}}
		return false, input.Ambiguous(0, fixes, "column 2 has few values, so it may hold kinds of edges as in SIF: send input=sif if all later fields are neighbors, or name the columns, as in source=1&target=3")
	}
	if o.Header != nil || s.rows < 2 || s.firstIsHeading() {
		return input.On(o.Header) || o.Header == nil && s.rows > 1, nil
	}
	uses := func(id string) int { return s.sources[id] + s.targets[id] }
	alone := s.relations[s.first[1]] == 1 && uses(s.first[0]) == 1 && uses(s.first[2]) == 1
	if alone && !slices.Contains(sifRelations, columns.PlainName(s.first[1])) {
		fixes := []input.Fix{{"input": "sif", "header": "true"}, {"input": "sif", "header": "false"}, {"source": "1", "target": "2", "header": "true"}}
		return false, input.Ambiguous(0, fixes, "the first row may be a header or an edge, since its fields occur in no other row: send input=sif with header=true or header=false, or name the columns with source and target")
	}
	return false, nil
}
