// Package browser drives the console in Chromium, against the real server.
package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/eigencut/eigencut/tools/internal/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

const patience = 60 * time.Second

// noAnswer stands for a broken connection among the statuses that a test expects.
const noAnswer = 0

// A page is a browser's only tab. Any failure of its methods ends the test.
type page struct {
	t   testing.TB
	ctx context.Context
	url string
}

// open shows the console at url. The test fails if the browser logs any error or warning,
// other than answers with the expected HTTP statuses.
func open(t testing.TB, url string, expectedStatuses ...int) page {
	t.Helper()
	flags := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // as root, Chromium starts no other way
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-domain-reliability", true),
		chromedp.Flag("no-pings", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.DisableGPU)
	ctx, stopTimer := context.WithTimeout(context.Background(), 3*patience)
	t.Cleanup(stopTimer)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, flags...)
	t.Cleanup(stopBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)

	p := page{t, ctx, url}
	messages := chromedp.Console(ctx)
	t.Cleanup(func() {
		const last = "end of test"
		if _, err := chromedp.Run(ctx, chromedp.Evaluate[chromedp.Void](fmt.Sprintf("console.log(%q)", last))); err != nil {
			t.Error(err)
			closeTab()
		}
		for message, err := range messages {
			if err != nil || message.Text == last {
				return
			}
			expected := slices.ContainsFunc(expectedStatuses, func(status int) bool {
				sign := fmt.Sprintf("status of %d", status)
				if status == noAnswer {
					sign = "net::ERR_"
				}
				return message.Source == "network" && strings.Contains(message.Text, sign)
			})
			if !expected && message.Type != chromedp.ConsoleDebug {
				t.Errorf("the browser logged: %v", message)
			}
		}
	})
	p.do(chromedp.EmulateViewport(1360, 1000), chromedp.Navigate(url))
	return p
}

func (p page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

func run[T any](p page, action chromedp.Action[T]) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, action)
	if err != nil {
		p.t.Fatal(err)
	}
	return value
}

func call[Parameters, Result any](p page, command cdp.Command[Parameters, Result], parameters Parameters) Result {
	p.t.Helper()
	result, err := chromedp.Call(p.ctx, command, parameters)
	if err != nil {
		p.t.Fatal(err)
	}
	return result
}

func evaluate[T any](p page, format string, arguments ...any) T {
	p.t.Helper()
	return run(p, chromedp.Evaluate[T](fmt.Sprintf(format, arguments...), chromedp.EvalAwaitPromise))
}

// await returns once a JavaScript condition holds. It looks again at each change of the document.
func (p page) await(format string, arguments ...any) {
	p.t.Helper()
	condition := fmt.Sprintf(format, arguments...)
	stuck := evaluate[string](p, `new Promise((resolve) => {
		const check = () => { if (%s) { observer.disconnect(); resolve(""); } };
		const observer = new MutationObserver(check);
		observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
		setTimeout(() => resolve(document.body.innerText), %d);
		check();
	})`, condition, patience.Milliseconds())
	if stuck != "" {
		p.t.Fatalf("still waiting for %s, on a page that reads:\n%s", condition, stuck)
	}
}

func (p page) awaitShown(selector string) {
	p.t.Helper()
	p.await("document.querySelector(%q)?.checkVisibility()", selector)
}

func (p page) awaitText(selector, want string) {
	p.t.Helper()
	p.await("document.querySelector(%[1]q)?.checkVisibility() && document.querySelector(%[1]q).innerText.includes(%[2]q)", selector, want)
}

func (p page) text(selector string) string {
	p.t.Helper()
	return evaluate[string](p, "document.querySelector(%q).innerText", selector)
}

func (p page) click(selector string) {
	p.t.Helper()
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

func (p page) fill(selector, value string) {
	p.t.Helper()
	evaluate[chromedp.Void](p, "(field => { field.focus(); field.select(); })(document.querySelector(%q))", selector)
	p.do(chromedp.KeyEvent(value))
}

func (p page) useScheme(scheme string) {
	p.t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	call(p, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
}

// download returns the name and content of the file that a step saves.
func (p page) download(step chromedp.Action[chromedp.Void]) (name, content string) {
	p.t.Helper()
	dir := p.t.TempDir()
	call(p, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir, EventsEnabled: new(true),
	})
	run(p, chromedp.WaitEvent(browser.DownloadProgress, func(event browser.EventDownloadProgress) bool {
		return event.State != browser.DownloadProgressStateInProgress
	}, step))
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	if len(files) != 1 {
		p.t.Fatalf("downloaded %q, want one file", files)
	}
	data, err := os.ReadFile(files[0])
	if err != nil {
		p.t.Fatal(err)
	}
	return filepath.Base(files[0]), string(data)
}

// fetch asks the server directly, to see what the console has done to it.
func fetch[T any](p page, method, path, body string) (answer T) {
	p.t.Helper()
	request, err := http.NewRequest(method, p.url+path, strings.NewReader(body))
	if err != nil {
		p.t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		p.t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNoContent {
		return answer
	}
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil || response.StatusCode >= 300 {
		p.t.Fatalf("%s %s: %s, %v", method, path, response.Status, err)
	}
	return answer
}
