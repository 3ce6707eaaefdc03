package columns

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/eigencut/eigencut/internal/graphio/input"
)

// PlainName drops what varies between spellings of a column's name: case, punctuation, and Neo4j's types and groups.
func PlainName(name string) string {
	name = strings.ReplaceAll(strings.ToLower(name), "(s)", "")
	if open := strings.IndexAny(name, "(["); open > 0 {
		name = name[:open]
	}
	if before, after, found := strings.Cut(name, ":"); found {
		name = before
		if before == "" || strings.HasSuffix(after, "_id") {
			name = after
		}
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, name)
}

// PlainNames applies PlainName to each.
func PlainNames(names []string) []string {
	plain := make([]string, len(names))
	for i, name := range names {
		plain[i] = PlainName(name)
	}
	return plain
}

// Find finds the column that an option gives by name, in any letter case, or by number.
func Find(names []string, option, value string, otherwise int) (int, error) {
	if value == "" {
		return otherwise, nil
	}
	if at := slices.Index(names, value); at >= 0 {
		return at, nil
	}
	if at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, value) }); at >= 0 {
		return at, nil
	}
	if number, err := strconv.Atoi(value); err == nil && number >= 1 && number <= len(names) {
		return number - 1, nil
	}
	return -1, input.Errorf(0, input.CodeOption, "%s is %q, but the columns are %s: give one of them, or its number from 1", option, value, List(names))
}

// List quotes the first names, for a message.
func List(names []string) string {
	const most = 12
	if len(names) == 0 {
		return "none"
	}
	quoted := make([]string, 0, most+1)
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, input.Excerpt(name))
	}
	if len(names) > most {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, ", ")
}

// IsIndex knows the plain names of the row numbers and keys that pandas, R and databases put first.
func IsIndex(plain string) bool {
	return strings.HasPrefix(plain, "unnamed") || slices.Contains(indexNames, plain)
}

// NamesRowNumbers knows the names of an index that is seldom the id of a node.
func NamesRowNumbers(name string) bool {
	plain := PlainName(name)
	return IsIndex(plain) && plain != "id" || plain == "row" || plain == "idx"
}

var (
	indexNames = []string{"", "index", "id", "edgeid", "linkid", "actionid", "interactionid", "relationshipid", "rowid", "indexlevel0"}
	timeNames  = []string{"t", "ts", "time", "timestamp", "date", "datetime", "year", "createdat"}
)

// IsSideColumn knows the plain names of weights and times, which stand beside the ids.
func IsSideColumn(plain string) bool {
	return WeightRank(plain) > NoWeight || slices.Contains(timeNames, plain)
}

// IsNodeNoun knows the words that people name columns of ids with, and hardly ever nodes.
func IsNodeNoun(plain string) bool {
	plain = strings.TrimRight(plain, "0123456789")
	for _, suffix := range []string{"id", "name", "s"} {
		if len(plain) > len(suffix) {
			plain = strings.TrimSuffix(plain, suffix)
		}
	}
	return slices.Contains(nodeNouns, plain)
}

var nodeNouns = strings.Fields(`id name node vertex entity column col field source target person people user member friend contact
	follower employee manager student teacher author coauthor paper actor character hero comic movie film artist song
	customer client buyer seller supplier product item company account device merchant shop store page url link domain
	word term tag hashtag gene protein drug disease city country airport station team player group label neighbor neighbour`)

// The usual names of a table of labels, the surest first. Beside a community, a label is a display name.
var (
	nodeNames  = []string{"node", "nodeid", "id", "vertex", "name"}
	classNames = []string{"truth", "community", "class", "cluster", "group", "modularityclass", "category", "label"}
	ownName    = regexp.MustCompile(`^(node|community|confidence|label|side|previous|memberships|level\d+)$`)
)

// NamesClasses reports whether the names are the usual ones of a node and its label.
func NamesClasses(names []string) bool {
	plain := PlainNames(names)
	return firstNamed(plain, nodeNames) >= 0 && firstNamed(plain, classNames) >= 0
}

// Classes finds the columns of a node and its label. The option may name the label's.
func Classes(names []string, option string) (node, class int, err error) {
	plain := PlainNames(names)
	node, class = firstNamed(plain, nodeNames), firstNamed(plain, classNames)
	var added []string // to a table that the service wrote
	for at, name := range plain {
		if !ownName.MatchString(name) && !IsIndex(name) {
			added = append(added, names[at])
		}
	}
	switch written := slices.Contains(plain, "node") && slices.Contains(plain, "community"); {
	case option != "":
		class, err = Find(names, "column", option, class)
	case !written || len(added) == 0 || plain[class] == "truth":
	case len(added) == 1:
		class = slices.Index(names, added[0])
	default:
		err = input.Ambiguous(0, input.OneOf("column", added[:min(len(added), mostFixes)]...), "each of the columns %s could hold the labels: name one with column", List(added))
	}
	// What no name gives is the first free column.
	free := func(taken int) int {
		first := 0
		if len(plain) > 2 && IsIndex(plain[0]) {
			first = 1
		}
		if first == taken {
			return first + 1
		}
		return first
	}
	if node < 0 {
		node = free(class)
	}
	if class < 0 {
		class = free(node)
	}
	return node, class, err
}

// firstNamed returns the column that has the surest of the usual names, or -1.
func firstNamed(plain, usual []string) int {
	for _, name := range usual {
		if at := slices.Index(plain, name); at >= 0 {
			return at
		}
	}
	return -1
}
