package edgelist

import (
	"bytes"
	"slices"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A rowParser turns whole lines into edges. It only reads what it shares, so many can run at once.
type rowParser struct {
	splitter
	build.EdgeBuffer
	layout *layout
	limits *input.Limits

	comments, headers int64
	doubts            []doubt
	err               error
}

// A doubt is a comment that has the form of a row.
type doubt struct {
	line           int64
	source, target string
}

const maxDoubts = 100

// parse reads text that starts at a row, on the given line. It stops at the first error, with pos at that row.
func (p *rowParser) parse(text []byte, line int64) {
	p.splitter = splitter{dialect: p.layout.dialect, data: text, line: line, fields: p.fields, arena: p.arena[:0]}
	p.Empty()
	p.doubts, p.comments, p.headers, p.err = p.doubts[:0], 0, 0, nil
	l := p.layout
	plain := l.Source == 0 && l.Target == 1 && !l.dicts && l.comment == "" && l.mark != ',' &&
		(l.weight < 0 && l.fewest == 2 || l.weight == 2 && l.fewest == 3) && p.limits.LineBytes >= len(text)
	numbers := l.numbers && l.prefixes == [2]string{}
	for p.pos < len(text) && p.err == nil {
		if plain && numbers {
			if l.weight < 0 {
				p.scanPairs()
			}
			p.numberRows()
		}
		if p.pos < len(text) && (!plain || !p.wordRow()) {
			p.err = p.anyRow()
		}
	}
	p.LookUp()
}

// numberRows is the fast path for rows of two numbers of up to eight digits, and perhaps a weight.
func (p *rowParser) numberRows() {
	const reach = 18 // two numbers, a delimiter and a line end
	data, pos, ends, largest := p.data, p.pos, p.Ends, p.Largest
	delimiter, weighted := p.delimiter, p.layout.weight >= 0
	for pos+reach <= len(data) {
		row := (*[reach]byte)(data[pos:])
		u, first := input.LeadingNumber(row[:])
		if first == 0 || first > 8 || row[first] != delimiter {
			break
		}
		v, second := input.LeadingNumber(row[first+1:])
		end := first + 1 + second
		if second == 0 {
			break
		}
		if !weighted && end+1 < reach && row[end] == '\r' && row[end+1] == '\n' {
			end++
		} else if weighted || row[end] != '\n' {
			if end = p.plainRest(pos+end) - pos; end < 0 {
				break
			}
		}
		ends, largest = append(ends, u, v), max(largest, u, v)
		pos += end + 1
	}
	p.line += int64(len(ends)-len(p.Ends)) / 2
	p.pos, p.Ends, p.Largest = pos, ends, largest
}

// wordRow is the fast path for a row of two ids without quotes or spaces around them, and perhaps a weight.
func (p *rowParser) wordRow() bool {
	data, start, stops := p.data, p.pos, p.stops()
	middle := stops.First(data, start)
	// The bytes up to % include spaces, quotes and comment marks.
	if data[start] <= '%' || middle == start || middle+1 >= len(data) || data[middle] != p.delimiter || data[middle-1] == ' ' || data[middle+1] <= '"' {
		return false
	}
	end := stops.First(data, middle+1)
	target := data[middle+1 : end]
	if header := p.layout.header; len(target) == 0 || data[end-1] == ' ' || header != nil && string(target) == header[1] {
		return false
	}
	if p.layout.weight >= 0 || end == len(data) || data[end] != '\n' {
		if end = p.plainRest(end); end < 0 {
			return false
		}
	}
	p.Add(data[start:middle], target, p.line)
	p.pos, p.line = end+1, p.line+1
	return true
}

// plainRest reads what follows a row's ids, if that is simple. It returns the place of the line feed, or -1.
func (p *rowParser) plainRest(pos int) int {
	data, weight, read := p.data, 0.0, 2
	if p.layout.weight >= 0 {
		if pos == len(data) || data[pos] != p.delimiter {
			return -1
		}
		end, ok := p.stops().First(data, pos+1), false
		if weight, ok = input.ParseFloat(data[pos+1 : end]); !ok || !p.layout.options.Allows(weight) {
			return -1
		}
		pos, read = end, 3
	}
	for stops := p.stops(); pos+1 < len(data) && data[pos] == p.delimiter && read < p.layout.most && data[pos+1] > '#'; read++ {
		pos = stops.First(data, pos+1)
	}
	if pos < len(data) && data[pos] == ' ' {
		pos++
	}
	if pos < len(data) && data[pos] == '\r' {
		pos++
	}
	if pos == len(data) || data[pos] != '\n' {
		return -1
	}
	if p.layout.weight >= 0 {
		p.Weights = append(p.Weights, weight)
	}
	return pos
}

// anyRow reads one row or comment of any form.
func (p *rowParser) anyRow() error {
	if p.skipEmptyLines() {
		return nil
	}
	l, line, start := p.layout, p.line, p.pos
	kind := p.kindOf(p.data[start:])
	if kind == markedLine && l.startsRow(p.data[start:p.lineEnd(start)]) {
		kind = rowLine
	}
	if kind != rowLine {
		p.skipLine()
	} else if err := p.split(); err != nil {
		return err
	}
	if p.pos-start-1 > p.limits.LineBytes {
		return p.limits.LineTooLong(line)
	}
	fields := p.fields
	switch {
	case kind != rowLine:
		if p.comments++; kind == markedLine || l.comment == "" && l.delimiter != ' ' && l.startsRow(p.data[start:p.pos]) {
			p.doubt(p.data[start:p.pos], line)
		}
		return nil
	case len(fields) == 0, l.nodeColumn >= 0 && p.nodeRow():
		return nil
	case len(fields) < l.fewest || len(fields) > l.most:
		return l.widthError(fields, line)
	}
	source, target := fields[l.Source], fields[l.Target]
	if len(source) == 0 || len(target) == 0 {
		return input.Errorf(line, input.CodeInvalid, "a node id is empty in %s: fill it in, or remove the row", input.Excerpt(bytes.TrimSpace(p.data[start:p.pos])))
	}
	if l.repeatsHeader(fields) {
		p.headers++
		return nil
	}
	if err := p.addWeight(fields, line); err != nil {
		return err
	}
	p.Add(source, target, line)
	return nil
}

// startsRow reports whether a line below the header is a row whatever it starts with, since the first column holds no ids.
func (l *layout) startsRow(line []byte) bool {
	if min(l.Source, l.Target) == 0 {
		return false
	}
	fields := l.splitLine(line)
	runsOn := fields == nil && bytes.Contains(line, []byte{l.delimiter, '"'}) // a quoted field with a line end
	return runsOn || len(fields) >= l.fewest && len(fields) <= l.width && !columns.HasSurePair(texts(fields))
}

// nodeRow takes a row that has a node's number and neither end of an edge.
func (p *rowParser) nodeRow() bool {
	l, row := p.layout, sampleRow{fields: p.fields}
	number, ok := dataset.ParseNumber(row.at(l.nodeColumn))
	if !ok || len(row.at(l.Source))+len(row.at(l.Target)) > 0 {
		return false
	}
	p.Lones, p.Largest = append(p.Lones, number), max(p.Largest, number)
	return true
}

// repeatsHeader knows the seam between files that were joined. Each part may have its own byte-order mark.
func (l *layout) repeatsHeader(fields [][]byte) bool {
	return slices.EqualFunc(fields, l.header, func(field []byte, name string) bool {
		return string(bytes.TrimPrefix(field, []byte("\ufeff"))) == name
	})
}

func (l *layout) widthError(fields [][]byte, line int64) error {
	row, delimiter := input.Excerpt(bytes.Join(fields[:min(len(fields), 30)], []byte{l.delimiter})), input.DelimiterName(l.delimiter)
	switch {
	case len(fields) > l.most:
		err := input.Errorf(line, input.CodeInvalid, "the row %s has %d fields, but the table has %d: put quotes around ids that hold the delimiter (%s), and give a weight to every row or to none", row, len(fields), l.most, delimiter)
		if l.header == nil && isNumber(fields[l.most]) {
			err = input.WithFixes(err, input.Fix{"weight": input.NoWeight})
		}
		if l.header == nil && bytes.IndexByte(fields[l.most], '.') < 0 {
			err = input.WithFixes(err, input.Fix{"input": input.Adjacency})
		}
		return err
	case len(fields) <= max(l.Source, l.Target):
		marks := slices.DeleteFunc([]string{":", ",", ";", "|", "~", "=", ">", "/"}, func(mark string) bool { return !bytes.Contains(fields[0], []byte(mark)) })
		err := input.Errorf(line, input.CodeInvalid, "the row %s lacks a node id: complete or remove it, or name the delimiter if it is not %s", row, delimiter)
		return input.WithFixes(err, input.OneOf("delimiter", marks...)...)
	case len(fields) <= l.weight:
		return input.WeightError(line, nil)
	}
	return input.Errorf(line, input.CodeInvalid, "the row %s has %d fields, but the table has %d: put quotes around ids that hold spaces, or name the columns with source and target", row, len(fields), l.fewest)
}

func (p *rowParser) doubt(text []byte, line int64) {
	if l := p.layout; len(p.doubts) < maxDoubts && len(text) <= 3*p.limits.IDBytes {
		if fields := p.splitLine(text); len(fields) >= l.fewest && len(fields) <= l.most && (l.weight < 0 || isNumber(fields[l.weight])) {
			p.doubts = append(p.doubts, doubt{line, string(fields[0]), string(fields[max(l.Source, l.Target)])})
		}
	}
}

func (p *rowParser) addWeight(fields [][]byte, line int64) error {
	l := p.layout
	var text []byte
	switch {
	case l.weight >= 0:
		text = fields[l.weight]
	case !l.dicts || len(fields) == 2:
		return nil
	case !isDict(fields[2]) || fields[2][len(fields[2])-1] != '}':
		return input.Errorf(line, input.CodeInvalid, "attributes in braces must follow the two ids, not %s: write the list with a delimiter that no id holds", input.Excerpt(fields[2]))
	default:
		for key, value := range dictItems(fields[2]) {
			if string(key) == l.weightKey && l.weightKey != "" {
				text = value
			}
		}
		if text == nil {
			return nil
		}
	}
	weight, err := l.mark.weight(&l.options, line, text)
	if err == nil {
		p.WeighNext(weight)
	}
	return err
}
