package textgraph

import (
	"bytes"
	"cmp"
	"errors"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A metisHeader is the first line of a METIS file: "nodes edges [format [constraints]]".
// Line u after it lists the neighbors of node u, so each edge occurs twice.
type metisHeader struct {
	nodes, edges int64
	nodeFields   int64 // sizes and weights, ahead of the neighbors
	weighted     bool
}

func parseMETISHeader(f input.Fields) (h metisHeader, ok bool) {
	h.nodes, _ = f.Count()
	if h.edges, ok = f.Count(); !ok {
		return h, false
	}
	flags, _ := f.Count()
	constraints, _ := f.Count()
	sizes, nodeWeights, edgeWeights := flags/100, flags/10%10, flags%10
	h.nodeFields, h.weighted = sizes+nodeWeights*max(constraints, 1), edgeWeights == 1
	return h, !f.More() && max(sizes, nodeWeights, edgeWeights) <= 1 && (constraints == 0 || nodeWeights == 1)
}

// skipNodeFields reports whether the line has them all.
func (h metisHeader) skipNodeFields(f *input.Fields) bool {
	for range h.nodeFields {
		if len(f.Next()) == 0 {
			return false
		}
	}
	return true
}

// A metisSample is the head of a file, read as if it were METIS.
type metisSample struct {
	metisHeader
	rows, lines, entries int64
	arcs                 [][2]int32 // to nodes whose lines the head may hold
	narrowest, widest    int        // of the rows that are not blank, in fields
}

// IsMETIS tells METIS, which has no signature, from an edge list: its counts fit, and neighbors name each other.
// Where all nodes so far name only later ones, as in a graph with two sides, it looks further into the file.
// If the limit leaves that open, it claims the file, and the reader's refusal names the way out.
func IsMETIS(src *input.Source) bool {
	for {
		s, possible := sampleMETIS(src)
		if !possible {
			return false
		}
		var balance build.Balance
		checked := 0
		for _, arc := range s.arcs {
			if arc[0] != arc[1] && int64(max(arc[0], arc[1])) < s.rows {
				balance.Add(arc[0], arc[1], 0)
				checked++
			}
		}
		mutual := checked > 0 && balance == 0
		switch {
		case src.Whole:
			// Rows of two and three fields could be edges of which some have weights. A more ragged file
			// that is nearly right is claimed too, so that the reader names its fault.
			ragged := s.narrowest < s.widest && (s.narrowest < 2 || s.widest > 3)
			return mutual && (ragged || s.entries == 2*s.edges) || ragged && s.rows == s.nodes
		case checked > 0 || s.entries > 2*s.edges:
			return mutual
		case !src.Extend():
			return true
		}
	}
}

func sampleMETIS(src *input.Source) (s metisSample, possible bool) {
	head := src.Head
	if !src.Whole {
		head = head[:bytes.LastIndexAny(head, " \t\n")+1] // A hub's line may be longer than the head.
	}
	s.narrowest, s.lines = len(head), int64(bytes.Count(head, []byte("\n"))+1)
	for line := range bytes.Lines(head) {
		f := input.Fields(line)
		switch filled := f.More(); {
		case input.StartsWithAny(f, "%#") || !filled && !possible:
		case !possible:
			if s.metisHeader, possible = parseMETISHeader(f); !possible {
				return s, false
			}
		case !s.addRow(f, src.Whole || line[len(line)-1] == '\n'):
			return s, false
		}
	}
	return s, possible
}

func (s *metisSample) addRow(f input.Fields, complete bool) bool {
	if !f.More() {
		s.rows = min(s.rows+1, s.nodes)
		return true
	}
	if s.rows == s.nodes || !s.skipNodeFields(&f) && complete {
		return false
	}
	width := int(s.nodeFields)
	for ; f.More(); width++ {
		v, ok := f.Count()
		if !ok || v < 1 || v > s.nodes {
			return false
		}
		if s.entries++; v <= s.lines {
			s.arcs = append(s.arcs, [2]int32{int32(s.rows), int32(v - 1)})
		}
		if s.weighted {
			if _, ok := input.ParseFloat(f.Next()); !ok && complete {
				return false
			}
			width++
		}
	}
	if s.widest = max(s.widest, width); complete {
		s.rows, s.narrowest = s.rows+1, min(s.narrowest, width)
	}
	return true
}

// ReadMETIS reads a graph as METIS and its kin take it.
func ReadMETIS(src *input.Source, sink build.Sink) error {
	r := metisReader{lineReader: lineReader{input.NewLines(src), sink}}
	r.Direction(false)
	err := r.read()
	if fault, ok := errors.AsType[*input.Error](err); ok && fault.Code == input.CodeInvalid {
		return input.WithFixes(err, input.Fix{"input": "edgelist"})
	}
	return err
}

func (r *metisReader) read() error {
	const otherwise = "or send input=edgelist if this is no METIS file"
	first, _ := r.NextFilled("%#")
	h, ok := parseMETISHeader(first)
	if !ok {
		return cmp.Or(r.Err, r.Fail(input.CodeInvalid, "a METIS file starts with its numbers of nodes and edges, and a format of three binary digits at most: correct the line, %s", otherwise))
	}
	if err := r.Numbered(1, h.nodes); err != nil {
		return err
	}
	r.metisHeader = h
	for u := int64(0); r.Next(); {
		f := input.Fields(r.Text)
		switch filled := f.More(); {
		case input.StartsWithAny(f, "%#"):
			r.Info.CommentLines++
			continue
		case !filled:
		case u >= h.nodes:
			return r.Fail(input.CodeInvalid, "the header declares %d nodes, but more lines follow, and a blank line is a node too: correct that, %s", h.nodes, otherwise)
		case !h.skipNodeFields(&f):
			return r.Fail(input.CodeInvalid, "the line lacks the %d node weights that the header declares: add them, %s", h.nodeFields, otherwise)
		default:
			if err := r.neighbors(int32(u), f); err != nil {
				return err
			}
		}
		u++
	}
	switch {
	case r.Err != nil:
		return r.Err
	case r.arcs != 2*h.edges && r.arcs+r.loops != 2*h.edges:
		return input.Errorf(0, input.CodeInvalid, "the header declares %d edges, which take two entries each, but there are %d entries: check that the whole file was sent, %s", h.edges, r.arcs, otherwise)
	case r.balance != 0:
		return input.Errorf(0, input.CodeInvalid, "an edge is not listed at both of its nodes with the same weight: mend the lists, minding that a blank line is a node, %s", otherwise)
	}
	return nil
}

type metisReader struct {
	metisHeader
	lineReader
	arcs, loops int64
	balance     build.Balance
}

func (r *metisReader) neighbors(u int32, f input.Fields) error {
	for ; f.More(); r.arcs++ {
		v, err := r.numberedNode(&f, r.nodes)
		weight := 1.0
		if err == nil && r.weighted {
			weight, err = r.Weight(f.Next())
		}
		switch {
		case err != nil || v < u:
		case r.weighted:
			err = r.WeightedEdge(u, v, weight)
		default:
			err = r.Edge(u, v)
		}
		if err != nil {
			return err
		}
		if r.balance.Add(u, v, weight); u == v {
			r.loops++
		}
	}
	return nil
}
