package columnar

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/pierrec/lz4/v4"
)

var errSpent = errors.New("the budget is spent")

func allowance(left int64) func(int64) error {
	return func(bytes int64) error {
		if left -= bytes; left < 0 {
			return errSpent
		}
		return nil
	}
}

// readAll returns the first column as text.
func readAll(data []byte) ([]string, error) {
	file, err := Open(data, Budget{Reserve: allowance(4 << 20), Unpack: allowance(1 << 20)})
	if err != nil || len(file.Columns) == 0 || file.Columns[0].Kind == Other {
		return nil, err
	}
	var texts []string
	for cursor := file.Cursor(0); int64(len(texts)) < file.Rows; {
		if row, known := cursor.Recall(); known {
			texts = append(texts, texts[row])
			continue
		}
		value, present, err := cursor.Next()
		if err != nil {
			return nil, err
		}
		text := "null"
		if present {
			if memo := cursor.Memo(); memo != nil {
				*memo = Memo{Result: int32(len(texts)), Known: true}
			}
			text = string(cursor.AppendText(nil, value))
			if number, _ := strconv.ParseFloat(text, 64); cursor.Kind == Decimal && len(text) < 15 && cursor.scale < 15 && cursor.Number(value) != number {
				return nil, fmt.Errorf("%s is the number %g", text, cursor.Number(value))
			}
		}
		texts = append(texts, text)
	}
	return texts, nil
}

// A sampleType makes a value, and its text, of a random number.
type sampleType struct {
	node      parquet.Node
	encodings []encoding.Encoding
	value     func(n int64) (parquet.Value, string)
}

var (
	forNumbers  = []encoding.Encoding{&parquet.Plain, &parquet.RLEDictionary, &parquet.ByteStreamSplit}
	forIntegers = append(slices.Clip(forNumbers), &parquet.DeltaBinaryPacked)
	forFixed    = []encoding.Encoding{&parquet.Plain, &parquet.RLEDictionary, &parquet.DeltaByteArray}

	sampleTypes = []sampleType{
		{parquet.String(), append(slices.Clip(forFixed), &parquet.DeltaLengthByteArray), func(n int64) (parquet.Value, string) {
			text := strings.Repeat("é", int(n&3)) + strconv.FormatInt(n%50, 10)
			return parquet.ValueOf(text), text
		}},
		{parquet.Leaf(parquet.BooleanType), []encoding.Encoding{&parquet.Plain, &parquet.RLE}, func(n int64) (parquet.Value, string) {
			return parquet.BooleanValue(n&1 == 1), fmt.Sprint(n&1 == 1)
		}},
		{parquet.Int(64), forIntegers, func(n int64) (parquet.Value, string) { return parquet.Int64Value(n), fmt.Sprint(n) }},
		{parquet.Int(32), forIntegers, func(n int64) (parquet.Value, string) { return parquet.Int32Value(int32(n)), fmt.Sprint(int32(n)) }},
		{parquet.Uint(32), forIntegers, func(n int64) (parquet.Value, string) { return parquet.Int32Value(int32(n)), fmt.Sprint(uint32(n)) }},
		{parquet.Leaf(parquet.DoubleType), forNumbers, func(n int64) (parquet.Value, string) {
			return parquet.DoubleValue(float64(n%999) / 8), fmt.Sprint(float64(n%999) / 8)
		}},
		{parquet.Decimal(2, 9, parquet.Int32Type), forIntegers, func(n int64) (parquet.Value, string) {
			return parquet.Int32Value(int32(n % 9999)), fmt.Sprintf("%.2f", float64(n%9999)/100)
		}},
		{parquet.Decimal(1, 18, parquet.FixedLenByteArrayType(8)), forFixed, func(n int64) (parquet.Value, string) {
			return parquet.FixedLenByteArrayValue(binary.BigEndian.AppendUint64(nil, uint64(n%9999))), fmt.Sprintf("%.1f", float64(n%9999)/10)
		}},
		{parquet.UUID(), forFixed, func(n int64) (parquet.Value, string) {
			return parquet.FixedLenByteArrayValue(append(make([]byte, 15), byte(n))), fmt.Sprintf("00000000-0000-0000-0000-%012x", byte(n))
		}},
	}

	sampleCodecs = []compress.Codec{&parquet.Uncompressed, &parquet.Snappy, &parquet.Gzip, &parquet.Zstd, &parquet.Brotli, &parquet.Lz4Raw, &parquet.Uncompressed}
)

// eachSample has parquet-go write every type in every encoding. Codecs, page versions and nulls take turns.
func eachSample(t testing.TB, rows int, visit func(name string, file []byte, want []string)) {
	rng, turn := rand.New(rand.NewPCG(1, 2)), 0
	for _, sample := range sampleTypes {
		for _, encoding := range sample.encodings {
			for version := 1; version <= 2; version++ {
				turn++
				node, codec, optional := parquet.Encoded(sample.node, encoding), sampleCodecs[turn%len(sampleCodecs)], turn%3 > 0
				level := 0
				if optional {
					node, level = parquet.Optional(node), 1
				}
				var file bytes.Buffer
				var want []string
				w := parquet.NewWriter(&file, parquet.NewSchema("t", parquet.Group{"c": node}), parquet.Compression(codec),
					parquet.DataPageVersion(version), parquet.PageBufferSize(1200), parquet.MaxRowsPerRowGroup(500))
				for range rows {
					value, text := sample.value(int64(rng.Uint64()) >> rng.IntN(64))
					if value = value.Level(0, level, 0); optional && rng.IntN(9) == 0 {
						value, text = parquet.NullValue().Level(0, 0, 0), "null"
					}
					if _, err := w.WriteRows([]parquet.Row{{value}}); err != nil {
						t.Fatal(err)
					}
					want = append(want, text)
				}
				if err := w.Close(); err != nil {
					t.Fatal(err)
				}
				visit(fmt.Sprint(sample.node.Type(), " ", encoding, " ", codec, " ", version), file.Bytes(), want)
			}
		}
	}
}

func TestReadsWhatTheLibraryWrites(t *testing.T) {
	eachSample(t, 700, func(name string, file []byte, want []string) {
		if got, err := readAll(file); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: %d values differ from the %d written, or %v", name, len(got), len(want), err)
		}
	})
}

func TestHadoopFrames(t *testing.T) {
	var packed []byte
	for _, part := range []string{"abc", "de"} {
		block := make([]byte, lz4.CompressBlockBound(len(part)))
		size, err := lz4.CompressBlock([]byte(part), block, nil)
		if err != nil {
			t.Fatal(err)
		}
		packed = append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(packed, uint32(len(part))), uint32(size)), block[:size]...)
	}
	if got := make([]byte, 5); !lz4Frames(got, packed) || string(got) != "abcde" {
		t.Errorf("got %q, want abcde", got)
	}
}

// Each of these makes parquet-go's decoder allocate gigabytes.
func TestDeclaredCountsCostNothing(t *testing.T) {
	run := runs{data: []byte{0xfe, 0xff, 0xff, 0xff, 0x0f, 1}, bits: packedBits{width: 1}}
	if value, ok := run.next(); value != 1 || !ok {
		t.Errorf("a run of 2³¹-1 ones starts with %d, %t", value, ok)
	}
	numbers := newDeltas([]byte{0x80, 1, 4, 0xff, 0xff, 0xff, 0xff, 7, 0})
	numbers.next()
	if _, ok := numbers.next(); ok {
		t.Error("a sequence without blocks has a second number")
	}
	if lz4Block(make([]byte, 100), []byte{0xff, 0xff, 0xff, 0xff}) {
		t.Error("a damaged LZ4 block was accepted")
	}
}

func FuzzFile(f *testing.F) {
	eachSample(f, 10, func(_ string, file []byte, _ []string) { f.Add(file) })
	f.Fuzz(func(t *testing.T, file []byte) {
		if _, err := readAll(file); err != nil && !errors.Is(err, ErrUnreadable) && err != errSpent {
			t.Error(err)
		}
	})
}

// FuzzPage reaches the decoders, which a page's checksum shields from FuzzFile.
func FuzzPage(f *testing.F) {
	f.Add([]byte{0x80, 1, 4, 3, 2, 0, 1, 0, 0, 0, 5, 0, 0, 0}, uint8(1), uint8(8))
	f.Add([]byte{0x80, 1, 4, 1, 0, 0x80, 1, 4, 1, 2, 'a'}, uint8(3), uint8(0))
	f.Add([]byte{3, 0xaa, 4, 1}, uint8(0), uint8(1))
	f.Fuzz(func(t *testing.T, page []byte, choice, width uint8) {
		indexes := runs{data: page, bits: packedBits{width: uint64(width)}}
		encodings := []encoding.Encoding{&parquet.Plain, &parquet.DeltaBinaryPacked, &parquet.DeltaLengthByteArray, &parquet.DeltaByteArray, &parquet.ByteStreamSplit}
		column := Column{width: int(width), integer: width == 4 || width == 8}
		next, err := column.decoder(encodings[int(choice)%len(encodings)].Encoding(), page)
		for i := 0; err == nil && i < 1000; i++ {
			indexes.next()
			if value, ok := next(); ok && width > 0 && len(value) != int(width) {
				t.Fatalf("a value has %d bytes, want %d", len(value), width)
			}
		}
	})
}
