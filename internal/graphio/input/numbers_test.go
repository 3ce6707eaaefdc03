package input

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/eigencut/eigencut/internal/dataset"
)

func FuzzNumbers(f *testing.F) {
	for _, text := range []string{"0", "7", "007", "12345678", "123456789", "2147483647", "1.5", ".", "5.", "1e400", "0x1p2", "1_0", "-inf", "0.6046602879796196", "1.234,5"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		whole, err := strconv.Atoi(text)
		plain := err == nil && whole >= 0 && whole < math.MaxInt32 && strconv.Itoa(whole) == text
		if got, ok := dataset.ParseNumber(text); ok != plain || ok && int(got) != whole {
			t.Errorf("parseNumber = %d, %t", got, ok)
		}
		got, size := LeadingNumber([]byte(text + "        "))
		if size > 0 && strconv.Itoa(int(got)) != text[:size] || plain && size != min(len(text), 8) {
			t.Errorf("leadingNumber = %d, %d", got, size)
		}
		want, err := strconv.ParseFloat(text, 64)
		number := (err == nil || math.IsInf(want, 0)) && !strings.ContainsAny(text, "xX_")
		if got, ok := ParseFloat([]byte(text)); ok != number || ok && got != want && !math.IsNaN(want) {
			t.Errorf("parseFloat = %g, %t; want %g, %t", got, ok, want, number)
		}
	})
}
