package build

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"sync/atomic"
	"unsafe"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

const (
	inlineBytes = 11 // an id this short lies in its slot, so finding it reads one cache line
	longTag     = 1 << 31
	lengthBits  = 20 // hold input.MaxIDBytes
)

// Hashes place ids in a table and never number them, so random seeds change no result.
var hashSeed = maphash.MakeSeed()
var wordSeed, tagSeed = rand.Uint64(), rand.Uint64() | 1<<63

// An idKey is a short id itself, with its length, or else a long id's hash.
type idKey struct {
	word uint64
	tag  uint32
	hash uint32
}

// keyOf may read id's spare capacity, and ignores what it holds.
func keyOf(id []byte) idKey {
	size := len(id)
	if size > inlineBytes {
		hash := uint32(maphash.Bytes(hashSeed, id)) | longTag
		return idKey{tag: hash, hash: hash}
	}
	var padded [12]byte
	if cap(id) < len(padded) {
		copy(padded[:], id)
		id = padded[:]
	}
	id = id[:len(padded)]
	mask := &inlineMasks[size]
	word := binary.LittleEndian.Uint64(id) & mask.word
	tag := binary.LittleEndian.Uint32(id[8:])&mask.tag | uint32(size)<<24
	return idKey{word: word, tag: tag, hash: inlineHash(word, tag)}
}

var inlineMasks = func() (masks [inlineBytes + 1]idKey) {
	for size := range masks {
		masks[size] = idKey{word: 1<<(8*size) - 1, tag: 1<<(8*max(size-8, 0)) - 1}
	}
	return masks
}()

func inlineHash(word uint64, tag uint32) uint32 {
	hi, lo := bits.Mul64(word^wordSeed, uint64(tag)^tagSeed)
	return uint32((hi ^ lo) * 0x9e3779b97f4a7c15 >> 32)
}

// An idView finds ids without a lock, while one goroutine adds to the table. It may miss the latest ones.
//
// A slot is two words. The first is the key's word, or a long id's offset in text above its length.
// The second is the id's position plus one, above the key's tag. It is stored last, and 0 if the slot is free.
type idView struct {
	slots []uint64
	text  []byte
}

func (v *idView) home(hash uint32) int { return int(hash) * 2 & (len(v.slots) - 1) }

func (v *idView) find(key idKey, id []byte) (position int32, found bool) {
	for at := v.home(key.hash); ; at = (at + 2) & (len(v.slots) - 1) {
		mark := atomic.LoadUint64(&v.slots[at+1])
		if mark == 0 {
			return 0, false
		}
		if uint32(mark) != key.tag {
			continue
		}
		if word := v.slots[at]; key.tag < longTag && word == key.word || key.tag >= longTag && bytes.Equal(v.long(word), id) {
			return int32(mark>>32) - 1, true
		}
	}
}

func (v *idView) long(word uint64) []byte {
	start, end := word>>lengthBits, word>>lengthBits+word&input.MaxIDBytes
	if end > uint64(len(v.text)) {
		return nil
	}
	return v.text[start:end]
}

// fetchSlot and fetchText start loading what find will read. Only a long id has text.
func (v *idView) fetchSlot(key idKey) { prefetch(unsafe.Pointer(&v.slots[v.home(key.hash)])) }

func (v *idView) fetchText(key idKey) {
	for at := v.home(key.hash); ; at = (at + 2) & (len(v.slots) - 1) {
		mark := atomic.LoadUint64(&v.slots[at+1])
		if mark == 0 {
			return
		}
		if uint32(mark) == key.tag {
			if id := v.long(v.slots[at]); id != nil {
				prefetch(unsafe.Pointer(&id[0]))
				prefetch(unsafe.Pointer(&id[len(id)-1]))
			}
			return
		}
	}
}

func (v *idView) put(hash uint32, word, mark uint64) {
	at := v.home(hash)
	for v.slots[at+1] != 0 {
		at = (at + 2) & (len(v.slots) - 1)
	}
	v.slots[at] = word
	atomic.StoreUint64(&v.slots[at+1], mark)
}

// An idTable lists distinct ids in the order in which they were added.
type idTable struct {
	idView
	ids dataset.Strings
}

// noSlots stands in until the first id comes. It is never written, since it has no room.
var noSlots = make([]uint64, 2)

func (t *idTable) add(key idKey, id []byte, memory *input.Memory) (position int32, err error) {
	count := len(t.ids.Ends)
	if 4*(count+1) > len(t.slots) {
		if err := t.grow(memory); err != nil {
			return 0, err
		}
	}
	if key.tag >= longTag {
		key.word = uint64(len(t.ids.Bytes))<<lengthBits | uint64(len(id))
	}
	if err := memory.Keep(&t.ids, id); err != nil {
		return 0, err
	}
	t.text = t.ids.Bytes[:cap(t.ids.Bytes)]
	t.put(key.hash, key.word, uint64(count+1)<<32|uint64(key.tag))
	return int32(count), nil
}

// grow keeps the old slots reserved, since parsers may still be reading them.
func (t *idTable) grow(memory *input.Memory) error {
	old := t.slots
	size := max(256, 2*len(old))
	if err := memory.Reserve(8 * int64(size)); err != nil {
		return err
	}
	t.slots = huge.Make[uint64](size)
	for at := 0; at < len(old); at += 2 {
		if at%(1<<20) == 0 && memory.Ctx.Err() != nil {
			return memory.Canceled()
		}
		if word, mark := old[at], old[at+1]; mark != 0 {
			hash := uint32(mark)
			if hash < longTag {
				hash = inlineHash(word, hash)
			}
			t.put(hash, word, mark)
		}
	}
	return nil
}
