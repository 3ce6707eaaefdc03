package api

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/munnerz/goautoneg"

	"github.com/eigencut/eigencut/internal/options"
	"github.com/eigencut/eigencut/internal/table"
)

// What routes offer, the default first.
var (
	jsonOnly     = []table.Format{table.JSON}
	rowFormats   = []table.Format{table.JSON, table.NDJSON, table.CSV, table.Parquet, table.Arrow}
	graphFormats = append(slices.Clip(rowFormats), table.GraphML)
)

// mediaTypes lists the names by which a format is asked for. It is sent under the first.
var mediaTypes = map[table.Format][]string{
	table.JSON:    {"application/json"},
	table.NDJSON:  {"application/x-ndjson", "application/ndjson", "application/jsonl"},
	table.CSV:     {"text/csv"},
	table.Parquet: {"application/vnd.apache.parquet"},
	table.Arrow:   {"application/vnd.apache.arrow.file"},
	table.GraphML: {"application/graphml+xml"},
}

func contentType(format table.Format) string {
	if format == table.CSV {
		return "text/csv; charset=utf-8"
	}
	return mediaTypes[format][0]
}

// chooseFormat takes the format that was named, or else the offer that Accept prefers.
func (c *call) chooseFormat(offers []table.Format) (table.Format, error) {
	if named := c.options.Format; named != "" {
		if !slices.Contains(offers, named) {
			return "", options.Invalid("format %q is not one that this route writes: use one of %s", named, list(offers))
		}
		return named, nil
	}
	accept := strings.Join(c.Request.Header["Accept"], ",")
	if accept == "" || accept == "*/*" {
		return offers[0], nil
	}
	// goautoneg.Negotiate would take q=0 for a wish, and rank a precise range above a higher q.
	ranges := goautoneg.ParseAccept(strings.ToLower(accept))
	var best table.Format
	var bestMatch match
	for _, offer := range offers {
		if m := matchOf(ranges, mediaTypes[offer]); m.beats(bestMatch) {
			best, bestMatch = offer, m
		}
	}
	if best == "" {
		return "", refuse(http.StatusNotAcceptable, "not_acceptable",
			fmt.Sprintf("Accept allows nothing that this route writes: leave it out, or give one of %s as format", list(offers)))
	}
	return best, nil
}

// A match is the most specific media range that covers a format (RFC 9110, section 12.5.1).
type match struct {
	quality     float64
	specificity int // 1 for */*, 2 for type/* and 3 for a full name
}

func (m match) beats(other match) bool {
	if m.quality != other.quality {
		return m.quality > other.quality
	}
	return m.quality > 0 && m.specificity > other.specificity
}

func matchOf(ranges []goautoneg.Accept, names []string) (best match) {
	for _, r := range ranges {
		m := match{quality: r.Q}
		switch {
		case slices.Contains(names, r.Type+"/"+r.SubType):
			m.specificity = 3
		case r.SubType == "*" && strings.HasPrefix(names[0], r.Type+"/"):
			m.specificity = 2
		case r.Type == "*":
			m.specificity = 1
		}
		if m.specificity > best.specificity {
			best = m
		}
	}
	return best
}

func list[T ~string](names []T) string {
	return strings.Join(viewAll(names, func(name *T) string { return string(*name) }), ", ")
}
