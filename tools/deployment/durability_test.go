package deployment

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestKilledNodeLosesNothing(t *testing.T) {
	n := startNode(t, eigencut(t), "--data-dir="+t.TempDir())
	var l ledger
	stop := l.load(t, n)
	rng := rand.New(rand.NewPCG(1, 1))
	moment := func() { time.Sleep(time.Duration(rng.Int64N(int64(100 * time.Millisecond)))) }
	for round := range killRounds {
		l.awaitMore(t, 5+rng.IntN(30))
		moment()
		if n.kill(); round%3 == 0 { // and again, during the recovery
			n.start()
			moment()
		}
		n.restart()
	}
	stop()
	l.verify(t, n)
	if len(l.refusals) > 0 {
		t.Errorf("requests were refused: %v", l.refusals)
	}
}

func TestStoppedNodeFinishesItsJobLater(t *testing.T) {
	n := startNode(t, eigencut(t), "--data-dir="+t.TempDir(), "--shutdown-timeout=1ms")
	id := n.submit(model(100_000))
	n.awaitStatus(id, "running", "succeeded")
	n.stop()
	n.restart()
	n.expectSuccess(id)
	if strings.Contains(read(t, n.logFile), "lost its worker") {
		t.Error("the stop counted as a crash")
	}
}

// smallDisk returns a directory on a file system of its own, which needs no privileges.
func smallDisk(t *testing.T, options string) string {
	dir := t.TempDir()
	holder := start(t, "unshare", "--map-root-user", "--mount", "sh", "-c",
		`mount -t tmpfs -o "$0" tmpfs "$1" && echo mounted && exec sleep infinity`, options, dir)
	if holder.await("mounted") == "" {
		t.Fatal("could not mount a tmpfs in a user namespace")
	}
	return fmt.Sprintf("/proc/%d/root%s", holder.cmd.Process.Pid, dir)
}

func TestFullDisk(t *testing.T) {
	disk := smallDisk(t, "size=96m")
	n := startNode(t, eigencut(t), "--data-dir="+filepath.Join(disk, "data"))
	var l ledger
	for range 10 {
		must(t, l.request(n))
	}
	l.verify(t, n)
	stillServes := func() {
		t.Helper()
		l.verify(t, n)
		labels, err := n.call("POST /v1/cluster?k=2&format=csv", strings.NewReader(cliques("x", 8)))
		must(t, err)
		must(t, checkLabels(labels, "x", 8))
	}

	t.Log("the service fills the disk, and deleting makes room")
	var graphs []string
	large := cliques("large", 600)
	for {
		g, err := n.record("POST /v1/graphs", large)
		if err != nil {
			expectRefusal(t, err, http.StatusInsufficientStorage, "disk")
			break
		}
		graphs = append(graphs, g.ID)
	}
	stillServes()
	expectOK(t, *n.url.Load()+"/readyz") // or a load balancer would let no deletion through
	for _, id := range graphs {
		_, err := n.call("DELETE /v1/graphs/"+id, nil)
		must(t, err)
	}
	_, err := n.record("POST /v1/graphs", large)
	must(t, err)

	t.Log("another program takes the last byte, under load")
	stop := l.load(t, n)
	l.awaitMore(t, 10)
	filler := filepath.Join(disk, "filler")
	fill := func() {
		if err := os.WriteFile(filler, make([]byte, 96<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("filling the disk gave %v", err)
		}
	}
	fill()
	eventually(t, func() error {
		if _, err := n.record("POST /v1/jobs?k=2", cliques("x", 8)); err == nil {
			return errors.New("jobs are still accepted")
		}
		return nil
	})
	must(t, os.Remove(filler))
	l.awaitMore(t, 10)
	stop()
	stillServes()

	t.Log("it serves reads with no byte free, and will not start until there is room")
	fill()
	_, err = n.record("POST /v1/jobs?k=2", cliques("x", 8))
	expectRefusal(t, err, http.StatusInsufficientStorage, "disk")
	_, err = n.call("GET /readyz", nil)
	expectRefusal(t, err, http.StatusServiceUnavailable, "disk")
	stillServes()
	n.kill()
	if n.start(); n.await("disk has 0 MiB free") == "" {
		t.Error("the server did not say why it cannot start")
	}
	must(t, os.Remove(filler))
	n.restart()
	must(t, l.request(n))
	l.verify(t, n)
}

// As under a quota, the disk shows free space and refuses writes.
func TestDiskWithoutInodes(t *testing.T) {
	disk := smallDisk(t, "size=256m,nr_inodes=200")
	n := startNode(t, eigencut(t), "--data-dir="+filepath.Join(disk, "data"))
	var l ledger
	must(t, l.request(n))
	l.verify(t, n)
	filler := filepath.Join(disk, "filler")
	must(t, os.Mkdir(filler, 0o700))
	for i := 0; os.WriteFile(filepath.Join(filler, fmt.Sprint(i)), nil, 0o600) == nil; i++ {
	}
	large := cliques("large", 1200) // more than the open block file holds
	_, err := n.record("POST /v1/graphs", large)
	expectRefusal(t, err, http.StatusInsufficientStorage, "takes no writes")
	_, err = n.call("GET /readyz", nil)
	expectRefusal(t, err, http.StatusServiceUnavailable, "takes no writes")

	must(t, os.RemoveAll(filler))
	expectOK(t, *n.url.Load()+"/readyz")
	_, err = n.record("POST /v1/graphs", large)
	must(t, err)
	l.verify(t, n)
}

func TestDamagedFile(t *testing.T) {
	dir := t.TempDir()
	n := startNode(t, eigencut(t), "--data-dir="+dir)
	victim, err := n.record("POST /v1/graphs", cliques("victim", 8))
	must(t, err)
	var l ledger
	for range 10 {
		must(t, l.request(n))
	}
	n.kill()
	block := filepath.Join(dir, "jetstream/$G/streams/EIGENCUT_BLOBS/msgs/1.blk")
	must(t, os.WriteFile(block, bytes.Replace([]byte(read(t, block)), []byte("victim"), []byte("victin"), 1), 0o600))

	n.restart()
	n.await("a stored file was damaged")
	_, err = n.call("GET /v1/graphs/"+victim.ID+"/edges", nil)
	expectRefusal(t, err, http.StatusInternalServerError, "damaged")
	if j := n.awaitEnd(n.submit(fmt.Sprintf(`{"graph": %q, "k": 2}`, victim.ID))); !strings.Contains(j.Error.Detail, "could not be read") {
		t.Errorf("a job on the damaged graph is %s: %v", j.Status, &j.Error)
	}
	_, err = n.call("DELETE /v1/graphs/"+victim.ID, nil)
	must(t, err)
	l.verify(t, n)
}

// overpromised is eigencut with far less memory than it is told it has, so that a large job kills it.
func overpromised(t *testing.T, flags ...string) []string {
	return append([]string{"sh", "-c", `ulimit -d 500000 && exec "$@"`, "sh", eigencut(t), "--memory-limit=64GiB"}, flags...)
}

// expectKillerFailsAlone submits a job that kills every worker, among others, and restarts the workers as they die.
func expectKillerFailsAlone(t *testing.T, api *node, workers ...*node) {
	var neighbors []string
	for range 3 {
		neighbors = append(neighbors, api.submit(model(20_000)))
	}
	killer, deaths := api.submit(model(20_000_000)), 0
	eventually(t, func() error {
		for _, worker := range workers {
			if !worker.alive() {
				deaths++
				worker.kill()
				worker.start()
				worker.listens()
			}
		}
		j, err := api.record("GET /v1/jobs/"+killer, "")
		if err == nil && !strings.Contains(j.Error.Detail, "workers died") {
			return fmt.Errorf("after %d deaths the job is %s: %v", deaths, j.Status, &j.Error)
		}
		return err
	})
	if deaths != 4 {
		t.Errorf("the job killed %d workers, want one in company and three alone", deaths)
	}
	for _, id := range append(neighbors, api.submit(model(1000))) {
		api.expectSuccess(id)
	}
}

func TestJobThatKillsItsNodeFailsAlone(t *testing.T) {
	n := startNode(t, overpromised(t, "--data-dir="+t.TempDir())...)
	expectKillerFailsAlone(t, n, n)
}
