package build

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// noteTwins points out the first id that seems mistyped, or rewritten by another program. Ids stay as they are.
func (b *Builder) noteTwins(names *dataset.Names) {
	const mostCompared = 20_000 // bounds the time on graphs whose ids all have capitals
	spellings := map[string][]byte{}
	for at := 0; at < len(names.Texts.Ends) && len(spellings) < mostCompared; at++ {
		id := names.Texts.At(at)
		if id[0] <= '9' && bytes.Contains(id, []byte("E+")) && roundedNumber.Match(id) {
			b.Note("The id %s looks like a number that a spreadsheet has rounded, which can merge nodes. Format the column as text before saving it.", input.Excerpt(id))
			return
		}
		plain := plainSpelling(id)
		if plain == "" || plain == string(id) {
			continue
		}
		twin, found := spellings[plain]
		if !found {
			twin = []byte(plain)
			_, found = b.Lookup(twin)
		}
		if _, isNumber := dataset.ParseNumber(plain); isNumber && !found {
			_, found = names.Lookup(plain)
		}
		if found {
			b.Note("The ids %+.60q and %+.60q are two nodes, since ids are compared byte by byte. If they are one, spell them alike.", id, twin)
			return
		}
		spellings[plain] = id
	}
}

var (
	roundedNumber = regexp.MustCompile(`^\d([.,]\d+)?E\+\d+$`)
	typographic   = strings.NewReplacer("\u2018", "'", "\u2019", "'", "\u201c", `"`, "\u201d", `"`, "\u2013", "-", "\u200b", "", "\ufeff", "")
)

// plainSpelling undoes capitals and spare spaces, and what spreadsheets, word processors and file systems do to an id.
// It may be empty if there is nothing to undo.
func plainSpelling(id []byte) string {
	if id[0]-'0' <= 9 && bytes.IndexByte(id, '.') >= 0 {
		if value, ok := input.ParseFloat(id); ok && value < 1<<53 && value == math.Trunc(value) {
			return strconv.FormatInt(int64(value), 10)
		}
	}
	if !slices.ContainsFunc(id, func(c byte) bool { return c <= ' ' || c-'A' < 26 || c >= utf8.RuneSelf }) {
		return ""
	}
	words := strings.Fields(typographic.Replace(norm.NFKC.String(string(id))))
	return strings.ToLower(strings.Join(words, " "))
}
