package browser

import (
	"bytes"
	"image/color"
	"image/png"
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/eigencut/eigencut/tools/internal/testserver"
)

func (p page) tabTo(selector string) {
	p.t.Helper()
	for range 60 {
		p.do(chromedp.KeyEvent(kb.Tab))
		if evaluate[bool](p, "document.activeElement.matches(%q)", selector) {
			return
		}
	}
	p.t.Fatalf("the Tab key never reaches %s", selector)
}

func TestKeyboardAlone(t *testing.T) {
	p := open(t, testserver.Start(t))
	p.tabTo("#tab-file")
	p.do(chromedp.KeyEvent(kb.ArrowRight))
	p.tabTo("#source-sample button")
	p.do(chromedp.KeyEvent(kb.Enter))
	p.awaitResult()

	p.tabTo("#download")
	if _, labels := p.download(chromedp.KeyEvent(kb.Enter)); !strings.Contains(labels, "Violin 1,") {
		t.Errorf("downloaded %q", labels)
	}

	p.tabTo("#graph")
	fitted := p.drawing()
	for _, key := range []string{"+", kb.ArrowLeft} {
		if p.do(chromedp.KeyEvent(key)); p.drawing() == fitted {
			t.Errorf("the key %q left the graph as it was", key)
		}
		if p.do(chromedp.KeyEvent("0")); p.drawing() != fitted {
			t.Error("the key 0 did not fit the graph again")
		}
	}

	p.tabTo("#communities th button")
	p.do(chromedp.KeyEvent(kb.ArrowDown + kb.Enter))
	p.awaitText("#details", "Community 1")
	p.do(chromedp.KeyEvent(kb.ArrowRight))
	p.awaitText("#trail", "Community 1")
	p.tabTo("#trail a")
	p.do(chromedp.KeyEvent(kb.Enter))
	p.awaitText("#list-title", "Communities")
	p.tabTo("#find-node")
	p.do(chromedp.KeyEvent("tub"))
	p.awaitText("#matches", "Tuba")
	p.do(chromedp.KeyEvent(kb.ArrowDown + kb.Enter))
	p.awaitText("#found", "Tuba: community")
	p.tabTo("#recent-jobs a")
}

func TestPhoneWidth(t *testing.T) {
	const width = 320
	p := open(t, testserver.Start(t), http.StatusBadRequest)
	p.do(chromedp.EmulateViewport(width, 640, chromedp.EmulateScale(2)))
	p.upload(testserver.WriteFile(t, "signed.csv", "source,target,weight\na,b,-1\n"))
	p.awaitShown("#remedies button")
	if bottom := evaluate[float64](p, `document.querySelector("#remedies").getBoundingClientRect().bottom`); bottom > 640 {
		t.Errorf("the refusal ends %g pixels down, off the screen", bottom)
	}

	p.upload(testserver.WriteFile(t, strings.Repeat("long", 30)+".csv", strings.ReplaceAll(cliqueEdges(), "Zoë", strings.Repeat("Z", 200))))
	p.awaitResult()
	if top := evaluate[float64](p, `document.querySelector("#result").getBoundingClientRect().top`); top < 0 || top > 320 {
		t.Errorf("the result starts %g pixels down the screen", top)
	}
	p.click("#copy-curl")
	p.fill("#find-node", "it's"+kb.Enter)
	p.awaitText("#details", "ZZZ")
	evaluate[chromedp.Void](p, `document.querySelectorAll("details").forEach((details) => { details.open = true; })`)
	overflowing := evaluate[[]string](p, `[...document.body.querySelectorAll("*")]
		.filter((element) => element.getBoundingClientRect().right > %d).map((element) => element.tagName + "#" + element.id)`, width)
	if scrollWidth := evaluate[int](p, "document.documentElement.scrollWidth"); len(overflowing) > 0 || scrollWidth > width {
		t.Errorf("the page is %d pixels wide, and these reach past its edge: %q", scrollWidth, overflowing)
	}
}

func TestFingersPanAndPinch(t *testing.T) {
	p := open(t, testserver.Start(t))
	p.do(chromedp.EmulateViewport(390, 800, chromedp.EmulateTouch))
	p.upload(testserver.WriteFile(t, "cliques.csv", cliqueEdges()))
	p.awaitResult()
	evaluate[chromedp.Void](p, `document.querySelector("#graph").scrollIntoView({ block: "center" })`)
	x, y := p.pointIn("#graph", 0.5, 0.5)
	// Each finger goes from the first pair of offsets to the second.
	gesture := func(fingers ...[4]float64) ink {
		const steps = 5
		touch := func(kind input.DispatchTouchEventType, points []*input.TouchPoint) {
			call(p, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points})
		}
		kind := input.DispatchTouchEventType("touchStart")
		for step := range steps + 1 {
			share := float64(step) / steps
			var points []*input.TouchPoint
			for i, way := range fingers {
				points = append(points, &input.TouchPoint{ID: new(float64(i)), X: x + way[0] + share*(way[2]-way[0]), Y: y + way[1] + share*(way[3]-way[1])})
			}
			touch(kind, points)
			kind = "touchMove"
		}
		touch("touchEnd", []*input.TouchPoint{})
		return p.ink(-1)
	}
	fitted := p.ink(-1)
	pinched := gesture([4]float64{-100, 0, -55, 0}, [4]float64{100, 0, 55, 0})
	if ratio := pinched.Spread / fitted.Spread; ratio < 0.45 || ratio > 0.65 {
		t.Errorf("a pinch to 0.55 scaled the drawing by %.2f", ratio)
	}
	panned := gesture([4]float64{0, 0, 30, -60})
	if dx, dy := panned.X-pinched.X, panned.Y-pinched.Y; math.Hypot(dx-30, dy+60) > 8 {
		t.Errorf("a drag by (30, -60) moved the drawing by (%.0f, %.0f)", dx, dy)
	}
}

// The browser's own simulation of each deficiency is applied to the legend, as it is drawn.
func TestColoursStandOutAndStayApart(t *testing.T) {
	for _, scheme := range []string{"light", "dark"} {
		t.Run(scheme, func(t *testing.T) { checkColours(t, scheme) })
	}
}

func checkColours(t *testing.T, scheme string) {
	const leastContrast = 3 // WCAG 2.2, criterion 1.4.11
	const colours = 8
	const leastDistance = 10 // in CIELAB, where about 2 is just noticeable
	p := open(t, testserver.Start(t))
	p.useScheme(scheme)
	p.click("#tab-model")
	p.fill("#source-model [name=nodes]", "300")
	p.fill("#source-model [name=communities]", "9")
	p.fill("#k", "9"+kb.Enter)
	p.awaitResult()
	if evaluate[bool](p, `(marks => marks[0].outerHTML === marks[8].outerHTML)(document.querySelectorAll("#communities path"))`) {
		t.Error("the ninth community looks like the first")
	}
	centres := evaluate[[][2]int](p, `[...document.querySelectorAll("#communities .swatch")].map((swatch) => swatch.getBoundingClientRect())
		.map((box) => [box.x + box.width / 2, box.y + box.height / 2].map(Math.round))`)[:colours]
	for _, deficiency := range []emulation.SetEmulatedVisionDeficiencyType{"none", "protanopia", "deuteranopia", "tritanopia"} {
		call(p, emulation.SetEmulatedVisionDeficiency, emulation.SetEmulatedVisionDeficiencyParams{Type: deficiency})
		screen, err := png.Decode(bytes.NewReader(run(p, chromedp.CaptureScreenshot())))
		if err != nil {
			t.Fatal(err)
		}
		closest := math.Inf(1)
		for i, here := range centres {
			beside := screen.At(here[0]-9, here[1])
			if ratio := contrast(screen.At(here[0], here[1]), beside); deficiency == "none" && ratio < leastContrast {
				t.Errorf("colour %d has a contrast of %.2f", i, ratio)
			}
			for _, there := range centres[:i] {
				a, b := lab(screen.At(here[0], here[1])), lab(screen.At(there[0], there[1]))
				closest = min(closest, math.Hypot(a[0]-b[0], math.Hypot(a[1]-b[1], a[2]-b[2])))
			}
		}
		t.Logf("%s: the closest two colours are %.1f apart", deficiency, closest)
		if closest < leastDistance {
			t.Errorf("%s: want at least %d", deficiency, leastDistance)
		}
	}
}

// xyz converts sRGB to CIE XYZ, where y is the relative luminance.
func xyz(c color.Color) (x, y, z float64) {
	linear := func(channel uint32) float64 {
		value := float64(channel) / math.MaxUint16
		if value <= 0.04045 {
			return value / 12.92
		}
		return math.Pow((value+0.055)/1.055, 2.4)
	}
	red, green, blue, _ := c.RGBA()
	r, g, b := linear(red), linear(green), linear(blue)
	return 0.4124*r + 0.3576*g + 0.1805*b, 0.2126*r + 0.7152*g + 0.0722*b, 0.0193*r + 0.1192*g + 0.9505*b
}

func contrast(a, b color.Color) float64 {
	_, first, _ := xyz(a)
	_, second, _ := xyz(b)
	return (max(first, second) + 0.05) / (min(first, second) + 0.05)
}

// lab converts sRGB to CIELAB, under the D65 white point.
func lab(c color.Color) [3]float64 {
	compress := func(value float64) float64 {
		if value <= 0.008856 {
			return 7.787*value + 16.0/116
		}
		return math.Cbrt(value)
	}
	x, y, z := xyz(c)
	x, y, z = compress(x/0.9505), compress(y), compress(z/1.089)
	return [3]float64{116*y - 16, 500 * (x - y), 200 * (y - z)}
}
