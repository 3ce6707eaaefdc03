//go:build !purego

package edgelist

import (
	"bytes"
	"slices"

	"golang.org/x/sys/cpu"
)

var canScanPairs = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

// pairShuffles moves two numbers of i+1 and j+1 digits to the ends of a register's halves, with zeros before them.
var pairShuffles = func() (table [8][8][16]byte) {
	for i := range 8 {
		for j := range 8 {
			shuffle := table[i][j][:]
			copy(shuffle, bytes.Repeat([]byte{0x80}, 16))
			for digit := range i + 1 {
				shuffle[7-i+digit] = byte(digit)
			}
			for digit := range j + 1 {
				shuffle[15-j+digit] = byte(i + 2 + digit)
			}
		}
	}
	return table
}()

// scanPairs takes rows of two short numbers and nothing else, and leaves the first other one to its twin, numberRows.
func (p *rowParser) scanPairs() {
	const reach = 19 // the assembly reads up to two bytes after the second stop
	text := p.data[p.pos:]
	if !canScanPairs || len(text) < reach {
		return
	}
	lineEnd, mask, size := uint64('\n'), uint64(0xff), 1
	if at := bytes.IndexByte(text[:reach], '\n'); at > 0 && text[at-1] == '\r' {
		lineEnd, mask, size = '\r'|'\n'<<8, 0xffff, 2
	}
	p.Ends = slices.Grow(p.Ends, 2)
	spare := p.Ends[len(p.Ends):cap(p.Ends)]
	pos, rows, largest := scanPairsAVX2(&text[0], len(text)-reach, &spare[0], len(spare)/2, &pairShuffles[0][0][0], uint64(p.delimiter), lineEnd, mask, size)
	if rows > 0 {
		p.pos, p.line, p.Ends = p.pos+pos, p.line+int64(rows), p.Ends[:len(p.Ends)+2*rows]
		p.Largest = max(p.Largest, int32(uint32(largest)), int32(largest>>32))
	}
}
