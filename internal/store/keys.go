package store

import (
	"crypto/rand"
	"strings"
)

// IDLength is the length of a key after its first letter, which tells its kind. It holds 100 bits.
const IDLength = 20

// NewKey returns a key that was never used, starting with kind.
func NewKey(kind string) string { return kind + strings.ToLower(rand.Text()[:IDLength]) }
