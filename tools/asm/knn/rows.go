package main

import (
	. "github.com/mmcloughlin/avo/build" //nolint:staticcheck // instructions read as assembly
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A shape walks rows of float32 values, 16 at a time. The last step is masked, and may be empty.
type shape struct {
	bytes, whole reg.GPVirtual
	masks        [2]reg.VecVirtual
}

// newShape reads the arguments rowBytes and mask.
func newShape() shape {
	s := shape{bytes: argument("rowBytes"), whole: GP64()}
	MOVQ(s.bytes, s.whole)
	ANDQ(operand.I8(-64), s.whole)
	mask := argument("mask")
	for half := range s.masks {
		s.masks[half] = YMM()
		VMOVDQU(at(mask).Offset(32*half), s.masks[half])
	}
	return s
}

// row is the address of the row that ids[i] names.
func (s shape) row(base operand.Op, ids, i reg.Register) reg.GPVirtual {
	r := GP64()
	MOVL(indexed(ids, i, 4), r.As32())
	IMULQ(s.bytes, r)
	ADDQ(base, r)
	return r
}

// rowAhead is the row that will be needed some steps after ids[i], or the last one.
func (s shape) rowAhead(base operand.Op, ids, i reg.Register) reg.GPVirtual {
	const steps = 6
	later, last := GP64(), argument("n")
	DECQ(last)
	LEAQ(at(i).Offset(steps), later)
	CMPQ(later, last)
	CMOVQGT(last, later)
	return s.row(base, ids, later)
}

// differences passes a − b to use, a register at a time, and prefetches the row ahead unless it is nil.
func (s shape) differences(a, b, ahead reg.Register, use func(difference reg.VecVirtual, offset reg.Register, half int)) {
	end := loop("columns", s.whole, 64, func(offset reg.GPVirtual) {
		if ahead != nil {
			PREFETCHT0(indexed(ahead, offset, 1))
		}
		for half := range 2 {
			v := YMM()
			VMOVUPS(indexed(a, offset, 1).Offset(32*half), v)
			VSUBPS(indexed(b, offset, 1).Offset(32*half), v, v)
			use(v, offset, half)
		}
	})
	if ahead != nil {
		PREFETCHT0(indexed(ahead, end, 1))
		PREFETCHT0(indexed(ahead, s.bytes, 1).Offset(-1))
	}
	for half, mask := range s.masks {
		v, w := YMM(), YMM()
		VMASKMOVPS(indexed(a, end, 1).Offset(32*half), mask, v)
		VMASKMOVPS(indexed(b, end, 1).Offset(32*half), mask, w)
		VSUBPS(w, v, v)
		use(v, end, half)
	}
}

// squares is a sum of squares in 16 lanes.
type squares [2]reg.VecVirtual

func (s squares) add(v reg.VecVirtual, half int) {
	square := YMM()
	VMULPS(v, v, square)
	VADDPS(square, s[half], s[half])
}

func (s squares) total() reg.Register {
	VADDPS(s[1], s[0], s[0])
	reduce(s[0], VADDPS)
	return s[0].AsX()
}

func distances() {
	function("distancesAVX2", "func(dst, a *float32, aRows *int32, b *float32, bRows *int32, n, rowBytes int, mask *int32)")
	s, dst, aRows, bRows := newShape(), argument("dst"), argument("aRows"), argument("bRows")
	loop("pairs", address("n"), 1, func(i reg.GPVirtual) {
		ahead := s.rowAhead(address("b"), bRows, i)
		sum := squares{zeros(), zeros()}
		s.differences(s.row(address("a"), aRows, i), s.row(address("b"), bRows, i), ahead, func(v reg.VecVirtual, _ reg.Register, half int) {
			sum.add(v, half)
		})
		VMOVSS(sum.total(), indexed(dst, i, 4))
	})
	finish()
}

func accumulate() {
	function("accumulateAVX2", "func(sum, origin, values *float32, rows *int32, n, rowBytes int, mask *int32)")
	s, sum, origin, rows := newShape(), argument("sum"), argument("origin"), argument("rows")
	loop("rows", address("n"), 1, func(i reg.GPVirtual) {
		s.differences(s.row(address("values"), rows, i), origin, nil, func(v reg.VecVirtual, offset reg.Register, half int) {
			place := indexed(sum, offset, 1).Offset(32 * half)
			VADDPS(place, v, v)
			VMOVUPS(v, place)
		})
	})
	finish()
}

// The layout of simd.terms.
const termNorm, termScale, termBias, termBytes = 0, 4, 8, 12

func encode() {
	function("encodeAVX2", "func(codes *uint8, terms *float32, residual, origin, values *float32, rows *int32, "+
		"n, rowBytes int, mask *int32, stride int, slack float32, bias int32)")
	s, codes, terms := newShape(), argument("codes"), argument("terms")
	residual, origin, rows := argument("residual"), argument("origin"), argument("rows")
	magnitude, order, zeroCode := constant(1<<31-1), packOrder(), constant(0x40404040)
	maxCode, leastRange := floatConstant(63), floatConstant(0x1p-60)
	loop("rows", address("n"), 1, func(i reg.GPVirtual) {
		ahead := s.rowAhead(address("values"), rows, i)
		sum, largest := squares{zeros(), zeros()}, [2]reg.VecVirtual{zeros(), zeros()}
		s.differences(s.row(address("values"), rows, i), origin, ahead, func(v reg.VecVirtual, offset reg.Register, half int) {
			VMOVUPS(v, indexed(residual, offset, 1).Offset(32*half))
			sum.add(v, half)
			VANDPS(magnitude, v, v)
			VMAXPS(v, largest[half], largest[half])
		})
		VMAXPS(largest[1], largest[0], largest[0])
		reduce(largest[0], VMAXPS)
		extent, scale, inverse, margin := largest[0].AsX(), XMM(), XMM(), XMM()
		VMAXSS(leastRange.AsX(), extent, extent)
		VDIVSS(extent, maxCode.AsX(), inverse)
		VDIVSS(maxCode.AsX(), extent, scale)
		VMOVSS(scale, at(terms).Offset(termScale))
		norm := sum.total()
		VMOVSS(norm, at(terms).Offset(termNorm))
		VSQRTSS(norm, norm, margin)
		VMULSS(inverse, margin, margin)
		VMULSS(address("slack"), margin, margin)

		factor, total := broadcast(inverse), zeros()
		loop("codes", address("stride"), 32, func(column reg.GPVirtual) {
			var v [4]reg.VecVirtual
			for j := range v {
				v[j] = YMM()
				VMULPS(indexed(residual, column, 4).Offset(32*j), factor, v[j])
				VCVTPS2DQ(v[j], v[j])
			}
			VPACKSSDW(v[1], v[0], v[0])
			VPACKSSDW(v[3], v[2], v[2])
			VPACKSSWB(v[2], v[0], v[0])
			VPERMD(v[0], order, v[0])
			VPADDB(zeroCode, v[0], v[0])
			VMOVDQU(v[0], indexed(codes, column, 1))
			VPSADBW(zeros(), v[0], v[0])
			VPADDD(v[0], total, total)
		})
		reduce(total, VPADDD)
		bias, offset := GP32(), GP32()
		VCVTTSS2SI(margin, bias)
		VMOVD(total.AsX(), offset)
		SHLL(operand.U8(6), offset)
		SUBL(offset, bias)
		ADDL(address("bias"), bias)
		MOVL(bias, at(terms).Offset(termBias))
		ADDQ(address("stride"), codes)
		advance(terms, termBytes)
	})
	finish()
}
