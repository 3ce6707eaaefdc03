package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"

	"github.com/eigencut/eigencut/internal/graphio/graphiotest"
	"github.com/eigencut/eigencut/internal/planted"
)

const (
	meanDegree  = 20
	communities = 8
)

// modelOf describes a graph of about this many edges, with skewed degrees.
func modelOf(edges, k int, seed uint64) planted.Model {
	return planted.Model{
		Nodes: 2 * edges / meanDegree, Communities: k, MeanDegree: new(float64(meanDegree)), Mixing: new(0.4 * float64(k-1) / float64(k)),
		D: &planted.Propensity{PowerLaw: 2.5}, Seed: &seed,
	}
}

// A workload is a drawn graph. Its edges are shuffled, so that their order is no help to the server.
type workload struct {
	model planted.Model
	edges [][2]int32
	truth []int32
}

func draw(ctx context.Context, model planted.Model) (*workload, error) {
	plan, err := model.Plan(0)
	if err != nil {
		return nil, err
	}
	g, truth, err := plan.Draw(ctx, nil)
	if err != nil {
		return nil, err
	}
	edges := make([][2]int32, 0, g.Shape().Edges)
	for edge := range g.Edges() {
		edges = append(edges, [2]int32{edge.U, edge.V})
	}
	rand.New(rand.NewPCG(plan.Seed, 0)).Shuffle(len(edges), func(i, j int) { edges[i], edges[j] = edges[j], edges[i] })
	return &workload{model, edges, truth}, nil
}

// A dialect is a way to write an edge list.
type dialect struct {
	head, tail                 string
	before, between, after     string // in each row
	separator                  string // between rows
	textIDs, weighted, partial bool   // partial leaves out one edge in a hundred
}

var csvList = dialect{head: "source,target\n", between: ",", after: "\n"}

func (w *workload) write(to io.Writer, d dialect) error {
	out, edges := bufio.NewWriterSize(to, 1<<20), w.edges
	if d.partial {
		edges = edges[len(edges)/100:]
	}
	id := func(row []byte, node int32) []byte {
		if d.textIDs {
			const odd = 0x9e3779b97f4a7c15 // a product with it is unique, and looks like a hash
			return strconv.AppendUint(append(row, "user-"...), uint64(node+1)*odd, 36)
		}
		return strconv.AppendInt(row, int64(node), 10)
	}
	_, _ = out.WriteString(d.head) // Flush reports any error
	for i, edge := range edges {
		row := out.AvailableBuffer()
		if i > 0 {
			row = append(row, d.separator...)
		}
		row = id(append(id(append(row, d.before...), edge[0]), d.between...), edge[1])
		if d.weighted {
			row = strconv.AppendFloat(append(row, d.between...), float64(50+i%151)/100, 'f', 2, 64)
		}
		_, _ = out.Write(append(row, d.after...))
	}
	_, _ = out.WriteString(d.tail)
	return out.Flush()
}

func (w *workload) list(d dialect) []byte {
	var file bytes.Buffer
	_ = w.write(&file, d) // a buffer takes everything
	return file.Bytes()
}

func (w *workload) asGraph() graphiotest.Graph {
	g := graphiotest.Graph{IDs: make([]string, len(w.truth)), Edges: make([]graphiotest.Edge, len(w.edges))}
	for u := range g.IDs {
		g.IDs[u] = strconv.Itoa(u)
	}
	for i, edge := range w.edges {
		g.Edges[i] = graphiotest.Edge{U: int(edge[0]), V: int(edge[1]), Weight: 1}
	}
	return g
}

func (w *workload) truthRows() []byte {
	rows := []byte("node,label\n")
	for u, community := range w.truth {
		rows = fmt.Appendf(rows, "%d,%d\n", u, community)
	}
	return rows
}

// newcomers is a request to assign this many nodes, each with ten neighbors.
func (w *workload) newcomers(count int) []byte {
	body := []byte(`{"nodes":[`)
	for i := range count {
		body = fmt.Appendf(body, `{"node":"new%d","neighbors":[`, i)
		for _, edge := range w.edges[9*i:][:10] {
			body = fmt.Appendf(body, `"%d",`, edge[0])
		}
		body = append(body[:len(body)-1], "]},"...)
	}
	return append(body[:len(body)-1], "]}"...)
}
