package result

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/eigencut/eigencut/internal/table"
)

// search keeps the nodes whose id or display name contains the text, in any case. Those that equal it come first.
func (c *Clustering) search(nodes table.Rows[int32], text string) (table.Rows[int32], error) {
	if err := c.reserve(8 * int64(nodes.Span)); err != nil {
		return nodes, err
	}
	wanted := appendFolded(nil, []byte(text))
	var exact, partial []int32
	var id, label, written []byte
	for node := range nodes.All() {
		written = c.Names.AppendID(written[:0], node)
		id = appendFolded(id[:0], written)
		if c.Names.HasLabels() {
			label = appendFolded(label[:0], c.Names.Labels.At(int(node)))
		}
		switch {
		case bytes.Equal(id, wanted) || bytes.Equal(label, wanted):
			exact = append(exact, node)
		case bytes.Contains(id, wanted) || bytes.Contains(label, wanted):
			partial = append(partial, node)
		}
	}
	return table.List(slices.Insert(partial, 0, exact...)), nil
}

// appendFolded goes through upper case, so that the two small sigmas become one.
func appendFolded(dst, text []byte) []byte {
	for _, r := range string(text) {
		dst = utf8.AppendRune(dst, unicode.ToLower(unicode.ToUpper(r)))
	}
	return dst
}
