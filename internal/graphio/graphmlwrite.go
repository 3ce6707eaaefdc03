package graphio

import (
	"bytes"
	"context"
	"encoding/xml"
	"io"
	"strconv"

	"github.com/eigencut/eigencut/internal/engine/graph"
)

// GraphMLType is the media type of what WriteGraphML writes.
const GraphMLType = "application/graphml+xml"

// WriteGraphML writes a graph whose nodes carry their community and confidence. Either may be nil.
// If an id cannot be held in XML, it writes nothing and returns an *Error.
func WriteGraphML(ctx context.Context, w io.Writer, d *Dataset, communities []int32, confidence []float32) error {
	g, names := d.Graph, d.Names
	for i := range names.Texts.Ends {
		if id := names.Texts.At(i); bytes.ContainsFunc(id, outsideXML) {
			return errorAt(0, CodeText, "the node id %s holds a control character, which XML cannot carry: use another format", excerpt(id))
		}
	}
	head := xml.Header + `<graphml xmlns="http://graphml.graphdrawing.org/xmlns">` + "\n"
	declare := func(present bool, owner, name, kind string) {
		if present {
			head += `<key id="` + name + `" for="` + owner + `" attr.name="` + name + `" attr.type="` + kind + `"/>` + "\n"
		}
	}
	// The name repeats the id: igraph and Cytoscape know nodes by it, and igraph garbles an ampersand in the id itself.
	declare(true, "node", "name", "string")
	declare(names.HasLabels(), "node", "label", "string")
	declare(communities != nil, "node", "community", "int")
	declare(confidence != nil, "node", "confidence", "double")
	declare(g.Weights != nil, "edge", "weight", "double")
	if _, err := io.WriteString(w, head+`<graph id="G" edgedefault="undirected">`+"\n"); err != nil {
		return err
	}

	lines := newTable(Output{Encoding: NDJSON}) // which puts nothing around the rows
	err := lines.write(ctx, w, names.Len(), partRows, func(dst []byte, lo, hi int) []byte {
		for u := lo; u < hi; u++ {
			dst = append(appendXMLID(append(dst, `<node id="`...), names, int32(u)), `"><data key="name">`...)
			dst = append(appendXMLID(dst, names, int32(u)), "</data>"...)
			if names.HasLabels() && len(names.Labels.At(u)) > 0 {
				dst = append(appendXMLText(append(dst, `<data key="label">`...), names.Labels.At(u)), "</data>"...)
			}
			if communities != nil {
				dst = append(strconv.AppendInt(append(dst, `<data key="community">`...), int64(communities[u]), 10), "</data>"...)
			}
			if confidence != nil {
				dst = append(appendProbability(append(dst, `<data key="confidence">`...), confidence[u]), "</data>"...)
			}
			dst = append(dst, "</node>\n"...)
		}
		return dst
	})
	if err != nil {
		return err
	}
	err = lines.writeEdges(ctx, w, g, func(dst []byte, edge graph.Edge) []byte {
		dst = appendXMLID(append(dst, `<edge source="`...), names, edge.U)
		dst = appendXMLID(append(dst, `" target="`...), names, edge.V)
		if g.Weights == nil {
			return append(dst, "\"/>\n"...)
		}
		return append(appendWeight(append(dst, `"><data key="weight">`...), edge.Weight), "</data></edge>\n"...)
	})
	if err == nil {
		_, err = io.WriteString(w, "</graph>\n</graphml>\n")
	}
	return err
}

func outsideXML(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xfffe || r == 0xffff
}

func appendXMLID(dst []byte, names *Names, node int32) []byte {
	if int(node) < names.Numbered {
		return names.AppendID(dst, node)
	}
	return appendXMLText(dst, names.Texts.At(int(node)-names.Numbered))
}

func appendXMLText(dst, text []byte) []byte {
	for _, c := range text {
		if c < ' ' || c == '"' || c == '&' || c == '<' || c == '>' || c == 0xef {
			escaped := bytes.NewBuffer(dst)
			_ = xml.EscapeText(escaped, text) // a buffer takes everything
			return escaped.Bytes()
		}
	}
	return append(dst, text...)
}
