package result

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/eigencut/eigencut/internal/graphio"
)

func TestALabelsFileGivesSizesAndKeepsItsBytesReserved(t *testing.T) {
	held := int64(0)
	config := graphio.Config{Reserve: func(bytes int64) error { held += bytes; return nil }}
	c, err := ReadPrevious(t.Context(), strings.NewReader("node,community\na,7\nb,-1\nc,0\nd,7\ne,2\n"), config)
	if err != nil {
		t.Fatal(err)
	}
	earlier := newEarlier(nil, c.Result.Communities)
	if got := fmt.Sprint(earlier.Numbers, earlier.Sizes, c.Result.NextNumber); got != "[0 2 7] [1 1 2] 8" {
		t.Errorf("numbers, sizes and next number: %s", got)
	}
	if held != c.Bytes() {
		t.Errorf("%d bytes are reserved, and it holds %d", held, c.Bytes())
	}
}

func TestALabelsFileOfSingletonsIsRefusedBeforeItTakesTheMemory(t *testing.T) {
	const nodes, levels, limit = 20_000, 12, 12 << 20
	var file strings.Builder
	file.WriteString("node,community")
	for level := range levels {
		fmt.Fprint(&file, ",level_", level)
	}
	for node := range nodes {
		fmt.Fprint(&file, "\n", node, strings.Repeat(fmt.Sprint(",", node), 1+levels))
	}
	liveBytes := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	errFull := errors.New("full")
	before := liveBytes()
	var held, taken int64
	reserve := func(bytes int64) error {
		if held+bytes > limit {
			taken = liveBytes() - before
			return errFull
		}
		held += bytes
		return nil
	}
	_, err := ReadPrevious(t.Context(), strings.NewReader(file.String()), graphio.Config{Reserve: reserve})
	if !errors.Is(err, errFull) || taken > limit {
		t.Errorf("got %v after it took %d bytes, with a limit of %d", err, taken, limit)
	}
}

func TestMinusOneMeansNoneAmongTextLabels(t *testing.T) {
	c, err := ReadPrevious(t.Context(), strings.NewReader("node,community\na,-1\nb,work\nc,home\nd,work\n"), graphio.Config{})
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(c.Result.Labels); got != "[-1 0 1 0]" {
		t.Errorf("labels: %s", got)
	}
}
