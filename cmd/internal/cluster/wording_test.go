package cluster

import "testing"

func TestForShell(t *testing.T) {
	for message, want := range map[string]string{
		`the body is empty: send a graph file, as in curl --data-binary @edges.csv, or a JSON request`: `the file is empty: use a graph file`,
		`it is damaged: write it again, and send it with curl --data-binary`:                           `it is damaged: write it again`,
		`send source=1&target=3, or send input=sif`:                                                    `use --source=1 --target=3, or use --input=sif`,
		`"x: send k=2 \" the body" is a row: send comment=%23 (which is #) to skip them`:               `"x: send k=2 \" the body" is a row: use --comment='#' to skip them`,
		`Nodes are grouped by whom they send to, with a rank=3.`:                                       `Nodes are grouped by whom they send to, with a rank=3.`,
	} {
		if got := forShell(message); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestFixesCanBePasted(t *testing.T) {
	p := &problem{Detail: "line 2: no", Line: 2, Fixes: []map[string]string{{"weight": "it's $5"}, {"target": "2", "source": "1"}}}
	const want = "eigencut: a.csv: line 2: no\n  try: --weight='it'\\''s $5'\n  try: --source=1 --target=2\n"
	if got := explain(p, []string{"a.csv"}); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
