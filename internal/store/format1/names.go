package format1

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/store/codec"
)

// names has a binary form of its own: the byte 1, and then unsigned varints.
//
//	numbered, first, the count of numbers, each number's step from the one before
//	for the texts and then the labels: their count, each one's length, and then all their bytes
type names struct {
	numbered      int
	first         int32
	numbers       []int32
	texts, labels stringList
}

type stringList struct {
	bytes []byte
	ends  []int64
}

func (n *names) fields() codec.Fields {
	return codec.Fields{
		"numbered": &n.numbered,
		"first":    &n.first,
		"numbers":  codec.Array(&n.numbers),
		"texts":    n.texts.fields(),
		"labels":   n.labels.fields(),
	}
}

func (s *stringList) fields() codec.Fields {
	return codec.Fields{"bytes": codec.Array(&s.bytes), "ends": codec.Array(&s.ends)}
}

// parse fills empty names from their binary form.
func (n *names) parse(data []byte) (intact bool) {
	if len(data) == 0 || data[0] != 1 {
		return false
	}
	data, intact = data[1:], true
	take := func(most int) int {
		value, size := binary.Uvarint(data)
		if size <= 0 || value > uint64(most) {
			intact = false
			return 0
		}
		data = data[size:]
		return int(value)
	}
	n.numbered = take(math.MaxInt32)
	n.first = int32(take(math.MaxInt32 - n.numbered))
	if count := take(len(data)); count > 0 {
		n.numbers = make([]int32, count)
		number := 0
		for i := range n.numbers {
			number += take(math.MaxInt32 - number)
			n.numbers[i] = int32(number)
		}
	}
	for _, list := range []*stringList{&n.texts, &n.labels} {
		count := take(len(data))
		if count == 0 {
			continue
		}
		list.ends = make([]int64, count)
		size := 0
		for i := range list.ends {
			size += take(len(data))
			list.ends[i] = int64(size)
		}
		if size > len(data) {
			return false
		}
		list.bytes, data = slices.Clone(data[:size]), data[size:]
	}
	numbersFit := n.numbers == nil || len(n.numbers) == n.numbered
	labelsFit := n.labels.ends == nil || len(n.labels.ends) == n.numbered+len(n.texts.ends)
	return intact && len(data) == 0 && numbersFit && labelsFit
}
