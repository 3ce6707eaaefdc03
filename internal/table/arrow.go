package table

import (
	"context"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
)

// arrowBytes covers a batch in builders that have grown by doubling, and the one before it.
const arrowBytes = 4 * batchBytes

// writeArrow does not compress, so that a reader can map the file into memory.
func writeArrow(ctx context.Context, w io.Writer, table batches) error {
	file, err := ipc.NewFileWriter(w, ipc.WithSchema(table.schema))
	if err != nil {
		return err
	}
	if err := table.each(ctx, func(batch arrow.RecordBatch, _ int) error { return file.Write(batch) }); err != nil {
		return err
	}
	return file.Close()
}
