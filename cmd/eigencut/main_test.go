package main

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/eigencut/eigencut/internal/options"
)

func TestCommandAndServiceGiveTheSameBytes(t *testing.T) {
	s := newShell(t)
	url := s.serve("serve")
	const model = `{"model": {"nodes": 20000, "communities": 4, "p": 0.003, "q": 0.0002}}`
	s.write("model.json", model)
	for _, c := range []struct{ file, query string }{
		{"edges.csv", "k=2"},
		{"edges.csv", "method=modularity&resolution=2&seed=5&escape=false"},
		{"model.json", "k=4&seed=3"},
	} {
		flags := " --" + strings.ReplaceAll(c.query, "&", " --")
		for _, format := range []string{"csv", "ndjson", "parquet", "arrow", "graphml", "json"} {
			want := s.request(http.MethodPost, url+"/v1/cluster?format="+format+"&"+c.query, s.read(c.file))
			s.output("cluster " + c.file + " -o labels." + format + flags)
			for how, got := range map[string]string{
				"alone":         s.read("labels." + format),
				"with --server": s.output("cluster " + c.file + " --server=" + url + " --format=" + format + flags),
			} {
				if format == "json" { // the job before the labels has its own id and times
					got, want = got[strings.Index(got, `"labels":[`):], want[strings.Index(want, `"labels":[`):]
				}
				if got != want {
					t.Errorf("%s as %s with%s differs %s", c.file, format, flags, how)
				}
			}
		}
	}
	if jobs := s.request(http.MethodGet, url+"/v1/jobs", ""); strings.Contains(jobs, `"id"`) {
		t.Errorf("the server still has %.200s", jobs)
	}
}

func TestServeIsTheDefault(t *testing.T) {
	s := newShell(t)
	s.request(http.MethodGet, s.serve("")+"/readyz", "")
	if got := s.output("--version"); !strings.HasPrefix(got, "eigencut ") {
		t.Errorf("--version gives %q", got)
	}
}

func TestHelpHasEveryOption(t *testing.T) {
	help := newShell(t).output("cluster --help")
	for _, name := range options.Names(options.Command) {
		if !strings.Contains(help, " --"+name+" ") {
			t.Errorf("the help lacks --%s", name)
		}
	}
}

func TestAPipeGetsOnlyTheNotes(t *testing.T) {
	s := newShell(t)
	want := s.output("cluster edges.csv -k 2")
	for _, line := range []string{"cluster - --k=2", "cluster --k 2"} {
		if stdout, stderr, _ := s.run(line, cliques); stdout != want || stderr != "" {
			t.Errorf("%s gives %q, and says %q", line, stdout, stderr)
		}
	}
	const directed = "digraph { a -> b; b -> c }\n"
	if _, stderr, _ := s.run("cluster -k 1", directed); !strings.HasPrefix(stderr, "note: ") || !strings.Contains(stderr, "use --directed=true") {
		t.Errorf("the notes are %q", stderr)
	}
	if _, stderr, _ := s.run("cluster -k 1 -q", directed); stderr != "" {
		t.Errorf("--quiet says %q", stderr)
	}
}

func TestSideOutputs(t *testing.T) {
	s := newShell(t)
	s.output("cluster edges.csv -k 2 --communities-to=c.csv --embedding_to=e.ndjson --report=r.json")
	for name, want := range map[string]string{"c.csv": "\n1,4,", "e.ndjson": `{"node":"zoe","coordinates":[`, "r.json": `"sizes":[4,4]`} {
		if got := s.read(name); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q: %s", name, want, got)
		}
	}
	s.run("cluster --report=r.json", "a,b,1\nb,c,-2\n")
	if got := s.read("r.json"); !strings.Contains(got, `"code":"invalid_weight"`) || !strings.Contains(got, `"line":2`) {
		t.Errorf("the report of a refusal is %s", got)
	}
}

func TestPartsOfADataSet(t *testing.T) {
	s := newShell(t)
	url := s.serve("serve")
	s.must(os.Mkdir(s.path("parts"), 0o700))
	s.write("parts/_SUCCESS", "")
	rows := strings.SplitAfter(cliques, "\n")
	for name, part := range map[string][]string{"a": rows[1:8], "b": rows[8:]} {
		graph := s.request(http.MethodPost, url+"/v1/graphs", rows[0]+strings.Join(part, ""))
		s.write("parts/"+name+".parquet", s.request(http.MethodGet, url+"/v1/graphs/"+strings.Split(graph, `"`)[3]+"/edges?format=parquet", ""))
	}
	for _, inputs := range []string{"parts", "parts/a.parquet parts/b.parquet", "parts --server=" + url} {
		if s.output("cluster -k 2 --report=r.json " + inputs); !strings.Contains(s.read("r.json"), `"nodes":8,"edges":13`) {
			t.Errorf("%s gives %s", inputs, s.read("r.json"))
		}
	}
}

func TestASeriesInAFile(t *testing.T) {
	s := newShell(t)
	url := s.serve("serve")
	s.write("start.csv", "node,community\nann,7\nbob,7\ncat,7\n'=dan,7\nwes,3\nxia,3\nyan,3\nzoe,3\n")
	for _, format := range []string{"csv", "json", "ndjson", "parquet"} {
		labels := "labels." + format
		s.output("cluster edges.csv -k 2 --previous=start.csv -o " + labels)
		s.output("cluster edges.csv -k 2 --previous=" + labels + " -o " + labels)
		got := s.output("cluster edges.csv -k 2 --changes-to=changes.csv --previous=" + labels + " --server=" + url)
		if !strings.Contains(got, "\n'=dan,7,") || strings.Count(s.read("changes.csv"), "unchanged") != 2 {
			t.Errorf("after %s, the labels are %s and the changes %s", labels, got, s.read("changes.csv"))
		}
	}
}

func TestASeriesOnAServer(t *testing.T) {
	s := newShell(t)
	url := s.serve("serve")
	for range 2 {
		s.output("cluster edges.csv -k 2 --name=nightly --previous=@nightly --server=" + url)
	}
	if job := s.request(http.MethodGet, url+"/v1/jobs/@nightly", ""); !strings.Contains(job, `"compared":8,"moved":0`) {
		t.Errorf("the second run is %s", job)
	}
}

func TestRefusalsLeaveEveryFileAsItWas(t *testing.T) {
	s := newShell(t)
	s.write("bad.csv", "a,b,1\nb,c,-2\n")
	s.write("old.csv", "yesterday")
	for _, c := range []struct {
		line, says string
		status     int
	}{
		{"cluster bad.csv -o old.csv", `bad.csv: line 2: the weight "-2" is negative`, 1},
		{"cluster bad.csv -o new.csv", "\n  try: --negative=drop\n", 1},
		{"cluster edges.csv -k 99 -o old.csv", "99", 1},
		{"cluster absent.csv", "absent.csv", 1},
		{"cluster edges.csv -o ./edges.csv", "would replace it", 1},
		{"cluster edges.csv --report edges.csv", "would replace it", 1},
		{"cluster --report edges.csv --k", "needs an argument", 2},
		{"cluster edges.csv -o old.csv --communities-to old.csv", "two outputs", 1},
		{"cluster edges.csv -o labels.xlsx", "names no format", 1},
		{"cluster edges.csv -o absent/labels.csv", "absent/labels.csv cannot be written", 1},
		{"cluster edges.csv --previous=absent.csv", "--previous", 1},
		{"cluster edges.csv --n-clusters=2", `our name for it is "k"`, 2},
		{"cluster edges.csv --method=leiden", "--method=modularity", 2},
		{"cluster edges.csv -k 2 -k 3", "give it once", 2},
		{"cluster edges.csv --output=", "--output is empty", 2},
		{"cluster edges.csv --name=nightly", "needs --server", 2},
		{"cluster edges.csv --server=localhost", "must be a URL", 2},
		{"edges.csv", "eigencut cluster FILE", 2},
	} {
		stdout, stderr, status := s.run(c.line, "")
		if status != c.status || stdout != "" || !strings.Contains(stderr, c.says) {
			t.Errorf("%s: status %d, output %q, message %q", c.line, status, stdout, stderr)
		}
	}
	if files := s.files(); !slices.Equal(files, []string{"bad.csv", "edges.csv", "old.csv"}) || s.read("old.csv") != "yesterday" || s.read("edges.csv") != cliques {
		t.Errorf("the files have changed: %v", files)
	}
}
