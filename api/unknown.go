package api

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/eigencut/eigencut/internal/graphio"
)

// elsewhere says where an option belongs that users are apt to try on another route.
var elsewhere = map[string]string{
	"format": "it goes with /v1/cluster, and with downloads such as /v1/jobs/{id}/labels",
	"k":      "it goes with /v1/cluster and /v1/jobs",
	"labels": "it goes with /v1/cluster",
	"node":   "it goes with GET /v1/jobs/{id}/labels and /embedding",
	"name":   "it goes with POST /v1/jobs, and /v1/jobs/@name is its latest success",
	"ttl":    "it goes with what is sent to /v1/jobs and /v1/graphs",
	"wait":   "it goes with /v1/jobs and /v1/jobs/{id}",
}

func (o *options) unknown(name string) error {
	advice := "it takes no options"
	if len(o.allowed) > 0 {
		advice = "it takes " + strings.Join(o.allowed, ", ")
	}
	detail := fmt.Sprintf("%.80q is not an option of this route: %s", name, cmp.Or(elsewhere[name], advice))
	if setters[name] == nil && elsewhere[name] == "" && !slices.Contains(graphio.OptionNames, name) && len(o.allowed) > 0 {
		detail = fmt.Sprintf("%.80q is not an option of this route, and the nearest is %q", name, nearest(name, o.allowed))
	}
	return refuse(http.StatusBadRequest, "unknown_option", detail)
}

// synonyms are what other tools call these options.
var synonyms = map[string]string{
	"gamma": "resolution", "max_cluster_size": "resolution", "n_clusters": "k", "clusters": "k", "communities": "k", "num_clusters": "k", "random_state": "seed",
	"sep": "delimiter", "separator": "delimiter", "encoding": "charset", "algorithm": "method", "timeout": "wait", "output": "format",
}

func nearest(name string, known []string) string {
	name = strings.ToLower(name[:min(len(name), 40)])
	if slices.Contains(known, synonyms[name]) {
		return synonyms[name]
	}
	return slices.MinFunc(known, func(a, b string) int { return editDistance(name, a) - editDistance(name, b) })
}

// editDistance counts insertions and deletions, so that a shared letter always brings two names nearer.
func editDistance(a, b string) int {
	common := make([]int, len(b)+1)
	for i := range len(a) {
		diagonal := 0
		for j := range len(b) {
			above := common[j+1]
			if common[j+1] = max(above, common[j]); a[i] == b[j] {
				common[j+1] = diagonal + 1
			}
			diagonal = above
		}
	}
	return len(a) + len(b) - 2*common[len(b)]
}
