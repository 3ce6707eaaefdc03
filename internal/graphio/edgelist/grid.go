package edgelist

import (
	"bytes"
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A grid is a sample seen as a table of values, perhaps with names above it and beside it.
type grid struct {
	header   *sampleRow // nil without one
	names    [][]byte   // of the columns of values
	rows     rowList
	labelled bool // each row starts with its name
	index    int  // 1 if pandas' row numbers stand before the names, which the sample's rows then lack
	width    int  // columns of values
	cut      bool
	mark     decimalMark
}

// cellValue reads an empty cell as 0, and the words that pandas and R write for truth values.
func cellValue(field []byte, mark decimalMark) (float64, bool) {
	switch string(field) {
	case "", "0", "False", "FALSE", "false":
		return 0, true
	case "1", "True", "TRUE", "true":
		return 1, true
	}
	if field[0] > '9' {
		return input.ParseFloat(field)
	}
	return mark.parse(field)
}

// ticks are what people write in a table of incidence, and in a cell that has no value.
// They do not make a table one, since they may be names.
var ticks = map[string]float64{"x": 1, "✓": 1, "yes": 1, "y": 1, "no": 0, "n": 0, "na": 0, "n/a": 0, "-": 0}

func isTick(field []byte) bool { return ticks[strings.ToLower(string(field))] == 1 }

// areTicks reports whether a column holds only ticks and empty cells, and some of those.
func (rows rowList) areTicks(column int) bool {
	isEmpty := func(r *sampleRow) bool { return len(r.at(column)) == 0 }
	return rows.some(isEmpty) && rows.all(func(r *sampleRow) bool { return isEmpty(r) || isTick(r.at(column)) })
}

func isCell(field []byte) bool {
	_, ok := cellValue(field, '.')
	return ok
}

func findGrid(s *sample, o input.Options) *grid {
	g := &grid{rows: s.rows, cut: s.cut}
	for len(g.rows) > 1 && g.rows[0].filled() == 1 && !isCell(g.rows[0].at(0)) && g.rows[0].line < titleRows && !isCell(g.rows[1].at(1)) {
		g.rows = g.rows[1:] // a title
	}
	g.dropIndex()
	top, below := &g.rows[0], g.rows[1:]
	// A first row of numbers is a header if it has no zeros or repeats, unlike the next, unless the table is square only with it.
	spare := s.cut || len(g.rows) != len(top.fields) || o.Input == input.Incidence || !isNumber(top.at(0))
	hasZero := func(r *sampleRow) bool {
		return len(r.fields) < len(top.fields) || slices.ContainsFunc(r.fields[1:], func(field []byte) bool { return len(bytes.Trim(field, "0.")) == 0 })
	}
	distinct := len(slices.Compact(slices.Sorted(slices.Values(texts(top.fields))))) == len(top.fields)
	counts := len(top.fields) > 2 && spare && (top.countsColumns() || distinct && !hasZero(top) && below.most(hasZero))
	words := len(top.fields) > 1 && slices.ContainsFunc(top.fields[1:], func(field []byte) bool { return !isCell(field) })
	// Numbers are names too where they recur down the side.
	mirrored := len(below) > 1 && len(top.fields) > 2 && distinct && !isNumber(top.at(0)) && below.areNamedIn(top.fields[1:])
	if input.On(o.Header) || o.Header == nil && (counts || words || mirrored) {
		g.header, g.names, g.rows = top, top.fields, below
	}
	for _, row := range g.rows {
		g.width = max(g.width, len(row.fields))
		for _, field := range row.fields {
			if g.mark == 0 && isNumber(field) {
				g.mark = markOf(field)
			}
		}
	}
	g.labelled = g.rows.some(func(r *sampleRow) bool { return !isCell(r.at(0)) })
	if first := g.rows.table(nil).Column(0); len(g.rows) != g.width && len(g.rows) > 3 { // numbers can name the rows too
		g.labelled = g.labelled || first.CountsRows() || g.header != nil && first.IsWhole() && g.rows.distinct(0)
	}
	if g.header != nil {
		corner := columns.PlainName(string(top.at(0)))
		namesRows := corner == "" || corner == "index" || strings.HasSuffix(corner, "id") || columns.IsNodeNoun(corner) && digits(top.at(0)) == 0
		g.labelled = g.labelled || g.width > len(g.names) || mirrored || namesRows && g.rows.distinct(0)
		if g.labelled && g.width <= len(g.names) { // R leaves the corner out
			g.names = g.names[1:]
		}
		g.width = len(g.names)
	} else if g.labelled {
		g.width--
	}
	return g
}

// dropIndex passes a first column that has no name and counts the rows, if words name them in the next.
func (g *grid) dropIndex() {
	below := g.rows[1:]
	hasName := func(r *sampleRow) bool { return !isCell(r.at(1)) }
	if len(g.rows[0].at(0)) > 0 || len(g.rows[0].fields) < 2 || !below.all(hasName) || !below.distinct(1) || !below.table(nil).Column(0).CountsRows() {
		return
	}
	g.rows, g.index = slices.Clone(g.rows), 1
	for i := range g.rows {
		g.rows[i].fields = g.rows[i].fields[1:]
	}
}

// cells returns a row's values, without the empty ones at its end.
func (g *grid) cells(r *sampleRow) [][]byte {
	if g.labelled && len(r.fields) > 0 {
		return r.fields[1:]
	}
	return r.fields
}

func (g *grid) cell(row, column int) float64 {
	cells := sampleRow{fields: g.cells(&g.rows[row])}
	value, _ := cellValue(cells.at(column), '.')
	return value
}

func (g *grid) holdsCells() bool {
	return g.rows.all(func(r *sampleRow) bool {
		return len(g.cells(r)) <= g.width && !slices.ContainsFunc(g.cells(r), func(field []byte) bool { return !isCell(field) })
	})
}

func (g *grid) maySquare() bool { return len(g.rows) == g.width || g.cut && len(g.rows) < g.width }

// areNamedIn reports whether each row starts with another of the names.
func (rows rowList) areNamedIn(names [][]byte) bool {
	known := map[string]bool{}
	for _, name := range names {
		known[string(name)] = true
	}
	return rows.distinct(0) && rows.all(func(r *sampleRow) bool { return known[string(r.at(0))] })
}

func (g *grid) namesAgree() bool { return g.labelled && g.rows.areNamedIn(g.names) }

// naming says where a matrix has its ids. With neither answer they stand above it, and its rows are in their order.
func (g *grid) naming() (byName, byRows bool) {
	if !g.labelled || len(g.names) == 0 {
		return false, g.labelled
	}
	first := g.rows[0].number(0)
	start, counted := g.namesCount()
	if first > 1 || !g.rows.table(nil).Column(0).CountsRows() || counted && float64(start) == first {
		return g.namesAgree(), !g.namesAgree()
	}
	// The row numbers agree with integer ids by chance if the cells are symmetric only as they stand.
	if g.namesAgree() && (g.isSymmetric(g.columnsByName()) || !g.isSymmetric(samePlace)) {
		return true, false
	}
	return false, counted && first == 1 // from 0 they are pandas' default, which nobody chose
}

var lastNumber = regexp.MustCompile(`(\d+?)(?:\.0)?\D*$`)

// namesCount knows names that only number the columns, as pandas' 0, 1 and R's V1, V2 do.
func (g *grid) namesCount() (start int, counted bool) {
	for i, name := range g.names[:min(len(g.names), len(g.rows))] {
		match := lastNumber.FindSubmatch(name)
		if match == nil || stem(name) != stem(g.names[0]) {
			return 0, false
		}
		number, err := strconv.Atoi(string(match[1]))
		if err != nil || i > 0 && number != start+i {
			return 0, false
		}
		start = number - i
	}
	return start, start <= 2 // Column2 is the first after a column of ids
}

func samePlace(row int) int { return row }

func (g *grid) columnsByName() func(row int) int {
	places := map[string]int{}
	for column, name := range g.names {
		places[string(name)] = column
	}
	return func(row int) int { return places[string(g.rows[row].at(0))] }
}

// hasTotals knows the last column of a pivot table by its name.
func (g *grid) hasTotals() bool {
	totals := []string{"total", "totals", "grandtotal", "sum", "all"}
	if g.width < 2 || g.header == nil || !slices.Contains(totals, columns.PlainName(string(g.names[g.width-1]))) {
		return false
	}
	for row := range g.rows {
		sum := 0.0
		for column := range g.width - 1 {
			sum += g.cell(row, column)
		}
		if math.Abs(sum-g.cell(row, g.width-1)) > sum/100 { // the cells may be rounded
			return false
		}
	}
	return true
}

func (s *sample) isMatrix(o input.Options) bool {
	couldSquare := func(r *sampleRow) bool { return isWide(r) && r.cells+titleRows >= len(s.rows) }
	return !o.NamesEnds() && s.rows.some(couldSquare) && findGrid(s, o).isMatrix()
}

// isMatrix knows a square table by the same names above and beside it, or else by its symmetry.
func (g *grid) isMatrix() bool {
	const narrowest = 4 // a smaller table of numbers may be an edge list by chance
	switch {
	case !g.maySquare():
		return false
	case g.namesAgree():
		// With so many names in agreement, a cell that is no number is a fault for the reader to name.
		return g.width >= narrowest || g.width > 1 && g.holdsCells() && !g.rows.numeric(0)
	case !g.holdsCells():
		return false
	}
	return g.width >= narrowest && g.isSymmetric(samePlace)
}

// isSymmetric also wants an edge, since any table of zeros is symmetric.
func (g *grid) isSymmetric(columnOf func(row int) int) bool {
	linked := false
	for i := range g.rows {
		for j := range i {
			cell := g.cell(i, columnOf(j))
			if float32(cell) != float32(g.cell(j, columnOf(i))) {
				return false
			}
			linked = linked || cell != 0
		}
	}
	return linked
}

// A gridReader adds the cells of a matrix, or of a table of incidence, whose rows and columns are two sides.
type gridReader struct {
	*grid
	b         *build.Builder
	twoSided  bool
	byName    bool    // the rows of a matrix may come in another order than its columns
	byRows    bool    // the rows alone name the nodes of a matrix
	nodes     []int32 // by column
	row       int
	lastCells int // of the row before, with the empty ones
}

func readGrid(w *input.Window, s *sample, b *build.Builder) error {
	r := gridReader{grid: findGrid(s, b.Options), b: b}
	kind := input.Matrix
	if b.Options.Input == input.Incidence {
		kind = input.Incidence
		b.TwoSides()
	}
	s.report(&b.Info.ReadAs, kind, r.header != nil)
	if len(r.rows) == 0 {
		return input.Errorf(0, input.CodeEmpty, "the table has names but no rows: add them below")
	}
	if r.hasTotals() {
		return input.Errorf(r.header.line, input.CodeInvalid, "the column %s adds up the others, and would become a node with an edge to each: remove the totals, in both directions", input.Excerpt(r.names[r.width-1]))
	}
	prefixes := b.Prefixes()
	r.twoSided = prefixes != [2]string{}
	r.byName, r.byRows = r.naming()
	if err := cmp.Or(input.RefuseColumnOptions(b.Options, kind), r.makeColumns()); err != nil {
		return err
	}
	isRow := func(row *sampleRow) bool { return r.labelled && len(row.fields) > 1 && isCell(row.at(r.index+1)) }
	pos, line := s.start, s.firstLine()
	if r.header != nil {
		pos, line = r.header.end, s.lineAfter(r.header)
	}
	if err := eachRow(w, s.dialect, pos, line, isRow, r.addRow); err != nil {
		return err
	}
	if !r.twoSided && r.row != r.width {
		return r.notSquare()
	}
	return nil
}

func (r *gridReader) notSquare() error {
	return r.b.Fail(input.CodeInvalid, "the matrix has %d columns, but not one row for each of them: complete it, or send input=incidence if rows and columns are two kinds of node", r.width)
}

// makeColumns names the columns by the header, or else from 0. A matrix whose rows have other names takes those.
func (r *gridReader) makeColumns() (err error) {
	r.nodes = make([]int32, r.width)
	seen := map[string]bool{}
	for i := range r.nodes {
		name := strconv.AppendInt(nil, int64(i), 10)
		if r.header != nil {
			name, r.b.Line = r.names[i], r.header.line
		}
		switch {
		case seen[string(name)]:
			return r.b.Fail(input.CodeInvalid, "two columns are called %s: give each node one", input.Excerpt(name))
		case r.twoSided:
			r.nodes[i], err = r.b.Lone(build.Target, name)
		case r.byRows:
			r.nodes[i] = int32(i)
		default:
			r.nodes[i], err = r.b.Node(name)
		}
		if seen[string(name)] = true; err != nil {
			return err
		}
	}
	return nil
}

func (r *gridReader) rowNode(row *sampleRow) (int32, error) {
	name := row.at(0)
	if !r.labelled {
		name = strconv.AppendInt(nil, int64(r.row), 10)
	}
	switch {
	case r.twoSided:
		return r.b.Lone(build.Source, name)
	case r.row == r.width:
		return 0, r.notSquare()
	case !r.byName && !r.byRows:
		return int32(r.row), nil
	}
	node, err := r.b.Node(name)
	if err == nil && (int(node) >= r.width || r.byRows && int(node) != r.row) {
		err = r.notSquare()
	}
	return node, err
}

func (r *gridReader) addRow(row *sampleRow) error {
	row.fields, row.cells = row.fields[r.index:], row.cells-r.index
	u, err := r.rowNode(row)
	if err != nil {
		return err
	}
	r.row++
	cells := r.cells(row)
	// A triangle's rows grow, and a worksheet's leave out their empty end. Any other short row was cut.
	written := min(row.cells-len(row.fields)+len(cells), r.width)
	if len(cells) > r.width || written < r.lastCells && r.b.Info.ReadAs.Sheet == "" {
		return r.b.Fail(input.CodeInvalid, "the row has %d cells, but the table has %d columns: give each row one cell for each", len(cells), r.width)
	}
	r.lastCells = written
	for i, cell := range cells {
		weight, ok := cellValue(cell, r.mark)
		if !ok {
			weight, ok = ticks[strings.ToLower(string(cell))]
		}
		if !r.twoSided && u == r.nodes[i] && !(ok && weight >= 0 && weight <= math.MaxFloat64) {
			continue // the diagonal holds no edges, and is often NA or a dash
		}
		if !ok {
			return r.b.Fail(input.CodeWeight, "the weight %s is not a number: correct it, or leave the cell empty", input.Excerpt(cell))
		}
		if err := r.b.Cell(u, r.nodes[i], weight); err != nil {
			return err
		}
	}
	return nil
}
