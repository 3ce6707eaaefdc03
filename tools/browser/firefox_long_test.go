//go:build long

package browser

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/eigencut/eigencut/tools/internal/testserver"
)

// A firefox is driven by Marionette, the WebDriver protocol that is built into it. Any failure ends the test.
type firefox struct {
	t         *testing.T
	conn      net.Conn
	replies   *bufio.Reader
	downloads string
}

const enterKey = "\ue007"

// awaitFile returns the content of a file once it has some.
func awaitFile(t *testing.T, path string) string {
	t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if content, _ := os.ReadFile(path); len(content) > 0 {
			return string(content)
		}
	}
	t.Fatalf("%s was never written", path)
	return ""
}

func startFirefox(t *testing.T) firefox {
	f := firefox{t: t, downloads: t.TempDir()}
	// Without name look-ups or a proxy, it can reach only the test's server.
	profile := filepath.Dir(testserver.WriteFile(t, "user.js", fmt.Sprintf(`
		user_pref("marionette.port", 0);
		user_pref("network.dns.disabled", true);
		user_pref("network.proxy.type", 0);
		user_pref("network.captive-portal-service.enabled", false);
		user_pref("network.connectivity-service.enabled", false);
		user_pref("browser.download.folderList", 2);
		user_pref("browser.download.dir", %q);`, f.downloads)))
	process := exec.CommandContext(t.Context(), "firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile)
	process.Env = append(os.Environ(), "HOME="+profile, "MOZ_HEADLESS_WIDTH=1360", "MOZ_HEADLESS_HEIGHT=1000")
	// Given time, it ends its own child processes, which would otherwise go on writing to the profile.
	process.Cancel = func() error { return process.Process.Signal(syscall.SIGTERM) }
	process.WaitDelay = patience
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = process.Wait() })
	port := awaitFile(t, filepath.Join(profile, "MarionetteActivePort"))
	conn, err := net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(port))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	f.conn, f.replies = conn, bufio.NewReader(conn)
	f.receive() // a greeting
	f.call("NewSession", parameters{"timeouts": parameters{"implicit": patience.Milliseconds(), "script": patience.Milliseconds()}})
	return f
}

// receive reads one message: its length, a colon, and JSON.
func (f firefox) receive() []byte {
	f.t.Helper()
	var length int
	if _, err := fmt.Fscanf(f.replies, "%d:", &length); err != nil {
		f.t.Fatal(err)
	}
	message := make([]byte, length)
	if _, err := io.ReadFull(f.replies, message); err != nil {
		f.t.Fatal(err)
	}
	return message
}

type parameters map[string]any

func (f firefox) call(command string, with parameters) json.RawMessage {
	f.t.Helper()
	request, _ := json.Marshal([]any{0, 1, "WebDriver:" + command, with})
	if _, err := fmt.Fprintf(f.conn, "%d:%s", len(request), request); err != nil {
		f.t.Fatal(err)
	}
	var failure *struct{ Message string }
	var result struct{ Value json.RawMessage }
	if err := json.Unmarshal(f.receive(), &[]any{new(int), new(int), &failure, &result}); err != nil || failure != nil {
		f.t.Fatalf("%s %v: %v %v", command, with, failure, err)
	}
	return result.Value
}

// element waits for an element, and returns its reference.
func (f firefox) element(selector string) string {
	f.t.Helper()
	var reference map[string]string
	if err := json.Unmarshal(f.call("FindElement", parameters{"using": "css selector", "value": selector}), &reference); err != nil {
		f.t.Fatal(err)
	}
	return reference["element-6066-11e4-a52e-4f735466cecf"]
}

func (f firefox) click(selector string) {
	f.t.Helper()
	f.call("ElementClick", parameters{"id": f.element(selector)})
}

func (f firefox) typeInto(selector, text string) {
	f.t.Helper()
	f.call("ElementSendKeys", parameters{"id": f.element(selector), "text": text})
}

func (f firefox) await(format string, arguments ...any) {
	f.t.Helper()
	condition := fmt.Sprintf(format, arguments...)
	script := fmt.Sprintf(`const [done] = arguments;
		setInterval(() => (%s) && done(""), 50);
		setTimeout(() => done(document.body.innerText), %d);`, condition, (patience / 2).Milliseconds())
	if stuck := string(f.call("ExecuteAsyncScript", parameters{"script": script, "args": []string{}})); stuck != `""` {
		f.t.Fatalf("still waiting for %s, on a page that reads:\n%s", condition, stuck)
	}
}

func (f firefox) awaitText(selector, want string) {
	f.t.Helper()
	f.await("document.querySelector(%[1]q)?.checkVisibility() && document.querySelector(%[1]q).innerText.includes(%[2]q)", selector, want)
}

func (f firefox) awaitDrawing() {
	f.t.Helper()
	f.element(settled)
	f.await(`["#graph", "#matrix"].map((selector) => document.querySelector(selector))
		.every((canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.filter(Boolean).length > 1000)`)
}

func TestMainPathInFirefox(t *testing.T) {
	url := testserver.Start(t)
	f := startFirefox(t)
	f.call("Navigate", parameters{"url": url})
	f.typeInto("#file", testserver.WriteFile(t, "cliques.csv", ringOfCliques(9, 8, 7, 6)+"c0-0,\xa3\xf3d\x9f\n"))
	f.awaitText("#remedies", "Łódź")
	f.call("ExecuteScript", parameters{"script": `[...document.querySelectorAll("#remedies strong")].find((name) => name.innerText === "Łódź").click()`})
	f.awaitText("#figures", "31")
	f.awaitDrawing()

	f.click(`#communities [value="1"]`)
	f.awaitText("#details", "8 nodes")
	f.click("#open")
	f.awaitText("#members", "c1-7")
	f.awaitDrawing()
	f.typeInto("#find-node", "łód"+enterKey)
	f.awaitText("#found", "Łódź: community 0")
	f.awaitText("#details", "c0-0")

	f.typeInto("#k", "3"+enterKey)
	f.awaitText("#changes", "of 31 nodes moved")
	f.call("Refresh", parameters{})
	f.awaitText("#changes", "of 31 nodes moved")
	f.awaitDrawing()
	f.click("#download")
	if labels := awaitFile(t, filepath.Join(f.downloads, "cliques-labels.csv")); strings.Count(labels, "\n") != 32 {
		t.Errorf("downloaded:\n%s", labels)
	}
}
