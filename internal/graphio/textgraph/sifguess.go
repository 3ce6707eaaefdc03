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

// A sifSample is the head of a file, read as if it were SIF. The format has no signature, and "node relation node"
// must be told from "node node attribute". What is not surely SIF is left to the rule for columns.
type sifSample struct {
	tabs                        bool
	first                       []string // the first row with neighbors
	sources, relations, targets map[string]int
	// Counts of rows with neighbors, and of those among them that have a usual relation, the first one's width,
	// another delimiter, and a word as a target.
	rows, usual, alike, punctuated, words int
}

// IsSIF looks for a second column that holds relations: Cytoscape's, or a few words between ids that recur on both sides.
func IsSIF(src *input.Source) bool {
	const fewestTargets = 5
	s, possible := sampleSIF(src)
	if !possible || 2*s.usual >= s.rows {
		return possible
	}
	relations, targets := len(s.relations), len(s.targets)
	if s.isTable() || s.punctuated > 0 || relations >= min(targets, s.rows) || s.mayHaveHeader() {
		return false
	}
	shared := false
	for target := range s.targets {
		shared = shared || s.sources[target] > 0
	}
	if s.words == 0 { // Weights and times are numbers too, and may happen to equal an id.
		return shared && (relations == 1 || fewestTargets*relations <= targets)
	}
	return shared || s.hasHeading() || relations == 1 && targets >= fewestTargets
}

// sampleSIF gives up as soon as a row shows that the second column holds no relations.
func sampleSIF(src *input.Source) (s sifSample, possible bool) {
	s = sifSample{sources: map[string]int{}, relations: map[string]int{}, targets: map[string]int{}}
	for line := range src.HeadLines() {
		if s.tabs = !isSIFComment(line) && hasInnerTab(line); s.tabs || bytes.IndexByte(src.Head, '\t') < 0 {
			break
		}
	}
	var row [][]byte
	for line := range src.HeadLines() {
		rest := line
		if row = splitSIF(row[:0], &rest, s.tabs, input.HeadBytes); len(row) > 0 && !isSIFComment(line) && !s.add(row, line) {
			return s, false
		}
	}
	return s, s.rows > 0
}

// add reports whether the file can still be SIF.
func (s *sifSample) add(row [][]byte, line []byte) bool {
	punctuated := !s.tabs && bytes.ContainsAny(line, ",;|")
	if s.sources[string(row[0])]++; len(row) < 3 {
		return s.usual > 0 || len(row) == 1 && !punctuated
	}
	relation := string(row[1])
	if input.IsFloat(row[1]) || s.sources[relation] > 0 || s.relations[string(row[0])] > 0 || input.StartsWithAny(row[2], "{") {
		return false
	}
	if s.rows++; s.rows == 1 {
		s.first = strings.Split(string(bytes.Join(row, []byte("\t"))), "\t")
	}
	s.relations[relation]++
	for _, target := range row[2:] {
		s.targets[string(target)]++
	}
	s.usual += count(slices.Contains(sifRelations, columns.PlainName(relation)))
	s.alike += count(len(row) == len(s.first))
	s.punctuated += count(punctuated)
	s.words += count(s.rows > 1 && len(row[2]) > 0 && row[2][0] > '9')
	isHeader := func() bool { return bytes.Contains(line, []byte(`","`)) || s.usual == 0 && columns.HasPair(s.first) }
	return s.rows > 1 || !isHeader()
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// isTable knows rows of one width, whose further columns are hardly neighbors.
func (s *sifSample) isTable() bool { return len(s.first) > 3 && s.alike == s.rows && s.rows > 2 }

func (s *sifSample) hasHeading() bool {
	return s.rows > 1 && s.relations[s.first[1]] == 1 && slices.Contains(sifHeadings, columns.PlainName(s.first[1]))
}

// mayHaveHeader reports whether the first row has no usual word, and no field that occurs in another row.
func (s *sifSample) mayHaveHeader() bool {
	if s.rows < 2 || s.hasHeading() || slices.Contains(sifRelations, columns.PlainName(s.first[1])) {
		return false
	}
	uses := func(id string) int { return s.sources[id] + s.targets[id] }
	return s.relations[s.first[1]] == 1 && uses(s.first[0]) == 1 && uses(s.first[2]) == 1
}

// settle says whether the first row is a header, and refuses what the rows leave open.
func (s *sifSample) settle(o input.Options) (header bool, err error) {
	switch {
	case o.Input == "" && s.punctuated == s.rows:
		err = input.Ambiguous(0, input.OneOf("input", "sif", "csv"), "the rows may be SIF, or a table whose ids hold spaces: send input=sif or input=csv")
	case o.Input == "" && s.isTable():
		fixes := []input.Fix{{"source": "1", "target": "3", "weight": "4"}, {"source": "1", "target": "3"}, {"input": "sif"}}
		err = input.Ambiguous(0, fixes, "column 4 may describe the edges, or hold more neighbors as in SIF: send source=1&target=3, with weight=4 if it is one, or input=sif")
	case o.Header != nil:
		return *o.Header, nil
	case s.mayHaveHeader():
		fixes := input.Joined(input.Fix{"input": "sif"}, input.OneOf("header", "true", "false"))
		err = input.Ambiguous(0, fixes, "the first row may be a header or an edge, since its fields occur in no other row: send input=sif with header=true or header=false")
	}
	return s.hasHeading(), err
}
