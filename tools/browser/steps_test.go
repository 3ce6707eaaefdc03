package browser

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// settled matches once a result is drawn, its layout has come to rest and its table is filled.
const settled = `#result[aria-busy="false"]:has(#communities[aria-busy="false"]) #graph[aria-busy="false"]`

func (p page) awaitResult() {
	p.t.Helper()
	p.awaitShown(settled + `, #error:not([hidden])`)
	if evaluate[bool](p, `!document.querySelector("#error").hidden`) {
		p.t.Fatalf("the console shows an error: %s", p.text("#error"))
	}
}

// awaitResultOf waits for the result that has this title, since an earlier one may still be on show.
func (p page) awaitResultOf(title string) {
	p.t.Helper()
	p.awaitText("#result-title", title)
	p.awaitResult()
}

func (p page) upload(path string) {
	p.t.Helper()
	p.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{path}))
}

func (p page) chooseSample(title string) {
	p.t.Helper()
	p.click("#tab-sample")
	p.do(chromedp.Click(chromedp.Search(fmt.Sprintf(`//*[@id="source-sample"]/button[strong=%q]`, title))))
}

// choose gives a field a value, even if it is a list, a checkbox or folded away.
func (p page) choose(selector, value string) {
	p.t.Helper()
	evaluate[chromedp.Void](p, `((field, value) => {
		Object.assign(field, field.type === "checkbox" ? { checked: value === "true" } : { value });
		for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
	})(document.querySelector(%q), %q)`, selector, value)
}

// set fills in the form's options from a query.
func (p page) set(query string) {
	p.t.Helper()
	settings, err := url.ParseQuery(query)
	if err != nil {
		p.t.Fatal(err)
	}
	for name := range settings {
		p.choose(optionField(name), settings.Get(name))
	}
}

func optionField(name string) string {
	return fmt.Sprintf(":is(#reading, #options) [name=%s]", name)
}

func (p page) option(name string) string {
	p.t.Helper()
	return evaluate[string](p, "document.querySelector(%q).value", optionField(name))
}

func (p page) rerun(query string) {
	p.t.Helper()
	p.set(query)
	p.click("#run")
	p.awaitResult()
}

func (p page) find(name string) {
	p.t.Helper()
	p.fill("#find-node", name+kb.Enter)
	p.await(`document.querySelector("#found")?.innerText.toLowerCase().includes(%q)`, strings.ToLower(name))
	p.awaitResult()
}

func (p page) openLargest() {
	p.t.Helper()
	p.click("#communities .open")
	p.awaitResult()
}

// figure returns one of the numbers at the head of the result.
func (p page) figure(name string) string {
	p.t.Helper()
	return evaluate[string](p, `[...document.querySelectorAll("#figures dt")].find((term) => term.innerText.startsWith(%q))?.nextSibling.innerText ?? ""`, name)
}

func (p page) wantFigure(name, want string) {
	p.t.Helper()
	if got := p.figure(name); got != want {
		p.t.Errorf("%s: %q, want %q", name, got, want)
	}
}

// drawing returns the graph's canvas once the pending frame is painted.
func (p page) drawing() string {
	p.t.Helper()
	return evaluate[string](p, `new Promise(requestAnimationFrame).then(() => document.querySelector("#graph").toDataURL())`)
}

type job struct {
	ID, Status, Name string
	ExpiresAt        time.Time `json:"expires_at"`
	Graph            struct {
		ID       string
		Weighted bool
	}
}

// job returns the record of the job on show.
func (p page) job() (shown job) {
	p.t.Helper()
	if err := json.Unmarshal([]byte(evaluate[string](p, `document.querySelector("#record").textContent`)), &shown); err != nil {
		p.t.Fatal(err)
	}
	return shown
}

// pointIn returns the point of the window that lies at these shares of an element's width and height.
func (p page) pointIn(selector string, across, down float64) (x, y float64) {
	p.t.Helper()
	box := evaluate[struct{ X, Y, Width, Height float64 }](p, `(element => {
		element.scrollIntoView({ block: "nearest" });
		return element.getBoundingClientRect().toJSON();
	})(document.querySelector(%q))`, selector)
	return box.X + across*box.Width, box.Y + down*box.Height
}

// ink describes some pixels of a canvas: their number, their centre, and their root mean square distance from it.
type ink struct{ Pixels, X, Y, Spread float64 }

// inkOn measures the pixels in the full colour that the table gives a community, or for -1 all that are painted.
func (p page) inkOn(canvas string, community int) ink {
	p.t.Helper()
	p.drawing()
	return evaluate[ink](p, `new Promise((resolve) => setTimeout(resolve)).then(() => {
		const canvas = document.querySelector(%q);
		const swatch = document.querySelector('#communities [value="%d"] path');
		const want = swatch ? getComputedStyle(swatch).color.match(/\d+/g) : [];
		const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
		copy.drawImage(canvas, 0, 0);
		const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
		let [pixels, x, y, squares] = [0, 0, 0, 0];
		for (let i = 0; i < data.length; i += 4) {
			if (data[i + 3] < 200 || want.some((value, c) => Math.abs(data[i + c] - value) > 8)) continue;
			const [column, row] = [(i / 4) %% canvas.width, Math.floor(i / 4 / canvas.width)];
			[pixels, x, y, squares] = [pixels + 1, x + column, y + row, squares + column ** 2 + row ** 2];
		}
		[x, y, squares] = [x, y, squares].map((sum) => sum / (pixels || 1));
		return { pixels, x, y, spread: Math.sqrt(Math.max(0, squares - x ** 2 - y ** 2)) };
	})`, canvas, community)
}

func (p page) ink(community int) ink {
	p.t.Helper()
	return p.inkOn("#graph", community)
}

// column returns the texts of a column of the table of communities, counted from 1.
func (p page) column(number int) []string {
	p.t.Helper()
	p.awaitResult()
	return evaluate[[]string](p, `[...document.querySelectorAll("#communities tr > :nth-child(%d)")].map((cell) => cell.innerText.trim())`, number)
}
