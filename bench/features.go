package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/eigencut/eigencut/internal/graphio/graphiotest"
	"github.com/eigencut/eigencut/internal/planted"
)

var givenK = fmt.Sprint("k=", communities)

// A feature is one row of the table.
type feature struct {
	name    string
	measure func(*session) figure
	durable bool // it runs on a server with --data-dir
}

func features() []feature {
	all := slices.Concat(methodFeatures(), fileFeatures(), inputFeatures(), outputFeatures(), queryFeatures(), localFeatures(), seriesFeatures(), vectorFeatures(), karateFeatures())
	touchTheStore := []string{"method/regularized", "file/cluster", "input/csv", "output/labels-csv", "query/look-up", "query/around", "series/update", "karate/cluster", "karate/job"}
	for _, f := range all {
		if slices.Contains(touchTheStore, f.name) {
			all = append(all, feature{"durable/" + f.name, f.measure, true})
		}
	}
	return all
}

// methodFeatures cluster a graph that the server already holds.
func methodFeatures() []feature {
	job := func(name, options string) feature {
		return feature{name: "method/" + name, measure: func(s *session) figure { return s.timeJob(s.storedGraph(), options) }}
	}
	withK := func(name string, k int, options string) feature {
		return feature{name: "method/" + name, measure: func(s *session) figure {
			return s.timeJobOn(s.modelRequest(modelOf(len(s.edges), k, *s.model.Seed)), options)
		}}
	}
	return []feature{
		job("regularized", givenK),
		job("choose-k", ""),
		job("levels", "levels=true"),
		job("max-size", "max_size=50"),
		job("levels-max-size", "levels=true&max_size=50"),
		job("overlap", givenK+"&overlap=true"),
		job("no-refine", givenK+"&refine=false"),
		job("random-walk", givenK+"&matrix=random-walk"),
		job("adjacency", givenK+"&matrix=adjacency"),
		job("unnormalized", givenK+"&matrix=unnormalized"),
		job("embedding", givenK+"&embedding=true"),
		job("split", givenK+"&method=split"),
		job("split-refined", givenK+"&method=split&refine=true"),
		job("split-normalized-refined", givenK+"&method=split&matrix=normalized&refine=true"),
		withK("k2-regularized", 2, "k=2"),
		withK("k2-bisection", 2, "method=bisection"),
		withK("k2-split-refined", 2, "k=2&method=split&refine=true"),
		withK("k32-regularized", 32, "k=32"),
		withK("k32-choose-k", 32, ""),
		{name: "method/weights", measure: func(s *session) figure { return s.timeJobOn(s.list(weightedList), givenK) }},
		{name: "method/previous", measure: func(s *session) figure {
			changed := csvList
			changed.partial = true
			return s.timeJobOn(s.list(changed), givenK+"&previous="+s.finishedJob())
		}},
	}
}

var (
	weightedList = dialect{head: "source,target,weight\n", between: ",", after: "\n", weighted: true}
	textList     = dialect{head: "source,target\n", between: ",", after: "\n", textIDs: true}
)

// fileFeatures go from a file to its labels in one call.
func fileFeatures() []feature {
	cluster := func(name string, d dialect) feature {
		return feature{name: "file/" + name, measure: func(s *session) figure { return s.timePost("/v1/cluster?format=csv&"+givenK, s.list(d)) }}
	}
	return []feature{cluster("cluster", csvList), cluster("weights", weightedList), cluster("text-ids", textList)}
}

// inputFeatures store a graph. The rate is of the bytes sent.
func inputFeatures() []feature {
	file := func(name string, write func(*session) []byte) feature {
		return feature{name: "input/" + name, measure: func(s *session) figure { return s.timeStore("", write(s), len(s.edges)) }}
	}
	list := func(name string, d dialect) feature { return file(name, func(s *session) []byte { return s.list(d) }) }
	packed := func(name string, pack func(io.Writer) (io.WriteCloser, error)) feature {
		return file(name, func(s *session) []byte {
			var file bytes.Buffer
			packer, err := pack(&file)
			if err == nil {
				err = cmp.Or(s.write(packer, csvList), packer.Close())
			}
			s.err = cmp.Or(s.err, err)
			return file.Bytes()
		})
	}
	generator := func(name string, d *planted.Propensity) feature {
		return feature{name: "generate/" + name, measure: func(s *session) figure {
			model := s.model
			model.D = d
			return s.timeStore("", s.modelRequest(model), 0)
		}}
	}
	all := []feature{
		generator("equal-d", nil),
		generator("power-law", &planted.Propensity{PowerLaw: 2.5}),
		list("csv", csvList),
		list("spaces", dialect{between: " ", after: "\n"}),
		list("csv-weights", weightedList),
		list("csv-text-ids", textList),
		list("csv-quoted", dialect{head: "\"source\",\"target\"\r\n", before: `"`, between: `","`, after: "\"\r\n"}),
		list("json", dialect{head: `{"edges":[`, before: "[", between: ",", after: "]", separator: ",", tail: "]}"}),
		packed("csv-gzip", func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil }),
		packed("csv-zstd", func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w) }),
		packed("csv-bzip2", bzip2Writer),
		file("csv-zip", func(s *session) []byte { return graphiotest.Zip("edges.csv", string(s.list(csvList))) }),
		formatFeature(graphiotest.Incidence),
	}
	for _, format := range graphiotest.Formats {
		all = append(all, formatFeature(format))
	}
	return all
}

// formatFeature sends as much of the graph as the format can hold.
func formatFeature(format graphiotest.Format) feature {
	return feature{name: "input/" + format.Name, measure: func(s *session) figure {
		g := format.Fit(s.asGraph())
		return s.timeStore(format.Query, format.Encode(g), len(g.Edges))
	}}
}

// bzip2Writer runs the bzip2 program, since Go's library only unpacks.
func bzip2Writer(w io.Writer) (io.WriteCloser, error) {
	command := exec.Command("bzip2")
	command.Stdout = w
	in, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	return commandInput{in, command}, command.Start()
}

// A commandInput waits for its command once it is closed.
type commandInput struct {
	io.WriteCloser
	command *exec.Cmd
}

func (c commandInput) Close() error { return cmp.Or(c.WriteCloser.Close(), c.command.Wait()) }

func outputFeatures() (all []feature) {
	add := func(name string, measure func(*session) figure) {
		all = append(all, feature{name: "output/" + name, measure: measure})
	}
	for _, format := range []string{"json", "ndjson", "csv"} {
		add("labels-"+format, func(s *session) figure {
			return s.timeDownload("/v1/jobs/" + s.finishedJob() + "/labels?format=" + format)
		})
	}
	for _, format := range []string{"json", "ndjson", "csv", "graphml"} {
		add("edges-"+format, func(s *session) figure {
			return s.timeDownload("/v1/graphs/" + s.storedGraph() + "/edges?format=" + format)
		})
	}
	add("embedding-csv", func(s *session) figure {
		job, _ := s.finish(s.storedGraph(), givenK+"&embedding=true")
		defer s.remove("/v1/jobs/" + job.ID)
		return s.timeDownload("/v1/jobs/" + job.ID + "/embedding?format=csv")
	})
	return all
}

func queryFeatures() []feature {
	return []feature{
		{name: "query/look-up", measure: func(s *session) figure {
			labels := "/v1/jobs/" + s.finishedJob() + "/labels?node="
			return s.timeMany(1, http.MethodGet, func(i int) string { return fmt.Sprint(labels, s.edges[i%len(s.edges)][0]) }, nil)
		}},
		{name: "query/community", measure: func(s *session) figure {
			return s.timeDownload("/v1/jobs/" + s.finishedJob() + "/labels?community=0&format=csv")
		}},
		{name: "query/communities", measure: func(s *session) figure {
			return s.timeMany(1, http.MethodGet, always("/v1/jobs/"+s.finishedJob()+"/communities"), nil)
		}},
		{name: "query/assign-1", measure: func(s *session) figure {
			return s.timeMany(1, http.MethodPost, always("/v1/jobs/"+s.finishedJob()+"/assign"), s.newcomers(1))
		}},
		{name: "query/assign-1000", measure: func(s *session) figure { return s.timePost("/v1/jobs/"+s.finishedJob()+"/assign", s.newcomers(1000)) }},
		{name: "query/score", measure: func(s *session) figure { return s.timePost("/v1/jobs/"+s.finishedJob()+"/score", s.truthRows()) }},
		{name: "query/analyze", measure: func(s *session) figure { return s.timePost("/v1/models/analyze", s.modelRequest(s.model)) }},
	}
}

// karateFeatures send a graph of 34 nodes and about 78 edges, whatever the column's size.
func karateFeatures() []feature {
	tiny := func(name string, clients int, path string) feature {
		return feature{name: "karate/" + name, measure: func(s *session) figure {
			club, err := draw(s.ctx, planted.Model{Nodes: 34, Communities: 2, MeanDegree: new(4.6), Mixing: new(0.13), Seed: s.model.Seed})
			if s.err = err; err != nil {
				return figure{}
			}
			return s.timeMany(clients, http.MethodPost, always(path), club.list(csvList))
		}}
	}
	return []feature{
		tiny("cluster", 1, "/v1/cluster?k=2"),
		tiny("choose-k", 1, "/v1/cluster"),
		tiny("job", 1, "/v1/jobs?k=2&wait=10s"),
		tiny("throughput", connections, "/v1/cluster?k=2"),
		tiny("throughput-choose-k", connections, "/v1/cluster"),
	}
}

func always(path string) func(int) string { return func(int) string { return path } }
