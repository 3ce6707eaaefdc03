package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build" //nolint:staticcheck // instructions read as assembly
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const greaterOrEqual = operand.U8(13)

// atMost compares 32 scores with limit, and sets the lanes of those that do not exceed it.
func atMost(scores operand.Mem, limit reg.VecVirtual) (masks [4]reg.VecVirtual) {
	for j := range masks {
		masks[j] = YMM()
		VCMPPS(greaterOrEqual, scores.Offset(32*j), limit, masks[j])
	}
	return masks
}

// bitMask has a bit for each lane.
func bitMask(masks [4]reg.VecVirtual, order reg.VecVirtual) reg.GPVirtual {
	bits := GP64()
	VPACKSSDW(masks[1], masks[0], masks[0])
	VPACKSSDW(masks[3], masks[2], masks[2])
	VPACKSSWB(masks[2], masks[0], masks[0])
	VPERMD(masks[0], order, masks[0])
	VPMOVMSKB(masks[0], bits.As32())
	return bits
}

func count() {
	function("countAVX2", "func(scores *float32, n int, limit float32) int")
	scores, limit, total := argument("scores"), broadcast(address("limit")), zeros()
	loop("scores", argument("n"), 32, func(i reg.GPVirtual) {
		masks := atMost(indexed(scores, i, 4), limit)
		VPADDD(masks[1], masks[0], masks[0])
		VPADDD(masks[3], masks[2], masks[2])
		VPADDD(masks[2], masks[0], masks[0])
		VPSUBD(masks[0], total, total)
	})
	reduce(total, VPADDD)
	result := GP64()
	VMOVD(total.AsX(), result.As32())
	Store(result, ReturnIndex(0))
	finish()
}

// below first lists the groups of 32 that have a match, without a branch, since matches are rare and unpredictable.
func below() {
	function("belowAVX2", "func(dst *int32, groups *uint64, scores *float32, n int, limit float32) int")
	scores, limit, order := argument("scores"), broadcast(address("limit")), packOrder()
	groups, listed := argument("groups"), GP64()
	XORQ(listed, listed)
	loop("scores", argument("n"), 32, func(i reg.GPVirtual) {
		bits := bitMask(atMost(indexed(scores, i, 4), limit), order)
		MOVL(bits.As32(), indexed(groups, listed, 8))
		MOVL(i.As32(), indexed(groups, listed, 8).Offset(4))
		NEGL(bits.As32()) // carries unless it is zero
		ADCQ(operand.U8(0), listed)
	})

	dst, found, group := argument("dst"), GP64(), GP64()
	XORQ(found, found)
	XORQ(group, group)
	TESTQ(listed, listed)
	JZ(operand.LabelRef("done"))
	Label("match")
	bits, place := GP32(), GP32()
	MOVL(indexed(groups, group, 8), bits)
	TZCNTL(bits, place)
	ADDL(indexed(groups, group, 8).Offset(4), place)
	MOVL(place, indexed(dst, found, 4))
	INCQ(found)
	BLSRL(bits, bits)
	MOVL(bits, indexed(groups, group, 8))
	CMPL(bits, operand.U8(1)) // carries if it is zero
	ADCQ(operand.U8(0), group)
	CMPQ(group, listed)
	JL(operand.LabelRef("match"))
	Label("done")
	Store(found, ReturnIndex(0))
	finish()
}

func argMin() {
	function("argMinAVX2", "func(scores *float32, n int) int")
	scores, n, least := argument("scores"), argument("n"), floatConstant(math.MaxFloat32)
	loop("least", n, 16, func(i reg.GPVirtual) {
		v := YMM()
		VMOVUPS(indexed(scores, i, 4), v)
		VMINPS(indexed(scores, i, 4).Offset(32), v, v)
		VMINPS(v, least, least)
	})
	reduce(least, VMINPS)
	limit, order, best := broadcast(least.AsX()), packOrder(), GP64()
	XORQ(best, best)
	Label("place")
	SUBQ(operand.U8(32), n)
	place := GP64()
	TZCNTQ(bitMask(atMost(indexed(scores, n, 4), limit), order), place) // carries if there is no bit
	LEAQ(indexed(place, n, 1), place)
	CMOVQCC(place, best)
	TESTQ(n, n)
	JG(operand.LabelRef("place"))
	Store(best, ReturnIndex(0))
	finish()
}
