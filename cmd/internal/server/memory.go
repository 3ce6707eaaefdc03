package server

import (
	"errors"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/eigencut/eigencut/internal/admission"
	"github.com/eigencut/eigencut/internal/engine/huge"
)

// availableMemory leaves a tenth of the machine to its other programs. A cgroup's limit is all ours.
func availableMemory() (ByteSize, error) {
	limit, err := memlimit.ApplyRatio(memlimit.FromSystem, 0.9)()
	if group, groupErr := memlimit.FromCgroup(); groupErr == nil && (err != nil || group < limit) {
		return ByteSize(group), nil
	}
	if err != nil {
		return 0, errors.New("the machine does not say how much memory it has: give --memory-limit")
	}
	return ByteSize(limit), nil
}

// tuneCollector holds the heap under the limit. The runtime's own variables, where they are set, win.
func tuneCollector(limit int64) {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(admission.HeapLimit(limit))
	}
	if os.Getenv("GOGC") == "" {
		keepHeadroom(uint64(headroomUnder(limit)), 100)
	}
}

func headroomUnder(limit int64) int64 { return min(limit/16, 24<<20) }

// touch maps the first bytes of the heap, on huge pages. The first small requests would
// otherwise spend a third of their time on page faults.
func touch(bytes int) {
	const pageBytes = 4096
	pages := huge.Make[uint8](bytes)
	for at := 0; at < len(pages); at += pageBytes {
		pages[at] = 1
	}
	runtime.GC()
}

// keepHeadroom lets a small heap grow by about headroom bytes between collections. By default the
// collector runs whenever the heap has doubled, which for an idle server is every few requests.
// It sets the percentage anew after each collection.
func keepHeadroom(headroom uint64, current int) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := growthPercent(live[0].Value.Uint64(), headroom)
	if percent != current {
		debug.SetGCPercent(percent)
	}
	// An object with a pointer is never packed together with others, which could keep it alive.
	runtime.AddCleanup(new(*byte), func(current int) { keepHeadroom(headroom, current) }, percent)
}

// growthPercent moves in steps of 100, since each change stops the world for a moment.
func growthPercent(live, headroom uint64) int {
	const leastHeap = 4 << 20 // the runtime reckons with no less
	return 100 * int(max(1, headroom/max(live, leastHeap)))
}
