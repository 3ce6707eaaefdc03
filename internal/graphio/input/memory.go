package input

import (
	"context"
	"unsafe"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine/huge"
)

// A Memory announces memory before it is taken, and knows how much to give back.
type Memory struct {
	Ctx      context.Context
	Announce func(bytes int64) error // may be nil
	held     int64
}

// Reserve takes more memory, or gives some back if bytes is negative.
func (m *Memory) Reserve(bytes int64) error {
	if bytes <= 0 {
		m.Release(-bytes)
		return nil
	}
	if err := m.Canceled(); err != nil {
		return err
	}
	if m.Announce != nil {
		if err := m.Announce(bytes); err != nil {
			return err
		}
	}
	m.held += bytes
	return nil
}

// Release gives memory back.
func (m *Memory) Release(bytes int64) {
	bytes = min(bytes, m.held)
	m.held -= bytes
	if m.Announce != nil && bytes > 0 {
		_ = m.Announce(-bytes) // giving back cannot fail
	}
}

// Settle makes the reservation exactly this large.
func (m *Memory) Settle(bytes int64) error { return m.Reserve(bytes - m.held) }

// Canceled returns the context's cause, or nil.
func (m *Memory) Canceled() error {
	if m.Ctx.Err() == nil {
		return nil
	}
	return context.Cause(m.Ctx)
}

// RoomFor returns values with room to append more. Its old capacity must have come from RoomFor too.
func RoomFor[T huge.Number](values []T, more int, memory *Memory) ([]T, error) {
	if len(values)+more <= cap(values) {
		return values, nil
	}
	size, width := max(2*cap(values), len(values)+more, 64), int64(unsafe.Sizeof(T(0)))
	if err := memory.Reserve(width * int64(size)); err != nil {
		return values, err
	}
	grown := huge.Make[T](size)
	memory.Release(width * int64(cap(values)))
	return grown[:copy(grown, values)], nil
}

// Keep appends a copy of the text to a list that has grown by Keep alone.
func (m *Memory) Keep(list *dataset.Strings, text []byte) (err error) {
	if list.Bytes, err = RoomFor(list.Bytes, len(text), m); err != nil {
		return err
	}
	if list.Ends, err = RoomFor(list.Ends, 1, m); err == nil {
		list.Add(text)
	}
	return err
}

// Append is append within the reservation. The values must have grown by RoomFor or Append alone.
func Append[T huge.Number](values []T, memory *Memory, more ...T) ([]T, error) {
	values, err := RoomFor(values, len(more), memory)
	if err != nil {
		return values, err
	}
	return append(values, more...), nil
}

// Held is the size of the reservation.
func (m *Memory) Held() int64 { return m.held }
