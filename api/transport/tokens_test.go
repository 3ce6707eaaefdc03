package transport

import (
	"strings"
	"testing"
)

func TestParseTokens(t *testing.T) {
	const redToken, blueToken = "red-0123456789abcdef", "blue-0123456789abcdef"
	tokens, err := ParseTokens("\ufeff# staff\r\n\r\nred\t" + redToken + "\r\n  red " + redToken + "2\r\nblue " + blueToken)
	if err != nil || len(tokens) != 3 || tokens.Tenants() != 2 {
		t.Errorf("%d tokens of %d tenants: %v", len(tokens), tokens.Tenants(), err)
	}
	for text, want := range map[string]string{
		"# nothing\n": "no token", redToken: "line 1", "\n" + redToken + " red": "line 2", "r/d " + redToken: "name",
		"red " + redToken + "\nblue " + redToken: "another tenant",
	} {
		if _, err := ParseTokens(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), redToken) {
			t.Errorf("ParseTokens(%q) = %v, want an error that has %q and no token", text, err, want)
		}
	}
}
