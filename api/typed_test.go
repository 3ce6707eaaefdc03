package api

import (
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/parquet-go/parquet-go"
)

func TestTypedFormatsKeepIntegerIDs(t *testing.T) {
	s := newSite(t)
	for far, want := range map[string]string{"-3": "int64", "18446744073709551615": "uint64", "007": "utf8"} {
		graph, request := s.store("source,target\n1,2\n2," + far + "\n")
		job := s.run("k=1", request)
		for _, target := range []string{job + "/labels?", job + "/labels?node=1&", job + "/labels?community=9&", graph + "/edges?"} {
			file, err := ipc.NewFileReader(strings.NewReader(s.get(target + "format=arrow").is(200).body))
			if err != nil {
				t.Fatal(err)
			}
			same(t, far+" in "+target, file.Schema().Field(0).Type.Name(), want)
		}
		body := s.get(job+"/communities", "Accept: application/vnd.apache.parquet").is(200).body
		file, err := parquet.OpenFile(strings.NewReader(body), int64(len(body)))
		if err != nil {
			t.Fatal(err)
		}
		same(t, "communities", file.NumRows(), 1)
		again := s.send("POST /v1/cluster?k=1", s.get(graph+"/edges?format=parquet").is(200).body).labels()
		same(t, "nodes of the edges sent again", strings.Join(again.nodes(), " "), "1 2 "+far)
	}
}
