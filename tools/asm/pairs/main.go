// Command pairs writes the AVX2 scanner of internal/graphio/edgelist. Run `go generate ./asm/...` in tools.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

//go:generate go run . -out ../../../internal/graphio/edgelist/pairs_avx2_amd64.s -stubs ../../../internal/graphio/edgelist/pairs_avx2_amd64.go -pkg edgelist

func repeated(pattern uint64) reg.VecVirtual {
	word, v := build.GP64(), build.XMM()
	build.MOVQ(operand.U64(pattern), word)
	build.VMOVQ(word, v)
	build.VPBROADCASTQ(v, v)
	return v
}

func argument(name string) reg.GPVirtual {
	r := build.GP64()
	build.Load(build.Param(name), r)
	return r
}

func main() {
	build.ConstraintExpr("!purego")
	build.TEXT("scanPairsAVX2", build.NOSPLIT,
		"func(text *byte, last int, ends *int32, room int, shuffles *byte, delimiter, lineEnd, lineEndMask uint64, lineEndSize int) (pos, rows int, largest uint64)")
	build.Pragma("noescape")
	text, ends, shuffles := argument("text"), argument("ends"), argument("shuffles")
	last, room := argument("last"), argument("room")
	const eachByte = 0x0101010101010101
	zero, pastNine := repeated('0'*eachByte), repeated(0x76*eachByte)
	tens, hundreds, myriads := repeated(0x010a010a010a010a), repeated(0x0001006400010064), repeated(0x0001271000012710)
	largest, blank := repeated(0), repeated(0)
	pos, rows := build.GP64(), build.GP64()
	build.XORQ(pos, pos)
	build.XORQ(rows, rows)
	done := operand.LabelRef("done")
	address := func(name string) operand.Mem {
		resolved, err := build.Param(name).Resolve()
		if err != nil {
			panic(err)
		}
		return resolved.Addr
	}

	build.Label("row")
	build.CMPQ(pos, last)
	build.JG(done)
	build.CMPQ(rows, room)
	build.JGE(done)
	// The first two bytes that are no digit end the two numbers. Those beyond the sixteen count as such.
	digits, flags := build.XMM(), build.XMM()
	stops, zeros, middle, end, scratch := build.GP64(), build.GP64(), build.GP64(), build.GP64(), build.GP64()
	build.VPXOR(operand.Mem{Base: text, Index: pos, Scale: 1}, zero, digits)
	build.VPADDUSB(pastNine, digits, flags)
	build.VPMOVMSKB(flags, stops.As32())
	build.ORL(operand.U32(3<<16), stops.As32())
	build.TZCNTQ(stops, middle)
	build.BLSRQ(stops, end)
	build.TZCNTQ(end, end)

	// A zero may start a number only if a stop follows it.
	build.VPCMPEQB(blank, digits, flags)
	build.VPMOVMSKB(flags, zeros.As32())
	build.SHRQ(operand.U8(1), stops)
	build.ANDNQ(zeros, stops, zeros)
	build.MOVQ(operand.U32(2), scratch)
	build.SHLXQ(middle, scratch, scratch)
	build.INCQ(scratch)
	build.TESTQ(scratch, zeros)
	build.JNZ(done)

	build.LEAQ(operand.Mem{Base: text, Index: pos, Scale: 1}, stops)
	build.MOVBQZX(operand.Mem{Base: stops, Index: middle, Scale: 1}, scratch)
	build.CMPQ(scratch, address("delimiter"))
	build.JNE(done)
	build.MOVWQZX(operand.Mem{Base: stops, Index: end, Scale: 1}, scratch)
	build.ANDQ(address("lineEndMask"), scratch)
	build.CMPQ(scratch, address("lineEnd"))
	build.JNE(done)
	// Each number has one to eight digits, and the two sizes less one pick the shuffle that aligns them.
	build.LEAQ(operand.Mem{Base: end, Disp: -2}, scratch)
	build.SUBQ(middle, scratch)
	build.DECQ(middle)
	build.MOVQ(middle, zeros)
	build.ORQ(scratch, zeros)
	build.CMPQ(zeros, operand.U8(8))
	build.JAE(done)
	build.CMPQ(end, operand.U8(16))
	build.JA(done)
	build.LEAQ(operand.Mem{Base: scratch, Index: middle, Scale: 8}, scratch)
	build.SHLQ(operand.U8(4), scratch)
	build.VPSHUFB(operand.Mem{Base: shuffles, Index: scratch, Scale: 1}, digits, digits)
	build.VPMADDUBSW(tens, digits, digits)
	build.VPMADDWD(hundreds, digits, digits)
	build.VPACKUSDW(digits, digits, digits)
	build.VPMADDWD(myriads, digits, digits)
	build.VPMAXSD(digits, largest, largest)
	build.VMOVQ(digits, operand.Mem{Base: ends, Index: rows, Scale: 8})
	build.ADDQ(address("lineEndSize"), pos)
	build.ADDQ(end, pos)
	build.INCQ(rows)
	build.JMP(operand.LabelRef("row"))

	build.Label("done")
	build.Store(pos, build.Return("pos"))
	build.Store(rows, build.Return("rows"))
	both := build.GP64()
	build.VMOVQ(largest, both)
	build.Store(both, build.Return("largest"))
	build.RET()
	build.Generate()
}
