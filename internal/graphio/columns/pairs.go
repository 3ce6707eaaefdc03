package columns

import (
	"cmp"
	"slices"
	"strings"
)

// usualPairs are the usual names of an edge's two columns, as PlainName spells them.
var usualPairs = [][2]string{
	{"source", "target"}, {"from", "to"}, {"src", "dst"}, {"src", "tgt"}, {"src", "trg"}, {"src", "dest"},
	{"src", "target"}, {"source", "dest"}, {"source", "destination"}, {"origin", "destination"}, {"origin", "dest"},
	{"sender", "receiver"}, {"sender", "recipient"}, {"head", "tail"}, {"subject", "object"}, {"parent", "child"},
	{"citing", "cited"}, {"follower", "followee"}, {"follower", "followed"}, {"following", "follower"},
	{"caller", "callee"}, {"ego", "alter"}, {"user", "item"}, {"user", "friend"}, {"bait", "prey"},
	{"orig", "dest"}, {"payer", "payee"}, {"winner", "loser"},
	{"quelle", "ziel"}, {"source", "cible"}, {"origen", "destino"}, {"origem", "destino"},
	{"start", "end"}, {"left", "right"}, {"row", "col"}, {"row", "column"},
}

// The ranks of a pair of names. Two pairs of the highest rank in a table make it ambiguous.
const (
	vaguePair     = iota + 1 // nameOrig and nameDest, x1 and x2, u and v
	everydayPair             // start and end, which often hold something else
	usualPair                // caller and callee, from_id and to_id, protein1 and protein2
	canonicalPair            // source and target
)

// A pair is two columns whose names belong together.
type pair struct {
	source, target int
	family         [2]string // the words that tell the two apart
	rank           int
	fit            int  // within a family: the bare words beat "id" beside them, which beats any other word
	sure           bool // ids would hardly look like these names
	series         bool // there is a third, as in x0, x1, x2 or a, b, c
}

// findPairs lists the pairs among the plain names, the best first.
func findPairs(plain []string) (pairs []pair) {
	const mostPairs = 64
	place := make(map[string]int, 8)
	for i, name := range slices.Backward(plain) {
		place[name] = i
	}
	for i, name := range plain {
		if name < "a" {
			continue
		}
		partner := func(other string, p pair) {
			if j, found := place[other]; found && p.fit > 0 && place[name] == i {
				p.source, p.target = i, j
				pairs = append(pairs, p)
			}
		}
		for _, words := range usualPairs {
			if rest, ok := strings.CutPrefix(name, words[0]); ok {
				partner(words[1]+rest, wordPair(words, rest))
			} else if rest, ok := strings.CutSuffix(name, words[0]); ok {
				partner(rest+words[1], wordPair(words, rest))
			}
		}
		// protein1 and protein2, node_a and node_b, user1_id and user2_id, pandas' level_0 and level_1.
		short := strings.TrimSuffix(name, "id")
		for _, marks := range [][]string{{"1", "2", "0", "3"}, {"a", "b", "c"}, {"level0", "level1"}, {"u", "v"}, {"i", "j"}} {
			if stem, ok := strings.CutSuffix(short, marks[0]); ok && isStem(stem, marks[0]) {
				p := markedPair(stem)
				p.series = slices.ContainsFunc(marks[2:], func(third string) bool { _, found := place[stem+third]; return found })
				partner(stem+marks[1]+name[len(short):], p)
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Or(b.rank-a.rank, b.fit-a.fit) })
	return pairs[:min(len(pairs), mostPairs)]
}

func wordPair(words [2]string, rest string) pair {
	p := pair{family: words, rank: usualPair, fit: wordFit(rest)}
	p.sure = p.fit > 1
	switch {
	case !p.sure && !IsNodeNoun(rest):
		p.rank = vaguePair
	case words == usualPairs[0]:
		p.rank = canonicalPair
	case rest == "" && slices.Contains([]string{"start", "left", "row"}, words[0]):
		p.rank = everydayPair
	}
	return p
}

func isStem(stem, mark string) bool {
	switch mark {
	case "u", "i":
		return stem == ""
	case "level0":
		return stem == "" || stem == "index"
	}
	return stem == "v" || len(stem) > 1 && stem[len(stem)-1] > '9'
}

func markedPair(stem string) pair {
	if IsNodeNoun(stem) {
		return pair{rank: usualPair, fit: 1}
	}
	return pair{rank: vaguePair, fit: min(wordFit(stem), 1)}
}

// wordFit says how well a word beside "source" or "1" speaks for a column of ids. 0 rules it out.
func wordFit(word string) int {
	for _, other := range []string{"time", "date", "year", "valid", "score", "weight", "value", "type", "port"} {
		if strings.HasPrefix(word, other) || word != "airport" && strings.HasSuffix(word, other) {
			return 0
		}
	}
	switch {
	case word == "":
		return 4
	case strings.HasSuffix(word, "id"):
		return 3
	case word == "node" || word == "vertex" || word == "name":
		return 2
	}
	return 1
}

// HasPair reports whether two of the names are usual for an edge's ends.
func HasPair(names []string) bool { return len(findPairs(PlainNames(names))) > 0 }

// HasSurePair is HasPair without the names that ids could well have, such as node1 and node2.
func HasSurePair(names []string) bool {
	return slices.ContainsFunc(findPairs(PlainNames(names)), func(p pair) bool { return p.sure })
}
