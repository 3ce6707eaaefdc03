package attributes

import "bytes"

// The ranks of what may serve as a display name, the worst first.
const (
	DrawnRank = iota + 1
	NameRank
	OwnLabelRank
)

// LabelRank says how well a node's attribute serves as its display name. 0 rules it out.
func LabelRank(name []byte) int {
	switch {
	case bytes.EqualFold(name, []byte("label")):
		return OwnLabelRank
	case bytes.EqualFold(name, []byte("name")):
		return NameRank
	}
	return 0
}

// A Label keeps the display name of the highest rank.
type Label struct {
	Text []byte
	rank int
}

// Offer keeps a copy of the text if its rank is the highest so far.
func (l *Label) Offer(rank int, text []byte) {
	if rank > l.rank && len(text) > 0 {
		l.Text, l.rank = append(l.Text[:0], text...), rank
	}
}

// Reset makes ready for the next node.
func (l *Label) Reset() { l.Text, l.rank = l.Text[:0], 0 }
