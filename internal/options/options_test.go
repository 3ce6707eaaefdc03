package options

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eigencut/eigencut/internal/graphio"
)

// Apart from semicolons, which it drops, net/url is the oracle.
func FuzzQuery(f *testing.F) {
	for _, query := range []string{"node=a+b&node=%2B&&node", "node=a;b", "node=50%", "k=2&k=2.0&wait=1.5d&delimiter=;", "sed=1"} {
		f.Add(query)
	}
	f.Fuzz(func(t *testing.T, query string) {
		o := Values{Use: Submit | Nodes}
		if o.SetQuery(query) != nil {
			return
		}
		want, err := url.ParseQuery(strings.ReplaceAll(query, ";", "%3B"))
		if strings.Count(query, "&") < 9000 && (err != nil || !slices.Equal(o.Filter.Nodes, want["node"])) {
			t.Errorf("%q gives the nodes %q, and net/url %q, %v", query, o.Filter.Nodes, want["node"], err)
		}
	})
}

func TestDurations(t *testing.T) {
	for text, want := range map[string]time.Duration{"30s": 30 * time.Second, "0.25": 250 * time.Millisecond, "1h30m": 90 * time.Minute, "1.5d": 36 * time.Hour, "0": 0} {
		if got, err := duration(text); got != want || err != nil {
			t.Errorf("%q = %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "-1s", "-1", "soon", "NaN", "1e30d", "true"} {
		if got, err := duration(text); err == nil {
			t.Errorf("%q = %v, want an error", text, got)
		}
	}
}

func TestTableHasEachOptionOnce(t *testing.T) {
	for i, option := range All {
		if find(option.Name, option.Uses) != &All[i] || option.Help == "" || option.Uses == 0 {
			t.Errorf("%s is there twice, or has no help or no use", option.Name)
		}
	}
	for _, name := range graphio.OptionNames {
		if option := find(name, reading); option == nil || !option.Reading {
			t.Errorf("the table lacks the reading option %s", name)
		}
	}
	if !find("refine", Cluster).Switch || find("k", Cluster).Switch {
		t.Error("switches are not told from other options")
	}
}

func TestShowGivesBackWhatWasSet(t *testing.T) {
	v := Values{Use: Command}
	if err := v.SetQuery("k=2.0&method=Split&tau=0&refine=false&embedding=false"); err != nil {
		t.Fatal(err)
	}
	got, err := json.Marshal(Show(v.Run))
	if want := `{"k":2,"method":"split","refine":false,"seed":0,"tau":0}`; err != nil || string(got) != want {
		t.Errorf("got %s and error %v, want %s", got, err, want)
	}
}

func TestRefusalsGiveOurNames(t *testing.T) {
	for query, want := range map[string]string{
		"method=Leiden": "method=modularity", "method=louvain": "method=modularity", "leiden=true": "method=modularity",
		"gamma=2": `"resolution"`, "n_clusters=2": `"k"`, "max_cluster_size=9": `"max_size"`,
		"metod=split": `"method"`, "ttl=1h": "POST /v1/jobs, POST /v1/graphs",
	} {
		v := Values{Use: Cluster}
		if err := v.SetQuery(query); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", query, err, want)
		}
	}
}
