package natsstore

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"go.uber.org/zap/zaptest/observer"

	"github.com/eigencut/eigencut/internal/store"
)

func streamFile(dir, stream, name string) string {
	return filepath.Join(dir, "jetstream", "$G", "streams", stream, name)
}

// A damage changes a file's bytes, given where one entry's subject starts.
type damage func(data []byte, subject int) []byte

func flip(offset int, bit byte) damage {
	return func(data []byte, subject int) []byte {
		data[subject+offset] ^= bit
		return data
	}
}

func (d damage) apply(t *testing.T, file, subject string) {
	t.Helper()
	data, err := os.ReadFile(file)
	must(t, err)
	must(t, os.WriteFile(file, d(data, bytes.LastIndex(data, []byte(subject))), 0o600))
}

const stocked = 5

// stock stores some jobs, each in two states and with a blob, and deletes one more.
func stock(t *testing.T, s *Store) {
	m := watch(t, s)
	must(t, s.PutBlob(t.Context(), "deleted", noteBlob("deleted")))
	for i := range stocked {
		m.put(t, s, fmt.Sprint("j", i), "first")
		m.put(t, s, fmt.Sprint("j", i), "second")
		must(t, s.PutBlob(t.Context(), fmt.Sprint("b", i), noteBlob(fmt.Sprint(i))))
	}
	must(t, s.DeleteBlob(t.Context(), "deleted"))
}

// expectStock wants everything back but the victim's blob and second state, and every key writable.
func expectStock(t *testing.T, s *Store, victim int) {
	t.Helper()
	m := watch(t, s)
	for i := range stocked {
		name, _ := m.get(fmt.Sprint("j", i))
		blob, err := s.GetBlob(t.Context(), fmt.Sprint("b", i))
		if i == victim {
			if name != "first" || !errors.Is(err, store.ErrNotFound) {
				t.Errorf("the victim is in state %q, and its blob gave %v", name, err)
			}
		} else if err != nil || blob.Result.Summary.Notes[0] != fmt.Sprint(i) || name != "second" {
			t.Errorf("job %d is in state %q, with the blob %+v, %v", i, name, blob, err)
		}
		m.put(t, s, fmt.Sprint("j", i), "third")
	}
	if _, err := s.GetBlob(t.Context(), "deleted"); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("the deleted blob gave %v", err)
	}
}

func TestDamageCostsOnlyTheEntryThatItHits(t *testing.T) {
	for name, hit := range map[string]damage{
		"contents":         flip(40, 1),
		"subject":          flip(2, 1),
		"sequence":         flip(4-entryHeadBytes, 1),
		"length":           flip(-entryHeadBytes, 8),
		"length, past end": flip(2-entryHeadBytes, 1),
		"zeroed": func(data []byte, subject int) []byte {
			clear(data[subject-entryHeadBytes:][:60])
			return data
		},
	} {
		for _, victim := range []int{0, stocked - 1} {
			t.Run(fmt.Sprint(name, " of job ", victim), func(t *testing.T) {
				core, logs := observer.New(zap.ErrorLevel)
				config := Config{DataDir: t.TempDir(), Log: zap.New(core)}
				s := open(t, config)
				stock(t, s)
				must(t, s.Close())
				hit.apply(t, streamFile(config.DataDir, recordStream, "msgs/1.blk"), fmt.Sprint(recordPrefix, "j", victim))
				hit.apply(t, streamFile(config.DataDir, blobStream, "msgs/1.blk"), fmt.Sprint(blobPrefix, "b", victim))
				expectStock(t, open(t, config), victim)
				if reports := logs.FilterMessageSnippet("was damaged").Len(); reports != 2 {
					t.Errorf("%d damaged files were reported, want 2: %v", reports, logs.All())
				}
			})
		}
	}
}

func TestDamageToBookkeepingCostsNothing(t *testing.T) {
	for _, name := range []string{"meta.inf", "meta.sum", "msgs/index.db"} {
		t.Run(name, func(t *testing.T) {
			config := Config{DataDir: t.TempDir()}
			s := open(t, config)
			stock(t, s)
			must(t, s.Close())
			for _, stream := range []string{recordStream, blobStream} {
				flip(-9, 1).apply(t, streamFile(config.DataDir, stream, name), "")
			}
			expectStock(t, open(t, config), -1)
		})
	}
}

func TestHalfWrittenEntryIsNoDamage(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	s := open(t, config)
	stock(t, s)
	must(t, s.Close())
	damage(func(data []byte, subject int) []byte {
		return append(data, data[subject-entryHeadBytes:subject+40]...)
	}).apply(t, streamFile(config.DataDir, recordStream, "msgs/1.blk"), recordPrefix+"j1")
	s = open(t, config)
	expectStock(t, s, -1)
	must(t, s.Close())
	if name, _ := watch(t, open(t, config)).get("j1"); name != "third" {
		t.Errorf("what was written after the half entry came back as %q", name)
	}
	if _, err := os.Stat(filepath.Join(config.DataDir, "damaged")); err == nil {
		t.Error("a file was set aside as damaged")
	}
}

func TestChecksumCatchesWhatNATSPasses(t *testing.T) {
	s := open(t, Config{DataDir: t.TempDir()})
	must(t, s.PutBlob(t.Context(), "b", noteBlob(strings.Repeat("x", 3*partBytes))))
	for part := range 3 {
		subject := partSubject("b", part)
		sound, err := s.askLeader(t.Context(), subject)
		must(t, err)
		_, err = s.js.Publish(t.Context(), subject, flip(0, 1)(bytes.Clone(sound), 1000))
		must(t, err)
		if _, err := s.GetBlob(t.Context(), "b"); !errors.Is(err, store.ErrCorrupt) {
			t.Errorf("a flipped bit in part %d gave %v", part, err)
		}
		_, err = s.js.Publish(t.Context(), subject, sound)
		must(t, err)
	}
	must(t, s.purge(t.Context(), s.blobs, partSubject("b", 2)))
	if _, err := s.GetBlob(t.Context(), "b"); !errors.Is(err, store.ErrCorrupt) {
		t.Errorf("a missing part gave %v", err)
	}
}

// A disk can refuse a write while it shows room, as under a quota. NATS then takes no other.
func TestStoreRecoversFromAFailedWrite(t *testing.T) {
	dir := t.TempDir()
	obstacle := streamFile(dir, blobStream, "msgs/2.blk")
	core, logs := observer.New(zap.ErrorLevel)
	removeOnceMet := zap.Hooks(func(zapcore.Entry) error { return os.RemoveAll(obstacle) })
	s := open(t, Config{DataDir: dir, Log: zap.New(core, removeOnceMet)})
	stock(t, s)
	must(t, os.Mkdir(obstacle, 0o700))
	must(t, s.PutBlob(t.Context(), "large", arrayBlob(12<<20)))
	if logs.FilterMessageSnippet("restarting").Len() != 1 {
		t.Errorf("want one restart, and got %v", logs.All())
	}
	must(t, s.Close())
	s = open(t, Config{DataDir: dir})
	expectStock(t, s, -1)
	_, err := s.GetBlob(t.Context(), "large")
	must(t, err)
}
