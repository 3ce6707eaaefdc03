// Package graphiotest draws random graphs and writes them in the graph file formats, for tests and benchmarks.
// It shares no code with the readers.
package graphiotest

import (
	"bufio"
	"bytes"
	"math"
	"math/rand/v2"
	"strconv"
)

// A Graph has no self-loops and no repeated edges.
type Graph struct {
	IDs      []string // by node; without tabs, line ends or outer spaces
	Edges    []Edge
	Weighted bool
}

// An Edge joins two nodes. Its weight is 1 in an unweighted graph.
type Edge struct {
	U, V   int
	Weight float64
}

// Random draws distinct edges uniformly, so there must be fewer of them than pairs. Ids are "n0", "n1" and so on.
func Random(rng *rand.Rand, nodes, edges int, weighted bool) Graph {
	g := Graph{IDs: make([]string, nodes), Edges: make([]Edge, 0, edges), Weighted: weighted}
	for u := range g.IDs {
		g.IDs[u] = "n" + strconv.Itoa(u)
	}
	drawn := make(map[[2]int]bool, edges)
	for len(g.Edges) < edges {
		edge := Edge{U: rng.IntN(nodes), V: rng.IntN(nodes), Weight: 1}
		pair := [2]int{min(edge.U, edge.V), max(edge.U, edge.V)}
		if edge.U == edge.V || drawn[pair] {
			continue
		}
		if weighted {
			edge.Weight = float64(1+rng.IntN(400)) / 4
		}
		drawn[pair] = true
		g.Edges = append(g.Edges, edge)
	}
	return g
}

// A Format is one way to write a graph.
type Format struct {
	Name      string // the value of the option input
	Query     string // the options without which it is not read
	Binary    bool
	Numbered  bool // nodes are numbered from First in place of their ids
	First     int
	MostEdges int  // that it can hold, or 0
	Dense     bool // it has a cell for each pair of nodes
	Weights   bool // it holds weights
	LoneNodes bool // it holds nodes without edges
	Labels    bool // it holds the ids as display names

	write func(*bufio.Writer, Graph)
}

// Formats lists the formats other than edge lists.
var Formats = []Format{
	{Name: "matrix-market", Numbered: true, First: 1, Weights: true, LoneNodes: true, write: writeMatrixMarket},
	{Name: "metis", Numbered: true, First: 1, Weights: true, LoneNodes: true, write: writeMETIS},
	{Name: "pajek", Numbered: true, First: 1, Weights: true, LoneNodes: true, Labels: true, write: writePajek},
	{Name: "gml", Numbered: true, First: 1, Weights: true, LoneNodes: true, Labels: true, write: writeGML},
	{Name: "graphml", Weights: true, LoneNodes: true, write: writeGraphML},
	{Name: "gexf", Weights: true, LoneNodes: true, write: writeGEXF},
	{Name: "sif", LoneNodes: true, write: writeSIF},
	{Name: "node-link", Weights: true, LoneNodes: true, write: writeNodeLink},
	{Name: "ndjson", Weights: true, write: writeNDJSON},
	{Name: "parquet", Binary: true, Weights: true, write: writeParquet},
	{Name: "dot", Weights: true, LoneNodes: true, MostEdges: 1_000_000, write: writeDOT},
	{Name: "adjacency", Query: "input=adjacency&header=false&comment=none", LoneNodes: true, write: writeAdjacency},
	{Name: "matrix", Weights: true, LoneNodes: true, Dense: true, write: writeMatrix},
	{Name: "excel", Binary: true, Weights: true, MostEdges: 1_000_000, write: writeExcel},
	{Name: "npz", Binary: true, Numbered: true, Weights: true, LoneNodes: true, write: writeNPZ},
}

// Fit returns as much of a graph as the format can hold. For a dense one it merges nodes until about
// one cell in ten is an edge, so that the file grows with the edges.
func (f Format) Fit(g Graph) Graph {
	const mostColumns = 10_000
	if nodes := min(int(math.Sqrt(20*float64(len(g.Edges)))), mostColumns); f.Dense && len(g.IDs) > nodes {
		g = g.merged(nodes)
	}
	if f.MostEdges > 0 {
		g.Edges = g.Edges[:min(len(g.Edges), f.MostEdges)]
	}
	return g
}

// merged makes the nodes one whose numbers are equal modulo the count.
func (g Graph) merged(nodes int) Graph {
	small, drawn := Graph{IDs: g.IDs[:nodes], Weighted: g.Weighted}, make([]bool, nodes*nodes)
	for _, e := range g.Edges {
		e.U, e.V = e.U%nodes, e.V%nodes
		if pair := min(e.U, e.V)*nodes + max(e.U, e.V); e.U != e.V && !drawn[pair] {
			small.Edges, drawn[pair] = append(small.Edges, e), true
		}
	}
	return small
}

// Encode returns the graph as a file.
func (f Format) Encode(g Graph) []byte {
	var file bytes.Buffer
	w := bufio.NewWriter(&file)
	f.write(w, g)
	w.Flush()
	return file.Bytes()
}
