package graphio

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// noteTwins points out the first id that another program seems to have rewritten. Ids stay as they are.
func (b *builder) noteTwins(names *Names) error {
	for at := range names.Texts.Ends {
		if at%batchRows == 0 && b.ctx.Err() != nil {
			return b.canceled()
		}
		id := names.Texts.At(at)
		if id[0] <= '9' && bytes.Contains(id, []byte("E+")) && roundedNumber.Match(id) {
			b.note("The id %s looks like a number that a spreadsheet has rounded, which can merge nodes. Format the column as text before saving it.", excerpt(id))
			return nil
		}
		if twin := plainTwin(id); twin != "" && twin != string(id) {
			if _, found := names.Lookup(twin); found {
				b.note("The ids %+.60q and %+.60q are two nodes, since ids are compared byte by byte. If they are one, spell them alike.", id, twin)
				return nil
			}
		}
	}
	return nil
}

var (
	roundedNumber = regexp.MustCompile(`^\d([.,]\d+)?E\+\d+$`)
	typographic   = strings.NewReplacer("\u2018", "'", "\u2019", "'", "\u201c", `"`, "\u201d", `"`, "\u2013", "-", "\u200b", "", "\ufeff", "")
)

// plainTwin undoes what spreadsheets, word processors and file systems do to an id. It is empty if there is nothing to undo.
func plainTwin(id []byte) string {
	switch {
	case id[0] == ' ' || id[len(id)-1] == ' ' || slices.ContainsFunc(id, func(c byte) bool { return c >= utf8.RuneSelf }):
		return strings.TrimSpace(typographic.Replace(norm.NFKC.String(string(id))))
	case id[0]-'0' <= 9 && bytes.IndexByte(id, '.') >= 0:
		if value, ok := parseFloat(id); ok && value < 1<<53 && value == math.Trunc(value) {
			return strconv.FormatInt(int64(value), 10)
		}
	}
	return ""
}
