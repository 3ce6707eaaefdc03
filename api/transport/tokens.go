package transport

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// Tokens maps bearer tokens to tenants. It holds digests, so the time that a look-up takes says nothing of a token.
type Tokens map[[sha256.Size]byte]string

// minTokenLength also catches a line with its fields swapped, which would make the tenant's name its password.
const minTokenLength = 16

var tenantPattern = regexp.MustCompile(`^[\w.@-]{1,64}$`)

// ParseTokens reads lines of the form "tenant token". Lines that start with # are comments.
// Its errors quote nothing from the text.
func ParseTokens(text string) (Tokens, error) {
	tokens := Tokens{}
	for i, line := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		if err := tokens.add(fields); err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	if len(tokens) == 0 {
		return nil, errors.New("it holds no token: write one a line, as a tenant's name, a space and the token")
	}
	return tokens, nil
}

func (t Tokens) add(fields []string) error {
	switch {
	case len(fields) != 2:
		return errors.New("write a tenant's name, a space and the token")
	case len(fields[1]) < minTokenLength:
		return fmt.Errorf("the token, which comes after the tenant's name, needs at least %d characters", minTokenLength)
	case !tenantPattern.MatchString(fields[0]):
		return errors.New("a tenant's name is up to 64 letters, digits and the marks . _ @ -")
	}
	digest := sha256.Sum256([]byte(fields[1]))
	if tenant, known := t[digest]; known && tenant != fields[0] {
		return errors.New("this token already belongs to another tenant")
	}
	t[digest] = fields[0]
	return nil
}

// Tenants counts the distinct tenants.
func (t Tokens) Tenants() int {
	names := map[string]bool{}
	for _, name := range t {
		names[name] = true
	}
	return len(names)
}

// HasTenant reports whether some token belongs to the tenant.
func (t Tokens) HasTenant(tenant string) bool {
	for _, name := range t {
		if name == tenant {
			return true
		}
	}
	return false
}
