package workbook

import (
	"bytes"
	"errors"
	"maps"
	"regexp"
	"slices"

	"github.com/xuri/excelize/v2"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// uncalculated stands for a missing result. Its digits keep its column one of numbers, and it is too large for a weight.
const uncalculated = "9e999"

const formula = `<f(?: [^>]*)?(?:/>|>[^<]*</f>)`

var (
	realResult    = regexp.MustCompile(formula + `<v>(?:[^0<]|0[^<])`)
	missingResult = regexp.MustCompile(formula + `(?:<v>0?</v>|<v ?/>)`)
)

// markUncalculated finds the formulas that a library wrote without a result: openpyxl stores none, and XlsxWriter 0.
// Both leave the calculation to the program that opens the workbook. Beside any other result, a 0 is a real one.
func markUncalculated(book *excelize.File, sheet string, r *input.Reading) (found bool, err error) {
	if c := book.WorkBook.CalcPr; c == nil || !input.On(c.FullCalcOnLoad) && c.CalcMode != "manual" {
		return false, nil
	}
	name, text := sheetPart(book, sheet)
	if !bytes.Contains(text, []byte("</f>")) || realResult.Match(text) || !missingResult.Match(text) {
		return false, nil
	}
	if err := r.Reserve(sheetCost * int64(len(text))); err != nil {
		return false, err
	}
	book.Pkg.Store(name, missingResult.ReplaceAllLiteral(text, []byte("<v>"+uncalculated+"</v>")))
	return true, nil
}

// isLoneFormula knows a row that holds one such formula and nothing else, as a sum below the table does.
func isLoneFormula(cells []string) bool {
	at := slices.Index(cells, uncalculated)
	isFilled := func(cell string) bool { return cell != "" }
	return at >= 0 && slices.IndexFunc(cells, isFilled) == at && !slices.ContainsFunc(cells[at+1:], isFilled)
}

// explainUncalculated refuses such formulas as ids and in a matrix, and names them as a possible cause of other refusals.
func explainUncalculated(err error, b *build.Builder) error {
	const advice = "open the workbook in a spreadsheet program, and save it again"
	kind := b.Info.ReadAs.Input
	switch fault, refused := errors.AsType[*input.Error](err); {
	case refused && (fault.TooLarge() || fault.Code == input.CodeOption), !refused && err != nil:
	case kind == input.Matrix || kind == input.Incidence:
		return input.Errorf(0, input.CodeInvalid, "the table holds formulas that were never calculated: %s", advice)
	case refused:
		fault.Detail += ". A formula that was never calculated counts as infinite (" + uncalculated + "): " + advice
		fault.Fixes = slices.DeleteFunc(fault.Fixes, func(fix input.Fix) bool {
			return slices.Contains(slices.Collect(maps.Values(fix)), uncalculated)
		})
	case b.MayKnow(build.Source, uncalculated) || b.MayKnow(build.Target, uncalculated):
		return input.Errorf(0, input.CodeInvalid, "a node id is a formula that was never calculated: %s", advice)
	}
	return err
}
