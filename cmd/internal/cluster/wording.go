package cluster

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/eigencut/eigencut/internal/options"
)

// explain writes a problem for a shell: the file, the cause, and each fix as flags.
func explain(p *problem, inputs []string) string {
	var text strings.Builder
	text.WriteString("eigencut: ")
	if located := p.Line > 0 || p.Row > 0; located && len(inputs) == 1 && inputs[0] != standardStream {
		text.WriteString(inputs[0] + ": ")
	}
	switch p.Code {
	case codeCommand:
		text.WriteString(p.Detail)
	case "unauthorized":
		text.WriteString("the server needs a token that it knows: put one in EIGENCUT_TOKEN")
	default:
		text.WriteString(forShell(p.Detail))
	}
	for _, fix := range p.Fixes {
		text.WriteString("\n  try:")
		for _, name := range slices.Sorted(maps.Keys(fix)) {
			fmt.Fprintf(&text, " --%s=%s", name, shellWord(fix[name]))
		}
	}
	return text.String() + "\n"
}

func shellWord(text string) string {
	if regexp.MustCompile(`^[\w.,:/@+-]+$`).MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// forShell turns the service's advice on requests into advice on a command. It leaves quoted text, which is the user's, as it is.
// The patterns are compiled here, since most runs have nothing to say.
func forShell(message string) string {
	option := `(?:` + strings.Join(options.Names(options.Command), "|") + `)`
	for _, rule := range []struct{ pattern, replacement string }{
		{`(?:, and send (?:it|the file) with|, as in) curl --data-binary.*`, ""},
		{`comment=%[0-9A-F]{2} \(which is (.)\)`, "comment='$2'"},
		{`\b([Tt]he) body\b`, "$2 file"},
		{`(^|[:,] |\bor |\band )send `, "${2}use "},
		{`(?: |&)(` + option + `=)`, " --$2"},
	} {
		message = replaceUnquoted(message, rule.pattern, rule.replacement)
	}
	return message
}

// replaceUnquoted numbers the pattern's groups from 2.
func replaceUnquoted(text, pattern, replacement string) string {
	quotedOr := regexp.MustCompile(`("(?:[^"\\]|\\.)*")|` + pattern)
	return quotedOr.ReplaceAllStringFunc(text, func(match string) string {
		if strings.HasPrefix(match, `"`) {
			return match
		}
		return quotedOr.ReplaceAllString(match, replacement)
	})
}
