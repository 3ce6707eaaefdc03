package graphio

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// The nodes are 1, a, #b and =c, in this order.
const classedEdges = `[[1, "a"], ["#b", "=c"]]`

var classLists = []struct{ text, want string }{
	{"1,x\na,y\n#b,x\n=c,y\n", "{[0 1 0 1] 4 0}"},
	{"# known\n#note\n1 5\nzed 5\na 6", "{[0 1 -1 -1] 2 1}"},
	{"\ufeffperson;dept\r\n1;\"R;D\"\r\na;\r\n'=c;HR\r\n", "{[0 -1 -1 1] 2 0}"},
	{"Teams\n\nClass\tId\nx\ta\ny\t1\n", "{[1 0 -1 -1] 2 0}"},
	{",person,dept\n0,a,x\n1,#b,y\n", "{[-1 0 1 -1] 2 0}"},
	{"Id,Label,modularity_class\n1,One,3\na,Ann,3\n", "{[0 0 -1 -1] 2 0}"},
	{`{"job": {"id": "a", "label": 0}, "labels": [{"node": "a", "community": 2, "label": "Ann"}, {"node": 1, "community": 2}]}`, "{[0 0 -1 -1] 2 0}"},
	{`[["a", "x"], [1, "y"]]`, "{[1 0 -1 -1] 2 0}"},
}

func TestReadClasses(t *testing.T) {
	names := classedNames(t)
	for _, c := range classLists {
		if got, err := ReadClasses(t.Context(), strings.NewReader(c.text), names, Config{}); err != nil || fmt.Sprintf("{%v %d %d}", got.Labels, got.Given, got.Unknown) != c.want {
			t.Errorf("%q = %v, %v; want %s", c.text, got, err, c.want)
		}
	}
	for _, c := range []struct {
		text    string
		line    int64
		mention string
	}{
		{"1,x\na,y\n1,y\n", 3, "both the labels"},
		{"1,x\n1,x\na,y,z\n", 3, "3 fields"},
		{"1,x\na,\"y\n", 2, "never closed"},
		{"p,x\nq,x\n", 0, "no row"},
		{"", 0, "no row"},
	} {
		_, err := ReadClasses(t.Context(), strings.NewReader(c.text), names, Config{})
		checkRefusal(t, err, input.CodeInvalid, c.line, c.mention)
	}
}

func TestClassesInParquet(t *testing.T) {
	type row struct{ Node, Community string }
	var file bytes.Buffer
	if err := parquet.Write(&file, []row{{"a", "x"}, {"1", "y"}}); err != nil {
		t.Fatal(err)
	}
	got, err := ReadClasses(t.Context(), &file, classedNames(t), Config{})
	if want := []int32{1, 0, -1, -1}; err != nil || !slices.Equal(got.Labels, want) {
		t.Errorf("classes = %v, %v; want %v", got, err, want)
	}
}

func FuzzReadClasses(f *testing.F) {
	names := classedNames(f)
	for _, c := range classLists {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := ReadClasses(t.Context(), strings.NewReader(text), names, Config{Limits: Limits{UnpackedBytes: 1 << 20}})
		if _, refusal := errors.AsType[*Error](err); !refusal && (err != nil || got.Given < 1 || int(slices.Max(got.Labels)) >= got.Given) {
			t.Errorf("classes = %v, %v", got, err)
		}
	})
}

func classedNames(t testing.TB) *dataset.Names {
	d, err := readString(t, classedEdges, "")
	if err != nil {
		t.Fatal(err)
	}
	return d.Names
}

func TestClassColumn(t *testing.T) {
	for _, c := range []struct{ text, option, want string }{
		{"node,community,confidence\na,1,1\n", "", "community"},
		{"node,community,confidence,level_0,dept\na,1,1,0,x\n", "", "dept"},
		{"node,community,dept,truth\na,1,x,y\n", "", "truth"},
		{"node,community,dept,age\na,1,x,7\n", "4", "age"},
		{`[{"node": "a", "community": 1, "dept": "x"}]`, "", "dept"},
		{`{"node": "a", "community": 1, "dept": "x", "age": 7}`, "age", "age"},
	} {
		got, err := ReadClasses(t.Context(), strings.NewReader(c.text), classedNames(t), Config{ClassColumn: c.option})
		if err != nil || got.Column != c.want {
			t.Errorf("%q = %+v, %v; want the column %s", c.text, got, err, c.want)
		}
	}
	_, err := ReadClasses(t.Context(), strings.NewReader("node,community,dept,age\na,1,x,7\n"), classedNames(t), Config{})
	checkRefusal(t, err, input.CodeAmbiguous, 0, "name one with column")
}
