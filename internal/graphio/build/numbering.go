package build

import (
	"bytes"
	"iter"
	"math/bits"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// Names gives every node its final number, and leaves those in the batches.
func (b *Builder) Names() (*dataset.Names, error) {
	if err := b.Reserve(b.table.ids.Size() + b.labels.Size()); err != nil {
		return nil, err
	}
	names := &dataset.Names{}
	names.Numbered, names.First = b.numbered, b.first
	names.Texts = dataset.Strings{Bytes: slices.Clone(b.table.ids.Bytes), Ends: slices.Clone(b.table.ids.Ends)}
	if !b.byReference {
		return names, nil
	}
	lists := append(slices.Clip(b.batches), graph.Batch{Ends: b.lones[Source]}, graph.Batch{Ends: b.lones[Target]})
	err := parallel.Run(b.Ctx, func(team *parallel.Team) error {
		// A bitmap serves while it is no larger than the rows themselves.
		if int64(b.largest) < 32*b.rows+1<<12 {
			return b.numberDense(team, lists, names)
		}
		return b.numberSparse(team, lists, names)
	})
	if err != nil {
		return nil, err
	}
	return names, b.CheckNodes(int64(names.Len()))
}

// attachLabels drops the display names if they only repeat the ids. With bipartite=true, a node without one
// gets its id as the file wrote it.
func (b *Builder) attachLabels(names *dataset.Names, right []bool) (err error) {
	as := &b.Info.ReadAs
	if len(b.labelOf) == 0 && !as.Bipartite {
		return nil
	}
	var labels dataset.Strings
	var id []byte
	differ := as.Bipartite
	for node := range names.Len() {
		var label []byte
		switch id = names.AppendID(id[:0], int32(node)); {
		case node < len(b.labelOf) && b.labelOf[node] > 0:
			label = b.labels.At(int(b.labelOf[node] - 1))
			differ = differ || !bytes.Equal(label, id)
		case as.Bipartite && right[node]:
			label = bytes.TrimPrefix(id, []byte(as.TargetPrefix))
		case as.Bipartite:
			label = bytes.TrimPrefix(id, []byte(as.SourcePrefix))
		}
		if err := b.Keep(&labels, label); err != nil {
			return err
		}
	}
	if differ {
		names.Labels = dataset.Strings{Bytes: slices.Clone(labels.Bytes), Ends: slices.Clone(labels.Ends)}
	}
	return nil
}

// eachList calls body on every list's ends, in parallel unless there is only one batch beside the lone nodes.
func eachList(team *parallel.Team, lists []graph.Batch, body func(ends []int32)) {
	team.For(len(lists), 3, func(_, lo, hi int) {
		for _, list := range lists[lo:hi] {
			body(list.Ends)
		}
	})
}

// numberDense ranks the numbers by a bitmap of those that occur.
func (b *Builder) numberDense(team *parallel.Team, lists []graph.Batch, names *dataset.Names) error {
	words := int(b.largest)/64 + 1
	if err := b.Reserve(12 * int64(words)); err != nil {
		return err
	}
	seen, before := huge.Make[uint64](words), huge.Make[int32](words)
	if b.largest >= 0 {
		eachList(team, lists, func(ends []int32) { markNumbers(seen, ends) })
	}
	count := int32(0)
	for i, word := range seen {
		if count == 0 {
			names.First = int32(64*i+bits.TrailingZeros64(word)) & (1<<31 - 1)
		}
		before[i] = count
		count += int32(bits.OnesCount64(word))
	}
	names.Numbered = int(count)
	if first := names.First; count == 0 || first+count-1 == b.largest {
		if first != 0 || names.Len() > int(count) {
			eachList(team, lists, func(ends []int32) {
				renumber(ends, count, func(number int32) int32 { return number - first })
			})
		}
		return nil
	}
	if err := b.Reserve(4 * int64(count)); err != nil {
		return err
	}
	names.First, names.Numbers = 0, make([]int32, 0, count)
	for i, word := range seen {
		for ; word != 0; word &= word - 1 {
			names.Numbers = append(names.Numbers, int32(64*i+bits.TrailingZeros64(word)))
		}
	}
	eachList(team, lists, func(ends []int32) {
		renumber(ends, count, func(number int32) int32 {
			return before[number>>6] + int32(bits.OnesCount64(seen[number>>6]&(1<<(number&63)-1)))
		})
	})
	return nil
}

func markNumbers(seen []uint64, ends []int32) {
	for _, end := range ends {
		// A text reference is negative, and so out of range.
		if at := uint(end >> 6); at < uint(len(seen)) && atomic.LoadUint64(&seen[at])&(1<<(end&63)) == 0 {
			atomic.OrUint64(&seen[at], 1<<(end&63))
		}
	}
}

// renumber turns references into nodes. Text follows the numbers.
func renumber(ends []int32, numbered int32, rank func(number int32) int32) {
	for i, end := range ends {
		if end < 0 {
			ends[i] = numbered + ^end
		} else {
			ends[i] = rank(end)
		}
	}
}

// A numberTable is a hash table whose slots hold a number plus one, above its rank.
type numberTable []uint64

func (t numberTable) home(number int32) int { return int(inlineHash(uint64(number), 0)) & (len(t) - 1) }

// fetched yields the ends in short runs, and starts loading the slots of each run beforehand.
func (t numberTable) fetched(ends []int32) iter.Seq[[]int32] {
	return func(yield func([]int32) bool) {
		for run := range slices.Chunk(ends, lookupBatch) {
			for _, end := range run {
				prefetch(unsafe.Pointer(&t[t.home(end)]))
			}
			if !yield(run) {
				return
			}
		}
	}
}

func (t numberTable) slot(number int32) *uint64 {
	mask := len(t) - 1
	for at := t.home(number); ; at = (at + 1) & mask {
		if t[at] == 0 || int32(t[at]>>32) == number+1 {
			return &t[at]
		}
	}
}

func (t numberTable) set(number int32, rank int) {
	*t.slot(number) = uint64(number+1)<<32 | uint64(rank)
}

// numberSparse ranks numbers that lie too far apart for a bitmap.
func (b *Builder) numberSparse(team *parallel.Team, lists []graph.Batch, names *dataset.Names) (err error) {
	var table numberTable
	var numbers []int32
	for _, list := range lists {
		team.Check()
		if need := 2 * (len(numbers) + len(list.Ends)); need >= len(table) {
			size := 1 << bits.Len(uint(need))
			if err := b.Reserve(8 * int64(size-len(table))); err != nil {
				return err
			}
			table = huge.Make[uint64](size)
			for _, number := range numbers {
				table.set(number, 0)
			}
		}
		if numbers, err = input.RoomFor(numbers, len(list.Ends), &b.Memory); err != nil {
			return err
		}
		for run := range table.fetched(list.Ends) {
			for _, end := range run {
				if end >= 0 && *table.slot(end) == 0 {
					table.set(end, 0)
					numbers = append(numbers, end)
				}
			}
		}
	}
	if err := b.Reserve(4 * int64(len(numbers))); err != nil {
		return err
	}
	numbers = sortNumbers(team, numbers)
	for rank, number := range numbers {
		table.set(number, rank)
	}
	names.Numbered, names.First, names.Numbers = len(numbers), 0, numbers
	eachList(team, lists, func(ends []int32) {
		for run := range table.fetched(ends) {
			renumber(run, int32(len(numbers)), func(number int32) int32 { return int32(*table.slot(number)) })
		}
	})
	return nil
}

// sortNumbers returns a sorted copy. It deals by the top byte first, so the parts sort in parallel and can be canceled.
func sortNumbers(team *parallel.Team, numbers []int32) []int32 {
	const parts = 256
	shift := max(0, bits.Len32(uint32(slices.Max(numbers)))-8)
	var start [parts + 1]int
	for _, number := range numbers {
		start[number>>shift+1]++
	}
	for part := range parts {
		start[part+1] += start[part]
	}
	sorted, next := make([]int32, len(numbers)), start
	for _, number := range numbers {
		sorted[next[number>>shift]] = number
		next[number>>shift]++
	}
	team.For(parts, max(1, parts*batchRows/len(numbers)), func(_, lo, hi int) { slices.Sort(sorted[start[lo]:start[hi]]) })
	return sorted
}
