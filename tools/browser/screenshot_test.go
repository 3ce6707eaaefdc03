package browser

import (
	"flag"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/eigencut/eigencut/tools/internal/testserver"
)

var (
	screenshot = flag.String("screenshot", "", "save a picture of the console to this PNG file")
	graph      = flag.String("graph", "Six uneven groups", "what the picture shows: a sample's title, or a file's absolute path")
	options    = flag.String("options", "", "the run's options, as a query")
	rerun      = flag.String("rerun", "", "the options of a second run, to compare with the first")
	depth      = flag.Int("open", 0, "how many times to open the largest community")
	node       = flag.String("node", "", "a node to find")
	clicked    = flag.String("click", "", "the selector of something to click last")
	width      = flag.Int64("width", 1360, "the picture's width")
	scheme     = flag.String("scheme", "light", "light or dark")
)

func TestScreenshot(t *testing.T) {
	if *screenshot == "" {
		t.Skip("give -screenshot to take one")
	}
	p := open(t, testserver.Start(t), http.StatusBadRequest, http.StatusUnprocessableEntity)
	p.do(chromedp.EmulateViewport(*width, 800))
	p.useScheme(*scheme)
	p.set(*options)
	if filepath.IsAbs(*graph) {
		p.upload(*graph)
	} else {
		p.chooseSample(*graph)
	}
	p.awaitShown(settled + `, #error:not([hidden])`)
	if *rerun != "" {
		p.rerun(*rerun)
	}
	for range *depth {
		p.openLargest()
	}
	if *node != "" {
		p.find(*node)
	}
	if *clicked != "" {
		p.click(*clicked)
		p.drawing()
	}
	evaluate[chromedp.Void](p, "document.activeElement.blur()")
	p.drawing()
	if err := os.WriteFile(*screenshot, run(p, chromedp.FullScreenshot(100)), 0o644); err != nil {
		t.Fatal(err)
	}
}
