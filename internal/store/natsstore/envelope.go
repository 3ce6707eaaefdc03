package natsstore

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/eigencut/eigencut/internal/store"
	"github.com/eigencut/eigencut/internal/store/format"
)

// Every stored message ends in the format's version and a CRC-32C of the subject, payload and version.
const sealBytes = 1 + crc32.Size

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	errNewer   = errors.New("the stored data is from a later version of eigencut: run that version")
)

func checksum(subject string, data []byte) uint32 {
	return crc32.Update(crc32.Checksum([]byte(subject), castagnoli), castagnoli, data)
}

// seal appends to payload.
func seal(subject string, payload []byte) []byte {
	message := append(payload, format.Version)
	return binary.LittleEndian.AppendUint32(message, checksum(subject, message))
}

func unseal(subject string, message []byte) (payload []byte, version int, err error) {
	end := len(message) - sealBytes
	if end < 0 || checksum(subject, message[:end+1]) != binary.LittleEndian.Uint32(message[end+1:]) {
		return nil, 0, damaged("a checksum does not match")
	}
	if message[end] > format.Version {
		return nil, 0, errNewer
	}
	return message[:end], int(message[end]), nil
}

func damaged(format string, figures ...any) error {
	return fmt.Errorf("%w: %s", store.ErrCorrupt, fmt.Sprintf(format, figures...))
}
