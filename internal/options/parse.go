package options

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A parser reads an option's value. Its error completes the sentence "it must be …".
type parser[T any] func(text string) (T, error)

// expected is a parser's error.
type expected string

func (e expected) Error() string { return string(e) }

func anyText(text string) (string, error) { return text, nil }

func filled(text string) (string, error) {
	if text == "" {
		return "", expected("filled in, or left out")
	}
	return text, nil
}

func boolean(text string) (bool, error) {
	value, err := strconv.ParseBool(strings.ToLower(text))
	if err != nil {
		return false, expected("true or false")
	}
	return value, nil
}

func oneOf[T ~string](choices ...T) parser[T] {
	return func(text string) (T, error) {
		if value := T(strings.ToLower(text)); slices.Contains(choices, value) {
			return value, nil
		}
		names := make([]string, len(choices))
		for i, choice := range choices {
			names[i] = string(choice)
		}
		return "", expected("one of " + strings.Join(names, ", "))
	}
}

// whole also takes 4.0, which is how some languages write every number.
func whole[T int | int32](least, most T) parser[T] {
	return func(text string) (T, error) {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil || value != math.Trunc(value) || value < float64(least) || value > float64(most) {
			return 0, fmt.Errorf("a whole number from %d to %d, or left out", least, most)
		}
		return T(value), nil
	}
}

func number(most float64) parser[float64] {
	return func(text string) (float64, error) {
		value, err := strconv.ParseFloat(text, 64)
		switch {
		case err == nil && value >= 0 && value <= most:
			return math.Abs(value), nil // not -0
		case most == math.MaxFloat64:
			return 0, expected("a finite number, 0 or more")
		}
		return 0, fmt.Errorf("a number from 0 to %g", most)
	}
}

func seed(text string) (uint64, error) {
	value, err := strconv.ParseUint(strings.TrimSuffix(text, ".0"), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("a whole number from 0 to %d", uint64(math.MaxUint64))
	}
	return value, nil
}

// duration takes Go's spelling, days, and a bare number of seconds.
func duration(text string) (time.Duration, error) {
	const day, longest = 24 * time.Hour, 100 * 365 * 24 * time.Hour
	value, err := time.ParseDuration(text)
	if err != nil {
		unit := time.Second
		if days, ok := strings.CutSuffix(text, "d"); ok {
			text, unit = days, day
		}
		var count float64
		count, err = number(float64(longest / unit))(text)
		value = time.Duration(count * float64(unit))
	}
	if err != nil || value < 0 || value > longest {
		return 0, expected("a length of time such as 30s, 90m, 48h or 7d")
	}
	return value, nil
}

// ParseTTL reads how long something is kept. Its error says what it takes.
func ParseTTL(text string) (time.Duration, error) {
	value, err := duration(text)
	if err == nil && value == 0 {
		return 0, expected("longer than 0")
	}
	return value, err
}
