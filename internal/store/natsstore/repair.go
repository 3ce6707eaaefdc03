package natsstore

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/minio/highwayhash"
	"go.uber.org/zap"
)

// NATS keeps a stream in block files of up to 8 MiB. On meeting a damaged entry it cuts the file off there,
// so one flipped bit would cost thousands of sound records. repair takes out only the damaged entries first.
//
// An entry is its length (4 bytes), sequence and time (16), the subject's length (2), the subject,
// the headers' length (4) if the length's top bit is set, the contents, and a hash (8).
const (
	entryHeadBytes = 22
	entryHashBytes = 8
	hasHeadersBit  = 1 << 31
)

// knownNATS is the release of NATS whose blocks are laid out as above. The layout is private to NATS, so check it
// against server/filestore.go before raising this.
const knownNATS = "2.15."

// natsVersionFile is left in a data directory by a build with any other release of NATS, and names it.
const natsVersionFile = "nats-version"

var errUnknownLayout = errors.New("the file is not laid out as expected")

// repairIfKnown runs repair, unless a NATS other than the known one has written the directory or is about to.
func repairIfKnown(dir, natsVersion string, log *zap.Logger) error {
	path := filepath.Join(dir, natsVersionFile)
	writer, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		writer = []byte(knownNATS)
	} else if err != nil {
		return err
	}
	if !bytes.HasPrefix(writer, []byte(knownNATS)) {
		// The file stays, since that version's blocks do.
		log.Warn("not checking the stored files, which another version of NATS has written", zap.ByteString("nats", writer))
		return nil
	}
	if !strings.HasPrefix(natsVersion, knownNATS) {
		return writeSynced(path, []byte(natsVersion))
	}
	return repair(dir, log)
}

// repair reads every block in a data directory that no server has open.
// It keeps the original of each that it changes in the directory "damaged".
func repair(dir string, log *zap.Logger) error {
	for _, stream := range []string{recordStream, blobStream} {
		blocks := filepath.Join(dir, "jetstream", "$G", "streams", stream, "msgs")
		files, err := os.ReadDir(blocks)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, file := range files {
			number, isBlock := strings.CutSuffix(file.Name(), ".blk")
			if !isBlock {
				continue
			}
			path, name := filepath.Join(blocks, file.Name()), stream+"-"+number
			original := filepath.Join(dir, "damaged", name+".blk")
			lost, err := repairBlock(path, name, original)
			if errors.Is(err, errUnknownLayout) {
				log.Warn("leaving a stored file to NATS", zap.String("file", path), zap.Error(err))
			} else if err != nil {
				return fmt.Errorf("checking %s: %w", path, err)
			}
			if lost > 0 {
				log.Error("a stored file was damaged: the entries that were hit are dropped, and the rest is kept",
					zap.String("file", path), zap.Int("dropped_bytes", lost), zap.String("original", original))
			}
		}
	}
	return nil
}

func repairBlock(path, name, original string) (lost int, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	key := sha256.Sum256([]byte(name))
	digest, err := highwayhash.New64(key[:])
	if err != nil {
		return 0, err
	}
	b := block{data, digest}
	sound := b.soundRuns()
	if len(sound) == 1 {
		return 0, nil
	}
	kept, draft := bytes.Join(sound, nil), original+".new"
	if len(kept) == 0 || !b.startsWithEntry() {
		return 0, errUnknownLayout
	}
	if err := os.MkdirAll(filepath.Dir(original), 0o700); err != nil {
		return 0, err
	}
	if err := errors.Join(writeSynced(original, data), writeSynced(draft, kept)); err != nil {
		return 0, err
	}
	// Without its index, NATS works the stream's state out from the blocks.
	if err := os.RemoveAll(filepath.Join(filepath.Dir(path), "index.db")); err != nil {
		return 0, err
	}
	return len(data) - len(kept), os.Rename(draft, path)
}

func writeSynced(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}

type block struct {
	data   []byte
	digest hash.Hash64
}

// soundRuns returns what lies between the damaged stretches. An entry that a crash left half written
// at the end is no damage: nobody was told that it was stored, and NATS drops it.
func (b block) soundRuns() (runs [][]byte) {
	start := 0
	for at := 0; at < len(b.data); {
		if b.soundAt(at) {
			at = b.statedEnd(at)
			continue
		}
		// An unfinished entry holds a user's bytes, which could be made to look like entries.
		// So it is searched only for its own true end, in case its length is what was hit.
		unfinished := b.statedEnd(at) > len(b.data) && b.startsLikeEntry(at)
		next := at + 1
		for next < len(b.data) && (!b.soundAt(next) || unfinished && !b.hashMatches(at, next)) {
			next++
		}
		if unfinished && !b.hashMatches(at, next) {
			break
		}
		runs = append(runs, b.data[start:at])
		start, at = next, next
	}
	return append(runs, b.data[start:])
}

// startsWithEntry tells a damaged block from one that is compressed, encrypted or of a later layout.
// One hit leaves either the first entry's subject in its place, or its length leading to the next.
func (b block) startsWithEntry() bool {
	return b.soundAt(0) || b.startsLikeEntry(0) || b.statedEnd(0) < len(b.data) && b.soundAt(b.statedEnd(0))
}

func (b block) statedEnd(at int) int {
	if len(b.data)-at < entryHeadBytes {
		return at + entryHeadBytes
	}
	return at + int(binary.LittleEndian.Uint32(b.data[at:])&^hasHeadersBit)
}

// startsLikeEntry looks at the subject, or as much of it as there is. NATS's notes of deletions have none.
func (b block) startsLikeEntry(at int) bool {
	subject := b.data[min(at+entryHeadBytes, len(b.data)):]
	return len(subject) < len(subjectPrefix) || bytes.HasPrefix(subject, []byte(subjectPrefix))
}

func (b block) soundAt(at int) bool {
	end := b.statedEnd(at)
	return end <= len(b.data) && (end-at == entryHeadBytes+entryHashBytes || b.startsLikeEntry(at)) && b.hashMatches(at, end)
}

func (b block) hashMatches(at, end int) bool {
	if end-at < entryHeadBytes+entryHashBytes {
		return false
	}
	head, body := b.data[at:at+entryHeadBytes], b.data[at+entryHeadBytes:end-entryHashBytes]
	subjectEnd := int(binary.LittleEndian.Uint16(head[20:]))
	contents := subjectEnd
	if binary.LittleEndian.Uint32(head)&hasHeadersBit != 0 {
		contents += 4
	}
	if contents > len(body) {
		return false
	}
	b.digest.Reset()
	for _, part := range [][]byte{head[4:20], body[:subjectEnd], body[contents:]} {
		b.digest.Write(part)
	}
	return b.digest.Sum64() == binary.LittleEndian.Uint64(b.data[end-entryHashBytes:])
}
