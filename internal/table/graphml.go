package table

import (
	"bytes"
	"context"
	"encoding/xml"
	"fmt"
	"io"
)

// An UnfitError reports a table that a format cannot hold.
type UnfitError struct{ Detail string }

func (e *UnfitError) Error() string { return e.Detail }

// WriteGraphML writes a graph. The nodes' first column holds their ids, and the edges' first two their ends.
// The other columns become attributes, apart from lists, which GraphML does not have.
// If an id cannot be held in XML, it writes nothing and returns an *UnfitError.
func WriteGraphML(ctx context.Context, w io.Writer, nodes, edges Table, options Options) error {
	node, err := nodes.graphMLElement("node", "id")
	if err != nil {
		return err
	}
	edge, err := edges.graphMLElement("edge", "source", "target")
	if err != nil {
		return err
	}
	direction := "undirected"
	if options.Directed {
		direction = "directed"
	}
	head := xml.Header + `<graphml xmlns="http://graphml.graphdrawing.org/xmlns">` + "\n" +
		node.keys + edge.keys + `<graph id="G" edgedefault="` + direction + `">` + "\n"
	if _, err := io.WriteString(w, head); err != nil {
		return err
	}
	for _, element := range []graphMLElement{node, edge} {
		if err := element.write(ctx, w, options.Parallel); err != nil {
			return err
		}
	}
	_, err = io.WriteString(w, "</graph>\n</graphml>\n")
	return err
}

// A graphMLElement is a table as the nodes or the edges of a graph.
type graphMLElement struct {
	keys  string // the declarations of its data
	write func(ctx context.Context, w io.Writer, inParallel bool) error
}

var graphMLTypes = map[kind]string{intKind: "int", floatKind: "double", probabilityKind: "double", textKind: "string", idKind: "string"}

// graphMLElement takes the first columns as the XML attributes with the given names.
func (t *typedTable[R]) graphMLElement(name string, attributes ...string) (element graphMLElement, err error) {
	var data []Column[R]
	if name == "node" {
		if err := t.checkXMLIDs(); err != nil {
			return element, err
		}
		// igraph and Cytoscape know nodes by their name, and igraph garbles an ampersand in the id itself.
		data = append(data, IDs("name", t.columns[0].id))
	}
	for _, column := range t.columns[len(attributes):] {
		if graphMLTypes[column.kind] != "" {
			data = append(data, column)
		}
	}
	for _, column := range data {
		element.keys += fmt.Sprintf(`<key id="%s" for="%s" attr.name="%[1]s" attr.type="%[3]s"/>`+"\n", column.name, name, graphMLTypes[column.kind])
	}
	appendRow := func(dst []byte, row R) []byte {
		dst = append(append(dst, '<'), name...)
		for i, attribute := range attributes {
			dst = append(append(append(dst, ' '), attribute...), `="`...)
			dst = append(appendXMLCell(dst, &t.columns[i], row), '"')
		}
		if len(data) == 0 {
			return append(dst, "/>\n"...)
		}
		dst = append(dst, '>')
		for i := range data {
			dst = appendXMLData(dst, &data[i], row)
		}
		return append(append(append(dst, "</"...), name...), ">\n"...)
	}
	element.write = func(ctx context.Context, w io.Writer, inParallel bool) error {
		return t.writeText(ctx, w, textEncoder[R]{appendRow: appendRow}, inParallel)
	}
	return element, nil
}

func (t *typedTable[R]) checkXMLIDs() error {
	for row := range t.rows.All() {
		if id := t.columns[0].id(row).Text; bytes.ContainsFunc(id, outsideXML) {
			return &UnfitError{fmt.Sprintf("the node id %.60q holds a control character, which XML cannot carry: use another format", id)}
		}
	}
	return nil
}

func outsideXML(r rune) bool {
	isControl := r < ' ' && r != '\t' && r != '\n' && r != '\r'
	return isControl || r == 0xfffe || r == 0xffff
}

// appendXMLData leaves an empty value out.
func appendXMLData[R any](before []byte, column *Column[R], row R) []byte {
	opened := append(append(append(before, `<data key="`...), column.name...), `">`...)
	dst := appendXMLCell(opened, column, row)
	if len(dst) == len(opened) {
		return before
	}
	return append(dst, "</data>"...)
}

func appendXMLCell[R any](dst []byte, column *Column[R], row R) []byte {
	switch column.kind {
	case intKind:
		return appendInt(dst, column.integer(row))
	case floatKind:
		return appendFloat(dst, column.float(row))
	case probabilityKind:
		return appendProbability(dst, column.probability(row))
	case textKind:
		return appendXMLText(dst, column.text(row))
	}
	id := column.id(row)
	if id.Number >= 0 {
		return appendInt(dst, id.Number)
	}
	return appendXMLText(dst, id.Text)
}

func appendXMLText(dst, text []byte) []byte {
	escaped := bytes.NewBuffer(dst)
	_ = xml.EscapeText(escaped, text) // a buffer takes everything
	return escaped.Bytes()
}
