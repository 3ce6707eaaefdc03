package deployment

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

const smallLimit = 256 << 20

func startLimited(t *testing.T) *node {
	return startNode(t, eigencut(t), fmt.Sprint("--memory-limit=", smallLimit))
}

func (n *node) expectWithinLimit() {
	n.t.Helper()
	peak := n.peakBytes()
	n.t.Logf("the peak is %d MiB", peak>>20)
	if peak >= smallLimit {
		n.t.Errorf("the process took %d MiB under a limit of %d", peak>>20, smallLimit>>20)
	}
}

func TestSlowReadersStayWithinTheMemoryLimit(t *testing.T) {
	const readers = 600
	n := startLimited(t)
	id := n.submit(`{"model": {"nodes": 325000, "communities": 2, "mean_degree": 6, "mixing": 0.02}, "k": 2}`)
	n.expectSuccess(id)
	address := strings.TrimPrefix(*n.url.Load(), "http://")

	var clients sync.WaitGroup
	for i := range readers {
		conn, err := net.Dial("tcp", address)
		must(t, err)
		defer conn.Close()
		must(t, conn.SetDeadline(time.Now().Add(patience)))
		coding := []string{"identity", "gzip", "zstd"}[i%3]
		_, err = fmt.Fprintf(conn, "GET /v1/jobs/%s/labels HTTP/1.1\r\nHost: localhost\r\nAccept-Encoding: %s\r\n\r\n", id, coding)
		must(t, err)
		// Each reads 200 kB at 100 kB a second, and then stalls.
		clients.Go(func() {
			buffer := make([]byte, 10_000)
			for block := range 20 {
				_, err := io.ReadFull(conn, buffer)
				if err != nil || block == 0 && !strings.HasPrefix(string(buffer), "HTTP/1.1 200") {
					t.Errorf("reader %d got %.300q and error %v", i, buffer, err)
					return
				}
				time.Sleep(100 * time.Millisecond)
			}
		})
	}
	clients.Wait()
	_, err := n.call("POST /v1/cluster", strings.NewReader(model(1000)))
	must(t, err)
	n.expectWithinLimit()
}

// listModel has a list of the given length: the nodes' d, or the communities' sizes. Neighboring entries differ.
func listModel(list string, entries int) string {
	values := strings.Repeat("1,2,", entries/2-1) + "1,2"
	if list == "sizes" {
		return `{"model": {"mean_degree": 2, "mixing": 1, "sizes": [` + values + `]}}`
	}
	return fmt.Sprintf(`{"model": {"nodes": %d, "communities": 2, "mean_degree": 2, "mixing": 0.1, "d": [%s]}}`, entries, values)
}

func TestLongListsStayWithinTheMemoryLimit(t *testing.T) {
	const senders = 30
	n := startLimited(t)
	routes := []string{"POST /v1/cluster?k=2", "POST /v1/jobs?k=2", "POST /v1/graphs", "POST /v1/models/analyze"}
	for _, list := range []string{"d", "sizes"} {
		longest := listModel(list, 20_000_000)
		for _, route := range routes {
			_, err := n.call(route, strings.NewReader(longest))
			expectRefusal(t, err, http.StatusRequestEntityTooLarge, "")
		}
		bodies := []string{listModel(list, 300_000), listModel(list, 1_000_000), listModel(list, 5_000_000)}
		var clients sync.WaitGroup
		for i := range senders {
			clients.Go(func() {
				_, err := n.call(routes[i%len(routes)], strings.NewReader(bodies[i%len(bodies)]))
				r, refused := errors.AsType[*refusal](err)
				if err != nil && (!refused || r.Status == http.StatusInternalServerError || r.Status == http.StatusBadRequest) {
					t.Errorf("sender %d: %v", i, err)
				}
			})
		}
		clients.Wait()
	}
	n.expectWithinLimit()
}

func TestLimitThatARefusalNamesIsEnough(t *testing.T) {
	small := startNode(t, eigencut(t), "--memory-limit=64MiB")
	var ring strings.Builder
	for node := range 40_000 {
		fmt.Fprintf(&ring, "%d,%d\n%[1]d,%[3]d\n", node, (node+1)%40_000, (node+2)%40_000)
	}
	for _, c := range []struct{ route, body string }{
		{"POST /v1/cluster?labels=false", model(150_000)},
		{"POST /v1/graphs", `{"model": {"nodes": 150000, "communities": 4, "mean_degree": 20, "mixing": 0.1}}`},
		{"POST /v1/cluster?labels=false&k=64", ring.String()},
		{"POST /v1/jobs?wait=2m&k=64", ring.String()},
	} {
		_, err := small.call(c.route, strings.NewReader(c.body))
		flag := regexp.MustCompile(`raise it to (\w+)`).FindStringSubmatch(fmt.Sprint(err))
		if flag == nil {
			t.Fatalf("%s names no limit: %v", c.route, err)
		}
		raised := startNode(t, eigencut(t), "--memory-limit="+flag[1])
		if r, err := raised.record(c.route, c.body); err != nil || r.Status == "failed" {
			t.Errorf("%s under %s: %v %v", c.route, flag[1], err, &r.Error)
		}
		raised.kill()
	}
}
