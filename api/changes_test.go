package api

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"mime/multipart"
	"path"
	"slices"
	"strings"
	"testing"
)

// groupedRows draws an edge list of groups of 30 nodes, with a fifteenth of the rows between groups.
func groupedRows(rng *rand.Rand, groups int) (rows []string) {
	const size = 30
	for range groups * size * 5 {
		u := rng.IntN(groups * size)
		v := u/size*size + rng.IntN(size)
		if rng.IntN(15) == 0 {
			v = rng.IntN(groups * size)
		}
		rows = append(rows, fmt.Sprintf("n%d,n%d\n", u, v))
	}
	return rows
}

func edgeList(rows []string) string { return "source,target\n" + strings.Join(rows, "") }

func (s *site) labelsOf(job, query string) map[string]int32 {
	labels := map[string]int32{}
	for _, row := range s.get(job + "/labels?" + query).labels().Labels {
		labels[row.Node] = row.Community
	}
	return labels
}

func membersOf(labels map[string]int32) map[int32][]string {
	members := map[int32][]string{}
	for _, node := range slices.Sorted(maps.Keys(labels)) {
		members[labels[node]] = append(members[labels[node]], node)
	}
	delete(members, -1)
	return members
}

type listedCommunity struct {
	Community, Parent int32
	Size              int
	Children          []int32
	Hash              string   `json:"members_hash"`
	CentralLabels     []string `json:"central_labels"`
}

func (s *site) communitiesOf(job, query string) []listedCommunity {
	return decode[struct{ Communities []listedCommunity }](s.get(job + "/communities?" + query).is(200)).Communities
}

func missingFrom(all, these []string) (count int) {
	for _, node := range these {
		if !slices.Contains(all, node) {
			count++
		}
	}
	return count
}

func TestChangesAgreeWithTwoDownloads(t *testing.T) {
	s, rng := newSite(t), rand.New(rand.NewPCG(1, 2))
	rows := groupedRows(rng, 12)
	before := s.run("method=modularity", edgeList(rows))
	seen := map[string]bool{}
	for night := range 24 {
		// One node or one group's nodes leave, a node arrives, and the resolution splits and merges the rest.
		leaver := fmt.Sprint("n", rng.IntN(360), ",")
		if night%5 == 4 {
			leaver = fmt.Sprint("n", 10+rng.IntN(26))
		}
		rows = slices.DeleteFunc(rows, func(row string) bool { return strings.Contains(row, leaver) })
		rows = append(rows, fmt.Sprintf("new%d,n%d\n", night, rng.IntN(360)))
		rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		resolution := []float64{1, 1, 15, 15, 0.05, 1}[night%6]
		after := s.run(fmt.Sprint("method=modularity&resolution=", resolution, "&previous=", path.Base(before)), edgeList(rows))
		s.checkChanges(before, after, "", seen)
		before = after
	}
	same(t, "statuses met", fmt.Sprint(slices.Sorted(maps.Keys(seen))), "[born changed gone merged split unchanged]")
}

func (s *site) checkChanges(before, after, query string, seen map[string]bool) {
	t := s.t
	t.Helper()
	oldLabels, newLabels := s.labelsOf(before, query), s.labelsOf(after, query)
	was, is := membersOf(oldLabels), membersOf(newLabels)
	hashes := [2]map[int32]string{{}, {}}
	for i, job := range []string{before, after} {
		for _, row := range s.communitiesOf(job, query) {
			hashes[i][row.Community] = row.Hash
		}
	}
	type change struct {
		Community          int32
		Status             string
		Size, Joined, Left int
	}
	changes := decode[struct{ Changes []change }](s.get(after + "/changes?" + query).is(200)).Changes
	numbers := maps.Clone(was)
	maps.Copy(numbers, is)
	same(t, "rows", len(changes), len(numbers))
	for _, row := range changes {
		old, now := was[row.Community], is[row.Community]
		same(t, "the row", row, change{row.Community, row.Status, len(now), missingFrom(old, now), missingFrom(now, old)})
		same(t, "unchanged", row.Status == "unchanged", slices.Equal(old, now))
		same(t, "born", row.Status == "born", old == nil)
		same(t, "gone", row.Status == "gone", now == nil)
		same(t, "equal hashes", hashes[0][row.Community] == hashes[1][row.Community], slices.Equal(old, now))
		seen[row.Status] = true
	}
	want, got := map[string]int32{}, map[string]int32{}
	for node, label := range newLabels {
		if old, known := oldLabels[node]; known && min(old, label) >= 0 && old != label {
			want[node] = old
		}
	}
	type move struct {
		Node     string
		Previous int32
	}
	for _, row := range decode[struct{ Labels []move }](s.get(after + "/labels?moved=true&" + query).is(200)).Labels {
		got[row.Node] = row.Previous
	}
	same(t, "moves", fmt.Sprint(got), fmt.Sprint(want))
	if query == "" {
		same(t, "result.changes.moved", s.job(after).Result.Changes.Moved, len(want))
	}
}

func (s *site) hasNote(job, words string) bool {
	return strings.Contains(strings.Join(s.job(job).Result.Notes, " "), words)
}

func TestNumbersSurviveBadNights(t *testing.T) {
	for _, method := range []string{"regularized", "modularity"} {
		s, rng := newSite(t), rand.New(rand.NewPCG(3, 4))
		rows := groupedRows(rng, 20)
		nightly := "name=s&previous=@s&method=" + method
		good := s.labelsOf(s.run(nightly, edgeList(rows)), "")
		tenth, foreign := edgeList(rows[:len(rows)/10]), strings.ReplaceAll(edgeList(rows), "n", "m")
		for _, bad := range [][]string{{tenth}, {tenth, tenth}, {foreign}, {tenth, foreign}} {
			var last string
			for _, body := range bad {
				last = s.run(nightly, body)
				same(t, "the note on ids", s.hasNote(last, "No node id"), body == foreign)
			}
			back := s.run(nightly, edgeList(rows))
			same(t, method+": the usual labels are back", maps.Equal(s.labelsOf(back, ""), good), true)
			same(t, "the note on numbers", s.hasNote(back, fmt.Sprint(len(bad)+1, " runs ago")), true)
			s.checkChanges(last, back, "", map[string]bool{})
		}
		same(t, "runs listed", len(decode[jobPage](s.get("/v1/jobs?name=s")).Jobs), 11)
		same(t, "runs of another name", len(decode[jobPage](s.get("/v1/jobs?name=other")).Jobs), 0)
	}
}

func TestABadNightSoonAfterALastingChange(t *testing.T) {
	s, rng := newSite(t), rand.New(rand.NewPCG(11, 12))
	const nightly = "name=s&previous=@s&method=modularity"
	rows := groupedRows(rng, 20)
	s.run(nightly, strings.ReplaceAll(edgeList(groupedRows(rng, 20)), "n", "m"))
	s.run(nightly, edgeList(rows))
	good := s.labelsOf(s.run(nightly, edgeList(rows)), "")
	for _, bad := range []string{"x", "y", "z"} {
		s.run(nightly, strings.ReplaceAll(edgeList(rows), "n", bad))
	}
	same(t, "the labels are back", maps.Equal(s.labelsOf(s.run(nightly, edgeList(rows)), ""), good), true)
}

func TestMuchMovementGetsANote(t *testing.T) {
	s, body := newSite(t), edgeList(groupedRows(rand.New(rand.NewPCG(5, 6)), 8))
	first := s.run("name=s&method=modularity", body)
	s.get(first+"/changes").refuses(422, "unfit", "previous")
	const next = "name=s&previous=@s&method=modularity"
	same(t, "a note on the same run", s.hasNote(s.run(next, body), "fifth"), false)
	same(t, "a note on a much finer run", s.hasNote(s.run(next+"&resolution=30", body), "fifth"), true)
}

// formOf takes names and contents in turn, and returns a body and its Content-Type header.
func formOf(parts ...string) (body, header string) {
	var text bytes.Buffer
	form := multipart.NewWriter(&text)
	for part := range slices.Chunk(parts, 2) {
		file, _ := form.CreateFormFile(part[0], "upload")
		_, _ = file.Write([]byte(part[1]))
	}
	_ = form.Close()
	return text.String(), "Content-Type: " + form.FormDataContentType()
}

func TestPreviousMayBeALabelsFile(t *testing.T) {
	s := newSite(t)
	const numbered = "ann:70 bob:70 cat:70 dan:70 xia:4 yan:4 zoe:4"
	body, header := formOf("file", cliques, "previous", "node,community,team\nann,70,a\nbob,70,a\nzoe,4,a\nleft,9,b\n")
	same(t, "labels", s.send("POST /v1/cluster", body, header).labels().groups(), numbered)
	job := s.send("POST /v1/jobs?wait=60s", body, header).is(200).header.Get("Location")
	same(t, "gone", fmt.Sprint(s.job(job).Result.Changes.Gone), "[9]")
	s.send("POST /v1/jobs?previous="+path.Base(job), body, header).refuses(400, "invalid_request", "both")

	files := []string{path.Base(job), "ann\t70.0\nbob\t70.0\nzoe\t4.0\n"}
	for _, format := range []string{"csv", "json", "ndjson", "parquet"} {
		files = append(files, s.get(job+"/labels?format="+format).is(200).body)
	}
	for _, file := range files {
		body, header := formOf("previous", file, "file", cliques)
		same(t, file, s.send("POST /v1/cluster", body, header).labels().groups(), numbered)
	}

	body, header = formOf("previous", "id,cluster\nzoe,red\nann,blue\n", "file", cliques)
	same(t, "labels from names", s.send("POST /v1/cluster", body, header).labels().groups(), "ann:1 bob:1 cat:1 dan:1 xia:0 yan:0 zoe:0")
	body, header = formOf("previous", "node,community\nann,1\nann,2\n", "file", cliques)
	s.send("POST /v1/cluster", body, header).refuses(400, "invalid_input", "previous", "ann")
	s.send("DELETE "+job, "").is(204)
	s.untilNothingIsHeld()
}

func TestAJobIsScoredAgainstAnother(t *testing.T) {
	s := newSite(t)
	first, second := s.run("k=2", cliques+"zoe,zed\n"), s.run("k=2", cliques)
	s.send("POST "+second+"/score?header=true&job="+path.Base(first), "").refuses(400, "invalid_option", "header")
	s.dial("POST "+second+"/score?job="+path.Base(first), "Transfer-Encoding: chunked").say("4\r\na,1\n\r\n0\r\n\r\n").answer().refuses(400, "invalid_option", "body")
	got := decode[scoreView](s.send("POST "+second+"/score?job="+path.Base(first), "").is(200))
	same(t, "ari, nodes and unknown", fmt.Sprint(got.ARI, got.Nodes, got.Unknown), "1 7 1")
}
