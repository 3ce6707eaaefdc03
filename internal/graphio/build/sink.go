package build

// A Sink is all that a reader of single nodes and edges asks of a builder. Notes and refusals go through the reading.
// A file's nodes come by Numbered, MatrixNodes, Node, or Reference and Lone, and never in two of these ways.
type Sink interface {
	Numbered(first int32, n int64) error
	MatrixNodes(first int32, rows, columns int64) (firstColumn int32, err error)
	Node(id []byte) (int32, error)
	Reference(side Side, id []byte) (int32, error)
	Lone(side Side, id []byte) (int32, error)
	Label(node int32, label []byte) error

	Edge(u, v int32) error
	WeightedEdge(u, v int32, weight float64) error

	Direction(directed bool)
	SecondSideFrom(node int32)
}
