package columnar

import (
	"hash/crc32"
	"math"
	"math/bits"

	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
)

// A Cursor reads one column from the first row to the last.
type Cursor struct {
	*Column
	file   *File
	index  int
	groups []rowGroup // not yet begun

	codec       format.CompressionCodec
	pages       []byte // from the next page to the end of the file
	leftInGroup int64
	leftInPage  int32

	dictionary      [][]byte
	memos           []Memo // beside the dictionary
	memo            *Memo  // of the last value
	sharing         bool   // the page's values share prefixes
	expanded        int64  // bytes of such values that the budget has not heard of
	levels, indexes runs
	repetitions     runs     // of a list
	ahead           []uint32 // decoded indexes, all within the dictionary
	aheadBuffer     [256]uint32
	warmth          int32   // keeps the compiler from dropping the loads that fill the cache
	values          decoder // nil if the page holds dictionary indexes

	pageBuffer, dictionaryBuffer []byte
	zstd                         *zstd.Decoder
}

// Cursor starts reading Columns[index], whose Kind must not be Other or Time.
func (f *File) Cursor(index int) *Cursor {
	c := &Cursor{Column: &f.Columns[index], file: f, index: index, groups: f.groups}
	if c.numbers != nil {
		c.values = c.numbers.decoder()
	}
	return c
}

func (c *Cursor) damaged() error { return unreadable("column %q is damaged", c.Name) }

// Next returns the next row's value, for AppendText or Number, or false if it is null.
// The value is valid until the next call.
func (c *Cursor) Next() (value []byte, present bool, err error) {
	for c.leftInPage == 0 {
		if err := c.nextPage(); err != nil {
			return nil, false, err
		}
	}
	c.leftInPage--
	if c.present > 0 {
		level, ok := c.levels.next()
		if !ok {
			return nil, false, c.damaged()
		}
		if level < c.present {
			return nil, false, nil
		}
	}
	ok := false
	if c.memo = nil; c.values != nil {
		value, ok = c.values()
		if err := c.charge(value); err != nil {
			return nil, false, err
		}
	} else if len(c.ahead) > 0 || c.readAhead() {
		index := c.ahead[0]
		value, c.memo, c.ahead, ok = c.dictionary[index], &c.memos[index], c.ahead[1:], true
	}
	if !ok || c.Kind == Decimal && len(value) > maxDecimalBytes {
		return nil, false, c.damaged()
	}
	return value, true, nil
}

// readAhead decodes some indexes and loads their memos in one go, so that the cache misses overlap.
func (c *Cursor) readAhead() bool {
	ahead := c.aheadBuffer[:0]
	for range min(len(c.aheadBuffer), int(c.leftInPage)+1) {
		index, found := c.indexes.next()
		if !found || index >= uint64(len(c.dictionary)) {
			c.indexes = runs{}
			break
		}
		ahead = append(ahead, uint32(index))
	}
	for _, index := range ahead {
		c.warmth += c.memos[index].Result
	}
	c.ahead = ahead
	return len(ahead) > 0
}

// Recall is a short cut for Next and Memo. It passes the next row only if it has that row's result at hand.
func (c *Cursor) Recall() (result int32, known bool) {
	if len(c.ahead) == 0 || c.leftInPage == 0 || !c.memos[c.ahead[0]].Known {
		return 0, false
	}
	if levels := &c.levels; c.present > 0 {
		if levels.left == 0 || levels.packed || levels.repeated < c.present {
			return 0, false
		}
		levels.left--
	}
	result, c.ahead = c.memos[c.ahead[0]].Result, c.ahead[1:]
	c.leftInPage--
	return result, true
}

// A Memo keeps what the caller made of a value, for the other rows that have it.
type Memo struct {
	Result int32
	Known  bool
}

// Memo returns that of the last value, or nil if the file does not store its values in a dictionary.
func (c *Cursor) Memo() *Memo { return c.memo }

// charge counts values that share prefixes, which can be long and yet take no room in the file.
func (c *Cursor) charge(value []byte) error {
	if !c.sharing {
		return nil
	}
	if c.expanded += int64(len(value)); c.expanded < 1<<20 {
		return nil
	}
	size := c.expanded
	c.expanded = 0
	return c.file.budget.Unpack(size)
}

func (c *Cursor) nextGroup() error {
	if len(c.groups) == 0 {
		return c.damaged()
	}
	place := c.groups[0].Chunks[c.index].Place
	c.leftInGroup, c.groups = c.groups[0].Rows, c.groups[1:]
	if c.Element != Other {
		c.leftInGroup = place.Values
	}
	start := place.DataAt
	if 0 < place.DictionaryAt && place.DictionaryAt < start {
		start = place.DictionaryAt
	}
	if c.leftInGroup == 0 {
		return nil
	}
	if start < int64(len(Magic)) || start > int64(len(c.file.data)) {
		return c.damaged()
	}
	c.codec, c.pages, c.dictionary = place.Codec, c.file.data[start:], c.dictionary[:0]
	return nil
}

func (c *Cursor) nextPage() (err error) {
	if c.numbers != nil {
		c.leftInPage = math.MaxInt32
		return nil
	}
	if c.leftInGroup == 0 {
		return c.nextGroup()
	}
	var header format.PageHeader
	before := len(c.pages)
	if c.pages, err = decodeThrift(c.pages, &header, c.file.budget.Reserve); err != nil {
		return err
	}
	page, ok := take(&c.pages, int64(header.CompressedPageSize))
	// Row groups may all point at the same pages, so the file's size does not bound the work.
	if c.file.visited += int64(before - len(c.pages)); c.file.visited > maxVisits*int64(len(c.file.data)) {
		return c.damaged()
	}
	if !ok || header.CRC != 0 && uint32(header.CRC) != crc32.ChecksumIEEE(page) {
		return c.damaged()
	}
	size := int(header.UncompressedPageSize)
	switch header.Type {
	case format.DictionaryPage:
		return c.readDictionary(page, size, int(header.DictionaryPageHeader.V.NumValues))
	case format.DataPage:
		return c.startPageV1(page, size, &header.DataPageHeader.V)
	case format.DataPageV2:
		return c.startPageV2(page, size, &header.DataPageHeaderV2.V)
	}
	return nil
}

// maxVisits is how many cursors may read one column.
const maxVisits = 3

func (c *Cursor) readDictionary(page []byte, size, count int) error {
	const sliceBytes, memoBytes = 24, 8
	page, err := c.unpack(&c.dictionaryBuffer, page, size)
	if err != nil {
		return err
	}
	if count < 0 || count > len(page) {
		return c.damaged()
	}
	if c.dictionary, err = sized(c.dictionary, count, sliceBytes, c.file.budget.Reserve); err != nil {
		return err
	}
	if c.memos, err = sized(c.memos, count, memoBytes, c.file.budget.Reserve); err != nil {
		return err
	}
	clear(c.memos)
	next := plain(page, c.width)
	for i := range c.dictionary {
		var ok bool
		if c.dictionary[i], ok = next(); !ok {
			return c.damaged()
		}
	}
	return nil
}

func (c *Cursor) startPageV1(page []byte, size int, header *format.DataPageHeader) error {
	page, err := c.unpack(&c.pageBuffer, page, size)
	if err != nil {
		return err
	}
	if c.Element != Other {
		repetitions, ok := takeSized(&page)
		if !ok || header.RepetitionLevelEncoding != format.RLE {
			return c.damaged()
		}
		c.startRepetitions(repetitions)
	}
	var levels []byte
	if c.present > 0 {
		var ok bool
		if levels, ok = takeSized(&page); !ok || header.DefinitionLevelEncoding != format.RLE {
			return c.damaged()
		}
	}
	return c.startValues(header.NumValues, header.Encoding, levels, page)
}

// startPageV2 reads a page whose levels lie outside the compressed part.
func (c *Cursor) startPageV2(page []byte, size int, header *format.DataPageHeaderV2) (err error) {
	repetitions, hasRepetitions := take(&page, int64(header.RepetitionLevelsByteLength))
	levels, hasLevels := take(&page, int64(header.DefinitionLevelsByteLength))
	if !hasRepetitions || !hasLevels {
		return c.damaged()
	}
	c.startRepetitions(repetitions)
	if !header.IsCompressed.Valid || header.IsCompressed.V {
		if page, err = c.unpack(&c.pageBuffer, page, size-len(repetitions)-len(levels)); err != nil {
			return err
		}
	}
	return c.startValues(header.NumValues, header.Encoding, levels, page)
}

func (c *Cursor) startValues(count int32, encoding format.Encoding, levels, data []byte) (err error) {
	if count < 0 || int64(count) > c.leftInGroup {
		return c.damaged()
	}
	c.leftInPage, c.leftInGroup = count, c.leftInGroup-int64(count)
	c.levels = runs{data: levels, bits: packedBits{width: uint64(bits.Len64(c.present))}}
	c.values, c.indexes, c.ahead, c.sharing = nil, runs{}, nil, encoding == format.DeltaByteArray
	if encoding != format.RLEDictionary && encoding != format.PlainDictionary { //nolint:staticcheck // Spark still writes it.
		c.values, err = c.decoder(encoding, data)
	} else if len(data) > 0 {
		c.indexes = runs{data: data[1:], bits: packedBits{width: uint64(data[0])}}
	}
	return err
}
