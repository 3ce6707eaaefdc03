// Command knn writes the kernels of internal/knn/internal/simd, whose Go twins define what each computes.
// Run `go generate ./asm/...` in tools.
//
// No kernel fuses a multiplication with an addition, so that every processor rounds alike.
package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build" //nolint:staticcheck // instructions read as assembly
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

//go:generate go run . -out ../../../internal/knn/internal/simd/kernels_amd64.s -stubs ../../../internal/knn/internal/simd/kernels_amd64.go -pkg simd

func main() {
	ConstraintExpr("!purego")
	distances()
	accumulate()
	encode()
	estimate(avx2)
	estimate(vnni(4))
	estimate(vnni(8))
	count()
	below()
	argMin()
	Generate()
}

func function(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
}

func finish() {
	VZEROUPPER()
	RET()
}

func argument(name string) reg.GPVirtual {
	r := GP64()
	Load(Param(name), r)
	return r
}

func address(name string) operand.Mem {
	resolved, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

func at(base reg.Register) operand.Mem { return operand.Mem{Base: base} }

func indexed(base, index reg.Register, scale uint8) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: scale}
}

func advance(pointer reg.Register, bytes int) { ADDQ(operand.U32(bytes), pointer) }

// loop runs body for i = 0, step, … while i is below end, and returns the i that ended it.
func loop(name string, end operand.Op, step int, body func(i reg.GPVirtual)) reg.GPVirtual {
	i := GP64()
	XORQ(i, i)
	CMPQ(i, end)
	JGE(operand.LabelRef(name + "Done"))
	Label(name)
	body(i)
	advance(i, step)
	CMPQ(i, end)
	JL(operand.LabelRef(name))
	Label(name + "Done")
	return i
}

func zeros() reg.VecVirtual {
	v := YMM()
	VPXOR(v, v, v)
	return v
}

func constant(bits uint32) reg.VecVirtual {
	word, v := GP32(), YMM()
	MOVL(operand.U32(bits), word)
	VMOVD(word, v.AsX())
	VPBROADCASTD(v.AsX(), v)
	return v
}

func floatConstant(x float32) reg.VecVirtual { return constant(math.Float32bits(x)) }

func broadcast(from operand.Op) reg.VecVirtual {
	v := YMM()
	VBROADCASTSS(from, v)
	return v
}

// packOrder undoes the interleaving of two rounds of packing, which work within 128-bit halves.
func packOrder() reg.VecVirtual {
	word, v := GP64(), YMM()
	MOVQ(operand.U64(0x07_03_06_02_05_01_04_00), word)
	VMOVQ(word, v.AsX())
	VPMOVZXBD(v.AsX(), v)
	return v
}

// reduce combines lanes that are 4, 2 and 1 apart, and leaves the result in the first.
func reduce(v reg.VecVirtual, combine func(...operand.Op)) {
	x, other := v.AsX(), XMM()
	VEXTRACTF128(operand.U8(1), v, other)
	combine(other, x, x)
	VPSHUFD(operand.U8(0b01_00_11_10), x, other)
	combine(other, x, x)
	VPSHUFD(operand.U8(0b10_11_00_01), x, other)
	combine(other, x, x)
}
