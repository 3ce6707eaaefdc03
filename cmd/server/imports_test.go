package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/eigencut/eigencut"

// layers run from the bottom up. A package may import from its own layer and those below.
var layers = []string{
	"internal/engine", "internal/planted", "internal/theory", "internal/knn", "internal/dataset", "internal/table", "internal/jsonrequest",
	"internal/graphio", "internal/result", "internal/options", "internal/pipeline", "internal/job", "internal/store", "internal/admission", "internal/blobs", "internal/catalog",
	"internal/worker", "internal/service", "internal/metrics", "api", "cmd",
}

// lowestUser names the lowest package that may know of each concern.
var lowestUser = map[string]string{
	"go.uber.org/zap": "internal/store", "net/http": "internal/store", "github.com/prometheus": "internal/metrics", "github.com/go-chi": "api",
}

func within(path, root string) bool { return path == root || strings.HasPrefix(path, root+"/") }

func layerOf(path string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return within(path, module+"/"+layer) })
}

func TestImportsRunOneWay(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"/cmd/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		user, layer := paths[0], layerOf(paths[0])
		if !strings.HasPrefix(user, module+"/") {
			continue
		}
		if layer < 0 {
			t.Errorf("%s belongs to no layer", user)
		}
		for _, used := range paths[1:] {
			allowed := layerOf(used) <= layer && (!within(used, "github.com/nats-io") || within(user, module+"/internal/store/natsstore"))
			for concern, lowest := range lowestUser {
				allowed = allowed && (!within(used, concern) || layer >= slices.Index(layers, lowest))
			}
			if !allowed {
				t.Errorf("%s must not import %s", user, used)
			}
		}
	}
}
