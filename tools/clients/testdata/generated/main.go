// This program is compiled together with a freshly generated client.
package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	ctx := context.Background()
	client := must(NewClientWithResponses(os.Getenv("EIGENCUT_URL")))

	file := strings.NewReader("a,b\nb,c\nc,a\nc,d\nd,e\ne,f\nf,d\n")
	clustered := must(client.ClusterWithBodyWithResponse(ctx, &ClusterParams{K: new(2)}, "application/octet-stream", file)).JSON200
	fmt.Printf("cluster: %d labels, sizes %v\n", len(*clustered.Labels), clustered.Job.Result.Sizes)

	model := &Model{Nodes: new(300), Communities: new(3), P: new(0.3), Q: new(0.005)}
	graph := must(client.StoreGraphWithResponse(ctx, &StoreGraphParams{Ttl: new("1h")}, GraphRequest{Model: model})).JSON201
	fmt.Printf("graph: %d nodes\n", graph.Nodes)

	job := must(client.SubmitJobWithResponse(ctx, &SubmitJobParams{Name: new("series"), Wait: new("60s")}, GraphRequest{Graph: graph.Id, K: new(3)})).JSON200
	fmt.Printf("job: %s, k %d, %d misclassified\n", job.Status, job.Result.K, job.Result.Recovery.Misclassified)

	found := must(client.GetLabelsWithResponse(ctx, "@series", &GetLabelsParams{Node: &[]string{"7", "nobody"}})).JSON200
	fmt.Printf("look-up: [%s], missing %v\n", (*found.Labels)[0].Node, *found.Missing)

	communities := must(client.GetCommunitiesWithResponse(ctx, job.Id, nil)).JSON200.Communities
	fmt.Printf("communities: %d\n", len(communities))

	newcomer := NewNode{Node: "new", Neighbors: communities[2].Central}
	placed := must(client.AssignNodesWithResponse(ctx, job.Id, nil, NewNodes{Nodes: &[]NewNode{newcomer}})).JSON200
	fmt.Printf("assign: joins its neighbours %t\n", (*placed.Labels)[0].Community == communities[2].Community)

	truth := must(client.GetTruthWithResponse(ctx, *graph.Id, &GetTruthParams{Format: new(GraphFormatCsv)})).Body
	score := must(client.ScoreJobWithBodyWithResponse(ctx, job.Id, nil, "text/csv", bytes.NewReader(truth))).JSON200
	fmt.Printf("score: ari %.2f\n", score.Ari)

	must(client.DeleteJobWithResponse(ctx, job.Id))
	problem := must(client.GetJobWithResponse(ctx, job.Id, nil)).ApplicationproblemJSONDefault
	fmt.Printf("refusal: %d %s\n", problem.Status, problem.Code)
}
