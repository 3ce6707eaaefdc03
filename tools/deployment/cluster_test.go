package deployment

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
)

// A natsCluster is three servers with the settings of deploy/nats.conf, on loopback.
type natsCluster struct {
	servers  map[string]*process
	monitors map[string]string
	flag     string
}

// startNATS replaces each old text of the settings with a new one.
func startNATS(t testing.TB, oldNew ...string) *natsCluster {
	const password = "0nly4tests"
	c := &natsCluster{servers: map[string]*process{}, monitors: map[string]string{}}
	peers := []string{freeAddress(t), freeAddress(t), freeAddress(t)}
	var routes, urls []string
	for _, peer := range peers {
		routes = append(routes, fmt.Sprintf(`"nats://route:%s@%s"`, password, peer))
	}
	for i, peer := range peers {
		name, dir, address := fmt.Sprint("nats-", i), t.TempDir(), freeAddress(t)
		c.monitors[name] = freeAddress(t)
		config := adapt(t, "deploy/nats.conf", dir, append(oldNew,
			"port: 4222", "listen: "+address, "http: 8222", "http: "+c.monitors[name], "port: 6222", "listen: "+peer, "/data", dir)...)
		c.servers[name] = start(t, "env", "NATS_NAME="+name, `NATS_PASSWORD="`+password+`"`,
			"NATS_ROUTES=["+strings.Join(routes, ", ")+"]", natsServer(t), "-c", config)
		if c.servers[name].await("Server is ready") == "" {
			t.Fatal("NATS did not start")
		}
		urls = append(urls, fmt.Sprintf("nats://eigencut:%s@%s", password, address))
	}
	c.flag = "--nats-url=" + strings.Join(urls, ",")
	return c
}

// recordLeader is the server whose loss hurts the most.
func (c *natsCluster) recordLeader(t testing.TB) (leader *process) {
	eventually(t, func() error {
		answer, err := fetch(http.MethodGet, "http://"+c.monitors["nats-0"]+"/jsz?streams=true", nil)
		if err != nil {
			return err
		}
		var report struct {
			Accounts []struct {
				Streams []struct {
					Name    string
					Cluster struct{ Leader string }
				} `json:"stream_detail"`
			} `json:"account_details"`
		}
		must(t, json.Unmarshal([]byte(answer), &report))
		for _, account := range report.Accounts {
			for _, stream := range account.Streams {
				if leader = c.servers[stream.Cluster.Leader]; leader != nil && stream.Name == "EIGENCUT_RECORDS" {
					return nil
				}
			}
		}
		return errors.New("the records have no leader")
	})
	return leader
}

func (c *natsCluster) join(t testing.TB, role string, flags ...string) []*node {
	command := append([]string{eigencut(t), c.flag, "--role=" + role}, flags...)
	return []*node{startNode(t, command...), startNode(t, command...)}
}

// twoCommunities streams a graph with ten edges a node, most among the even nodes or among the odd.
func twoCommunities(edges int) io.Reader {
	r, w := io.Pipe()
	go func() {
		rows, rng, nodes := bufio.NewWriter(w), rand.New(rand.NewPCG(2, 2)), edges/10
		for i := range edges {
			u, v := i%nodes, rng.IntN(nodes)
			if i%17 != 0 {
				v = v&^1 | u&1
			}
			fmt.Fprintln(rows, u, v)
		}
		w.CloseWithError(rows.Flush())
	}()
	return r
}

// expectLargeGraphPasses uploads to one node, and reads the result from another.
func expectLargeGraphPasses(t *testing.T, in, out *node) {
	answer, err := in.call("POST /v1/jobs?k=2", twoCommunities(largeEdges))
	must(t, err)
	var j record
	must(t, json.Unmarshal([]byte(answer), &j))
	_, err = out.call("GET /v1/jobs/"+j.ID+"/events", nil)
	must(t, err)
	if j = out.expectSuccess(j.ID); j.Graph.Edges < largeEdges*0.99 {
		t.Errorf("the graph has %d edges, of %d rows", j.Graph.Edges, largeEdges)
	}
	labels, err := out.call("GET /v1/jobs/"+j.ID+"/labels?format=csv", nil)
	must(t, err)
	rows, agreeing := strings.Fields(labels)[1:], 0
	for _, row := range rows {
		if id, rest, _ := strings.Cut(row, ","); id[len(id)-1]%2 == rest[0]%2 {
			agreeing++
		}
	}
	if right := max(agreeing, len(rows)-agreeing); len(rows) != largeEdges/10 || right < len(rows)*99/100 {
		t.Errorf("%d of %d nodes are right, in a graph of %d", right, len(rows), largeEdges/10)
	}
}

func TestFullCluster(t *testing.T) {
	n := startNode(t, eigencut(t), startNATS(t, "max_file_store: 20G", "max_file_store: 8M").flag)
	var graphs []string
	upload := cliques("x", 200)
	for {
		g, err := n.record("POST /v1/graphs", upload)
		if err != nil {
			expectRefusal(t, err, http.StatusInsufficientStorage, "NATS has no room")
			break
		}
		graphs = append(graphs, g.ID)
	}
	n.restart()
	for _, route := range []string{"GET /readyz", "GET /v1/graphs/" + graphs[0] + "/edges", "DELETE /v1/graphs/" + graphs[0]} {
		_, err := n.call(route, nil)
		must(t, err)
	}
	_, err := n.record("POST /v1/graphs", upload)
	must(t, err)
}

func TestCluster(t *testing.T) {
	nats := startNATS(t)
	apis := nats.join(t, "api")
	waiting, canceled := apis[0].submit(model(1000)), apis[0].submit(model(1000))
	_, err := apis[1].call("POST /v1/jobs/"+canceled+"/cancel", nil)
	must(t, err)
	workers := nats.join(t, "worker")

	t.Log("any API node answers for any job")
	if events, err := apis[1].call("GET /v1/jobs/"+waiting+"/events", nil); !strings.Contains(events, `"succeeded"`) {
		t.Errorf("the events were %q, %v", events, err)
	}
	apis[0].awaitStatus(canceled, "canceled")
	labels, err := apis[0].call("POST /v1/cluster?k=2&format=csv", strings.NewReader(cliques("x", 8)))
	must(t, err)
	must(t, checkLabels(labels, "x", 8))

	t.Log("a large graph passes through")
	expectLargeGraphPasses(t, apis[0], apis[1])
	t.Logf("peak MiB: API node %d, workers %d and %d, NATS %d",
		apis[0].peakBytes()>>20, workers[0].peakBytes()>>20, workers[1].peakBytes()>>20, nats.recordLeader(t).peakBytes()>>20)

	t.Log("a busy worker, an API node and the leading NATS server die under load")
	var l ledger
	stop := l.load(t, apis...)
	l.awaitMore(t, 40)
	leader := nats.recordLeader(t)
	workers[1].stop()
	orphan := apis[1].submit(model(300_000))
	apis[1].awaitStatus(orphan, "running")
	workers[0].kill()
	leader.kill()
	apis[0].kill()
	workers[1].restart()
	l.awaitMore(t, 40)
	if j := apis[1].expectSuccess(orphan); j.Result.Recovery.ARI < 0.99 {
		t.Errorf("the dead worker's job has an ARI of %g", j.Result.Recovery.ARI)
	}
	workers[1].await("job lost its worker")
	stop()
	l.verify(t, apis[1])

	t.Log("they come back")
	leader.start()
	apis[0].restart()
	l.verify(t, apis[0])
}
