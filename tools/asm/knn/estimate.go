package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build" //nolint:staticcheck // instructions read as assembly
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of a panel of simd.Block: lines of 32 words, the terms first and then the codes.
const lineBytes, normLine, scaleLine, biasLine, codeLine = 128, 0, 1, 2, 3

// An instructionSet says how many queries meet a panel at once, and how their products are summed.
type instructionSet struct {
	name     string
	queries  int
	bytes    int // of a register
	register func() reg.VecVirtual
	// multiplier returns the step sum += a·b, over each four bytes.
	multiplier func() func(sum, a reg.VecVirtual, b operand.Op)
}

var avx2 = instructionSet{"AVX2", 2, 32, YMM, func() func(sum, a reg.VecVirtual, b operand.Op) {
	ones := constant(0x00010001)
	return func(sum, a reg.VecVirtual, b operand.Op) {
		product := YMM()
		VPMADDUBSW(b, a, product) // codes of seven bits cannot saturate it
		VPMADDWD(ones, product, product)
		VPADDD(product, sum, sum)
	}
}}

func vnni(queries int) instructionSet {
	return instructionSet{"VNNI", queries, 64, ZMM, func() func(sum, a reg.VecVirtual, b operand.Op) {
		return func(sum, a reg.VecVirtual, b operand.Op) { VPDPBUSD(b, a, sum) }
	}}
}

func (set instructionSet) broadcast(from operand.Mem) reg.VecVirtual {
	v := set.register()
	VBROADCASTSS(from, v)
	return v
}

func (set instructionSet) line(panel reg.Register, line int) []reg.VecVirtual {
	parts := make([]reg.VecVirtual, lineBytes/set.bytes)
	for p := range parts {
		parts[p] = set.register()
		VMOVUPS(at(panel).Offset(line*lineBytes+p*set.bytes), parts[p])
	}
	return parts
}

// strided addresses up to eight rows that lie stride bytes apart.
func strided(first, fifth, stride, triple reg.Register, row int) operand.Mem {
	base := []reg.Register{first, fifth}[row/4]
	return []operand.Mem{at(base), indexed(base, stride, 1), indexed(base, stride, 2), indexed(base, triple, 1)}[row%4]
}

func estimate(set instructionSet) {
	function(fmt.Sprint("estimate", set.queries, set.name),
		"func(scores *float32, scoreBytes int, codes *uint8, stride int, terms *float32, panel *uint32, words int)")
	panel, terms, stride, triple := argument("panel"), argument("terms"), argument("stride"), GP64()
	LEAQ(indexed(stride, stride, 2), triple)
	multiplyAdd := set.multiplier()
	loop("panels", address("scoreBytes"), lineBytes, func(column reg.GPVirtual) {
		sums := make([][]reg.VecVirtual, set.queries)
		biases := set.line(panel, biasLine)
		for q := range sums {
			own := set.broadcast(at(terms).Offset(q*termBytes + termBias))
			for _, bias := range biases {
				sum := set.register()
				VPADDD(bias, own, sum)
				sums[q] = append(sums[q], sum)
			}
		}

		head, first, fifth := GP64(), argument("codes"), GP64()
		MOVQ(panel, head)
		advance(panel, codeLine*lineBytes)
		LEAQ(indexed(first, stride, 4), fifth)
		loop("words", address("words"), 1, func(reg.GPVirtual) {
			targets := set.line(panel, 0)
			PREFETCHT0(at(panel).Offset(16 * lineBytes))
			PREFETCHT0(at(panel).Offset(16*lineBytes + 64))
			for q := range sums {
				query := set.broadcast(strided(first, fifth, stride, triple, q))
				for p, target := range targets {
					multiplyAdd(sums[q][p], query, target)
				}
			}
			advance(panel, lineBytes)
			advance(first, 4)
			advance(fifth, 4)
		})

		scores := argument("scores")
		ADDQ(column, scores)
		for q := range sums {
			norm := set.broadcast(at(terms).Offset(q*termBytes + termNorm))
			twice := set.broadcast(at(terms).Offset(q*termBytes + termScale))
			VADDPS(twice, twice, twice)
			for p, sum := range sums[q] {
				norms := set.register()
				VCVTDQ2PS(sum, sum)
				VMULPS(at(head).Offset(scaleLine*lineBytes+p*set.bytes), sum, sum)
				VMULPS(twice, sum, sum)
				VADDPS(at(head).Offset(normLine*lineBytes+p*set.bytes), norm, norms)
				VSUBPS(sum, norms, sum)
				VMOVUPS(sum, at(scores).Offset(p*set.bytes))
			}
			ADDQ(address("scoreBytes"), scores)
		}
	})
	finish()
}
