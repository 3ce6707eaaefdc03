// Package format1 reads the first stored format, and hands its contents on under the names of format 2.
//
// The package is frozen. It imports none of the service's types, so no change to them can alter what it reads.
package format1

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strconv"

	"github.com/eigencut/eigencut/internal/store/codec"
)

// ReadBlob reads a blob of size bytes into the fields of format 2. It returns the reader's errors as they are.
func ReadBlob(in io.Reader, size int64, target codec.Fields) error {
	old, err := decode[blob](in, size)
	if err != nil {
		return err
	}
	return codec.Convert(old.fields(), target)
}

// ReadRecord reads a record into the fields of format 2. It is JSON, whose names format 2 has kept.
func ReadRecord(data []byte, target codec.Fields) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var members map[string]any
	if err := decoder.Decode(&members); err != nil {
		return fmt.Errorf("%w: %v", codec.ErrMalformed, err)
	}
	source := codec.Fields{}
	for name, member := range members {
		source[name] = new(exactNumbers(member))
	}
	return codec.Convert(source, target)
}

// exactNumbers keeps whole numbers whole, since a seed may be beyond 2⁵³.
func exactNumbers(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for name := range value {
			value[name] = exactNumbers(value[name])
		}
	case []any:
		for i := range value {
			value[i] = exactNumbers(value[i])
		}
	case json.Number:
		if whole, err := value.Int64(); err == nil {
			return whole
		}
		if whole, err := strconv.ParseUint(value.String(), 10, 64); err == nil {
			return whole
		}
		fraction, _ := value.Float64() // it was written from a float64
		return fraction
	}
	return value
}
