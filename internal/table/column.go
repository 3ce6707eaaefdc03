package table

// An ID names a node: by Number if that is 0 or more, and otherwise by Text.
// Text formats write both kinds as text.
type ID struct {
	Number int64
	Text   []byte
}

// An IDSpace is all the ids of a graph. It decides the type of a column, which is then the same on every page.
type IDSpace interface {
	// Integers reports whether every id is the plain spelling of an int64, and whether of a uint64.
	Integers() (signed, unsigned bool)
}

// A Share is the part of a node that belongs to a community.
type Share struct {
	Community int32
	Share     float32
}

type kind int

const (
	intKind kind = iota
	floatKind
	probabilityKind
	textKind
	idKind
	idListKind
	vectorKind
	intListKind
	shareListKind
)

// A Column gives each row of type R a value. Only the function of its kind is set, and is safe for concurrent use.
type Column[R any] struct {
	name string
	kind kind

	integer     func(R) int64
	float       func(R) float64
	probability func(R) float32
	text        func(R) []byte
	id          func(R) ID
	idList      func(R) []ID
	vector      func(R) []float32
	intList     func(R) []int32
	shareList   func(R) []Share

	width int     // of each vector
	space IDSpace // of the ids, or nil
}

// Ints is a column of whole numbers.
func Ints[R any](name string, value func(R) int64) Column[R] {
	return Column[R]{name: name, kind: intKind, integer: value}
}

// Floats is a column of finite numbers. NaN stands for a missing value.
func Floats[R any](name string, value func(R) float64) Column[R] {
	return Column[R]{name: name, kind: floatKind, float: value}
}

// Probabilities is a column of numbers from 0 to 1, which are written as RoundProbability gives them.
func Probabilities[R any](name string, value func(R) float32) Column[R] {
	return Column[R]{name: name, kind: probabilityKind, probability: value}
}

// Texts is a column of valid UTF-8.
func Texts[R any](name string, value func(R) []byte) Column[R] {
	return Column[R]{name: name, kind: textKind, text: value}
}

// IDs is a column of node ids.
func IDs[R any](name string, value func(R) ID) Column[R] {
	return Column[R]{name: name, kind: idKind, id: value}
}

// IDLists is a column of ranked lists of node ids. CSV holds the first of each list.
func IDLists[R any](name string, value func(R) []ID) Column[R] {
	return Column[R]{name: name, kind: idListKind, idList: value}
}

// Among lets Parquet and Arrow write a column's ids as integers, if all those of the space are.
func (c Column[R]) Among(space IDSpace) Column[R] {
	c.space = space
	return c
}

// IntLists is a column of lists of whole numbers. CSV puts spaces between them.
func IntLists[R any](name string, value func(R) []int32) Column[R] {
	return Column[R]{name: name, kind: intListKind, intList: value}
}

// Shares is a column of lists of shares. CSV writes them as "3:0.6 7:0.4".
func Shares[R any](name string, value func(R) []Share) Column[R] {
	return Column[R]{name: name, kind: shareListKind, shareList: value}
}

// Vectors is a column of lists of one width. CSV spreads it over the columns x1, x2 and so on.
func Vectors[R any](name string, width int, value func(R) []float32) Column[R] {
	return Column[R]{name: name, kind: vectorKind, vector: value, width: width}
}
