package columnar

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
	"github.com/x448/float16"
)

// A Kind is what a column's values mean.
type Kind int

// The kinds. Columns of the kinds Other (lists, intervals and so on) and Time cannot be read.
const (
	Other Kind = iota
	Time
	Boolean
	Text
	UUID
	Signed
	Unsigned
	Float
	Decimal
)

// A Column is a leaf of the schema.
type Column struct {
	Name string // the path to it, joined by dots
	Kind Kind
	// Element is the kind of the values in a list, and Other for any other column.
	Element Kind

	integer bool   // stored as INT32 or INT64
	width   int    // bytes in a value; 0 if that varies
	scale   int    // of a Decimal
	present uint64 // the definition level of a value that is not null

	numbers *Range // in place of pages
}

// Numeric reports whether the column holds numbers.
func (c *Column) Numeric() bool { return c.Kind >= Signed }

// leaves flattens a schema, which lists its tree depth first.
func leaves(schema []format.SchemaElement, reserve func(int64) error) ([]Column, error) {
	const maxDepth, maxPath, columnBytes = 100, 4096, 128
	type group struct {
		prefix   string
		children int32
		present  uint64
		repeats  int
	}
	if len(schema) == 0 {
		return nil, unreadable("it has no schema")
	}
	var columns []Column
	open := []group{{children: schema[0].NumChildren.V}}
	for _, element := range schema[1:] {
		for len(open) > 0 && open[len(open)-1].children <= 0 {
			open = open[:len(open)-1]
		}
		if len(open) == 0 || len(open) > maxDepth || len(open[len(open)-1].prefix) > maxPath {
			return nil, unreadable("its schema is damaged, or nested more than %d deep", maxDepth)
		}
		open[len(open)-1].children--
		at := open[len(open)-1]
		name := at.prefix + element.Name
		if err := reserve(int64(columnBytes + len(name))); err != nil {
			return nil, err
		}
		if element.RepetitionType.V != format.Required {
			at.present++
		}
		if element.RepetitionType.V == format.Repeated {
			at.repeats++
		}
		if element.NumChildren.V > 0 || !element.Type.Valid {
			at.prefix, at.children = name+".", element.NumChildren.V
			open = append(open, at)
			continue
		}
		column := Column{Name: name, present: at.present}
		if at.repeats <= 1 {
			column.describe(&element)
		}
		if at.repeats == 1 {
			column.Kind, column.Element = Other, column.Kind
		}
		columns = append(columns, column)
	}
	return columns, nil
}

// maxDecimalBytes holds 76 digits, the most that Arrow writes.
const maxDecimalBytes = 32

func (c *Column) describe(element *format.SchemaElement) {
	switch element.Type.V {
	case format.Boolean:
		c.Kind, c.width = Boolean, 1
		return
	case format.Int32:
		c.Kind, c.width, c.integer = Signed, 4, true
	case format.Int64:
		c.Kind, c.width, c.integer = Signed, 8, true
	case format.Float:
		c.Kind, c.width = Float, 4
		return
	case format.Double:
		c.Kind, c.width = Float, 8
		return
	case format.ByteArray:
		c.Kind = Text
	case format.FixedLenByteArray:
		if c.width = int(element.TypeLength.V); c.width <= 0 {
			return
		}
		c.Kind = Text
	case format.Int96:
		c.Kind = Time
		return
	default:
		return
	}

	unsigned, decimal, plain := false, false, true
	switch logical := element.LogicalType.Value.(type) {
	case *format.StringType, *format.EnumType:
	case *format.IntType:
		unsigned = !logical.IsSigned
	case *format.DecimalType:
		decimal, c.scale = true, int(logical.Scale)
	case *format.Float16Type:
		if plain = c.width == 2; plain {
			c.Kind = Float
		}
	case *format.DateType, *format.TimeType, *format.TimestampType:
		c.Kind = Time
		return
	case *format.UUIDType:
		if plain = c.width == 16; plain {
			c.Kind = UUID
		}
	case nil: // Older writers give only the converted type.
		switch converted := element.ConvertedType; {
		case !converted.Valid, converted.V == deprecated.UTF8, converted.V == deprecated.Enum:
		case converted.V == deprecated.Decimal:
			decimal, c.scale = true, int(element.Scale.V)
		default:
			plain = deprecated.Uint8 <= converted.V && converted.V <= deprecated.Int64
			unsigned = converted.V <= deprecated.Uint64
		}
	default:
		plain = false
	}
	switch {
	case !plain || c.scale < 0 || c.scale > 3*maxDecimalBytes:
		c.Kind = Other
	case decimal:
		c.Kind = Decimal
	case unsigned && c.integer:
		c.Kind = Unsigned
	}
}

func unsignedOf(value []byte) uint64 {
	if len(value) == 4 {
		return uint64(binary.LittleEndian.Uint32(value))
	}
	return binary.LittleEndian.Uint64(value)
}

func signedOf(value []byte) int64 {
	if len(value) == 4 {
		return int64(int32(unsignedOf(value)))
	}
	return int64(unsignedOf(value))
}

// AppendText appends one of the column's values as text. Floats get the fewest digits that tell them apart.
func (c *Column) AppendText(dst, value []byte) []byte {
	switch c.Kind {
	case Boolean:
		return strconv.AppendBool(dst, value[0] != 0)
	case Signed:
		return strconv.AppendInt(dst, signedOf(value), 10)
	case Unsigned:
		return strconv.AppendUint(dst, unsignedOf(value), 10)
	case Float:
		return strconv.AppendFloat(dst, c.Number(value), 'f', -1, max(8*c.width, 32))
	case UUID:
		return fmt.Appendf(dst, "%x-%x-%x-%x-%x", value[:4], value[4:6], value[6:8], value[8:10], value[10:])
	case Decimal:
		return c.appendDecimal(dst, value)
	}
	return append(dst, value...)
}

func (c *Column) appendDecimal(dst, value []byte) []byte {
	unscaled := new(big.Int)
	if c.integer {
		unscaled.SetInt64(signedOf(value))
	} else if unscaled.SetBytes(value); len(value) > 0 && value[0] >= 0x80 { // big-endian two's complement
		unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(value))))
	}
	if c.scale == 0 {
		return unscaled.Append(dst, 10)
	}
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(c.scale)), nil)
	return append(dst, new(big.Rat).SetFrac(unscaled, unit).FloatString(c.scale)...)
}

// Number converts a value of a Numeric column.
func (c *Column) Number(value []byte) float64 {
	switch {
	case c.Kind == Signed:
		return float64(signedOf(value))
	case c.Kind == Unsigned:
		return float64(unsignedOf(value))
	case c.Kind == Decimal && c.integer:
		return float64(signedOf(value)) / math.Pow10(c.scale)
	case c.Kind == Decimal:
		unscaled := 0.0
		if len(value) > 0 && value[0] >= 0x80 {
			unscaled = -1
		}
		for _, digit := range value {
			unscaled = 256*unscaled + float64(digit)
		}
		return unscaled / math.Pow10(c.scale)
	case c.width == 2:
		return float64(float16.Frombits(binary.LittleEndian.Uint16(value)).Float32())
	case c.width == 4:
		return float64(math.Float32frombits(uint32(unsignedOf(value))))
	}
	return math.Float64frombits(unsignedOf(value))
}
