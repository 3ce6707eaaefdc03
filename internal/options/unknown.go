package options

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// foreignNames gives ours for what other tools call these options and methods.
var foreignNames = map[string]string{
	"leiden": "method=modularity", "louvain": "method=modularity", "algorithm": "method",
	"gamma": "resolution", "resolution_parameter": "resolution", "max_cluster_size": "max_size",
	"n_clusters": "k", "num_clusters": "k", "clusters": "k", "communities": "k", "random_state": "seed",
	"sep": "delimiter", "separator": "delimiter", "encoding": "charset", "timeout": "wait", "output": "format",
}

// routes says where a user finds each use.
var routes = []struct {
	use   Use
	route string
}{
	{Cluster, "/v1/cluster"},
	{Submit, "POST /v1/jobs"},
	{StoreGraph, "POST /v1/graphs"},
	{GetJob, "/v1/jobs/{id}"},
	{ListJobs, "GET /v1/jobs"},
	{ListGraphs, "GET /v1/graphs"},
	{Nodes, "GET /v1/jobs/{id}/labels and /embedding"},
	{Communities, "/v1/jobs/{id}/communities"},
	{Changes, "/v1/jobs/{id}/changes"},
	{Explain, "/v1/jobs/{id}/explain"},
	{Around, "/v1/graphs/{id}/around"},
	{Edges, "/v1/graphs/{id}/edges"},
	{Score, "/v1/jobs/{id}/score"},
}

func unknown(name string, use Use) error {
	place := "route"
	if use == Command {
		place = "command"
	}
	return &Error{CodeUnknown, fmt.Sprintf("%.80q is not an option of this %s: %s", name, place, advice(name, use))}
}

func advice(name string, use Use) string {
	var places []string
	for _, r := range routes {
		if find(name, r.use) != nil {
			places = append(places, r.route)
		}
	}
	if places != nil {
		return "it goes with " + strings.Join(places, ", ")
	}
	known := Names(use)
	if len(known) == 0 {
		return "it takes no options"
	}
	name = strings.ToLower(name[:min(len(name), 40)])
	if ours := foreignNames[name]; ours != "" {
		return fmt.Sprintf("our name for it is %q", ours)
	}
	nearest := slices.MinFunc(known, func(a, b string) int {
		return levenshtein.ComputeDistance(name, a) - levenshtein.ComputeDistance(name, b)
	})
	return fmt.Sprintf("the nearest is %q", nearest)
}
