package workbook

import (
	"bytes"
	"errors"

	"github.com/xuri/excelize/v2"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// uncalculated stands for a missing result. Its digits keep its column one of numbers, and it is too large for a weight.
const uncalculated = "9e999"

// markUncalculated finds the formulas that a library wrote without a result: openpyxl stores none, and XlsxWriter 0.
// Both ask for a calculation when the workbook is opened.
func markUncalculated(book *excelize.File, sheet string) (found bool) {
	name, text := sheetPart(book, sheet)
	if c := book.WorkBook.CalcPr; c == nil || !input.On(c.FullCalcOnLoad) {
		return false
	}
	for _, result := range []string{"<v>0</v>", "<v></v>", "<v/>", "<v />"} {
		if missing := []byte("</f>" + result); bytes.Contains(text, missing) {
			text, found = bytes.ReplaceAll(text, missing, []byte("</f><v>"+uncalculated+"</v>")), true
			book.Pkg.Store(name, text)
		}
	}
	return found
}

// explainUncalculated refuses such a formula as an id, and names it as a possible cause of any other refusal.
func explainUncalculated(err error, b *build.Builder) error {
	const advice = "open the workbook in a spreadsheet program, and save it again"
	if fault, ok := errors.AsType[*input.Error](err); ok && !fault.TooLarge() {
		fault.Detail += ". A formula that was never calculated counts as infinite (" + uncalculated + "): " + advice
	} else if err == nil && (b.MayKnow(build.Source, uncalculated) || b.MayKnow(build.Target, uncalculated)) {
		return input.Errorf(0, input.CodeInvalid, "a node id is a formula that was never calculated: %s", advice)
	}
	return err
}
