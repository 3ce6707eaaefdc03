package codec

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/fxamacker/cbor/v2"
)

// Fields give the parts of a value their stored names. The same Fields serve to write and to read.
//
// A part is a pointer to plain data: a number, string, bool or time, or a pointer, slice, array or map of such.
// Or it is other Fields, or what Array, Optional, List or Table returns.
type Fields map[string]any

// A composite is a part that is not plain data.
type composite interface {
	// encode returns what stands for the part in the head, or nil to leave it out.
	encode(w *writer) (any, error)
	decode(r *reader, item cbor.RawMessage) error
}

// With returns the fields of both, side by side.
func (f Fields) With(more Fields) Fields {
	both := maps.Clone(f)
	maps.Copy(both, more)
	return both
}

func (f Fields) encode(w *writer) (any, error) {
	tree := make(map[string]any, len(f))
	for _, name := range slices.Sorted(maps.Keys(f)) {
		item, err := w.part(f[name])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if item != nil {
			tree[name] = item
		}
	}
	return tree, nil
}

func (w *writer) part(part any) (any, error) {
	if nested, ok := part.(composite); ok {
		return nested.encode(w)
	}
	value, err := w.plain(part)
	if err != nil || value.IsZero() {
		return nil, err
	}
	return part, nil
}

// plain returns what a part points to. It refuses a struct, whose Go names would become the stored ones.
func (w *writer) plain(part any) (reflect.Value, error) {
	pointer := reflect.ValueOf(part)
	if pointer.Kind() != reflect.Pointer {
		return pointer, fmt.Errorf("want a pointer to plain data, and got a %T", part)
	}
	inner := pointer.Type()
	for slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map}, inner.Kind()) {
		inner = inner.Elem()
	}
	if inner.Kind() == reflect.Struct && inner != reflect.TypeFor[time.Time]() && !w.allowStructs {
		return pointer, fmt.Errorf("%s needs Fields of its own", inner)
	}
	return pointer.Elem(), nil
}

func (f Fields) decode(r *reader, item cbor.RawMessage) error {
	return r.eachKnown(f, item, func(part any, item cbor.RawMessage) error {
		if nested, ok := part.(composite); ok {
			return nested.decode(r, item)
		}
		return unmarshal(item, part)
	})
}

// eachKnown calls use for each entry of a CBOR map that the fields have a part for.
func (r *reader) eachKnown(f Fields, item cbor.RawMessage, use func(part any, item cbor.RawMessage) error) error {
	var entries map[string]cbor.RawMessage
	if err := unmarshal(item, &entries); err != nil {
		return err
	}
	for name, entry := range entries {
		part, known := f[name]
		switch {
		case known:
			if err := use(part, entry); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		case r.strict:
			return malformed("no field is named %s", name)
		}
	}
	return nil
}

func unmarshal(item cbor.RawMessage, into any) error {
	if err := decoding.Unmarshal(item, into); err != nil {
		return malformed("%v", err)
	}
	return nil
}

func isNull(item cbor.RawMessage) bool { return len(item) == 1 && item[0] == 0xf6 }

// Optional stores a pointer to a struct, which may be nil.
func Optional[T any](pointer **T, describe func(*T) Fields) any {
	return optional[T]{pointer, describe}
}

type optional[T any] struct {
	pointer  **T
	describe func(*T) Fields
}

func (o optional[T]) encode(w *writer) (any, error) {
	if *o.pointer == nil {
		return nil, nil
	}
	return o.describe(*o.pointer).encode(w)
}

func (o optional[T]) decode(r *reader, item cbor.RawMessage) error {
	if isNull(item) {
		return nil
	}
	*o.pointer = new(T)
	return o.describe(*o.pointer).decode(r, item)
}

// List stores a short slice of structs, whose parts may be of any kind. For a long one, use Table.
func List[T any](items *[]T, describe func(*T) Fields) any { return list[T]{items, describe} }

type list[T any] struct {
	items    *[]T
	describe func(*T) Fields
}

func (l list[T]) encode(w *writer) (_ any, err error) {
	if *l.items == nil {
		return nil, nil
	}
	trees := make([]any, len(*l.items))
	for i := range trees {
		if trees[i], err = l.describe(&(*l.items)[i]).encode(w); err != nil {
			return nil, err
		}
	}
	return trees, nil
}

func (l list[T]) decode(r *reader, item cbor.RawMessage) error {
	var items []cbor.RawMessage
	if err := unmarshal(item, &items); err != nil || items == nil {
		return err
	}
	*l.items = make([]T, len(items))
	for i := range items {
		if err := l.describe(&(*l.items)[i]).decode(r, items[i]); err != nil {
			return err
		}
	}
	return nil
}
