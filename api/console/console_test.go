package console

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"
	"strings"
	"testing"
)

func get(route string, header http.Header) *httptest.ResponseRecorder {
	request := httptest.NewRequest(http.MethodGet, route, nil)
	request.Header = header
	recorder := httptest.NewRecorder()
	Handler().ServeHTTP(recorder, request)
	return recorder
}

func TestEverythingThatAPageLoadsIsServedUnderThePolicy(t *testing.T) {
	reference := regexp.MustCompile(`(?:src=|<link [^>]*href=)"([^"]+)"|\b(?:from|import) ?"(\./[^"]+)"`)
	seen := map[string]bool{}
	for queue := []string{"/", "/docs"}; len(queue) > 0; queue = queue[1:] {
		route := queue[0]
		// The types are named only in comments, for the checker.
		if seen[route] || route == "/console/types.js" {
			continue
		}
		seen[route] = true
		response := get(route, nil)
		if response.Code != http.StatusOK {
			t.Errorf("%s: status %d", route, response.Code)
		}
		if got := response.Header().Get("Content-Security-Policy"); !strings.HasPrefix(got, "default-src 'none';") || strings.Contains(got, "unsafe") {
			t.Errorf("%s: policy %q", route, got)
		}
		if strings.HasPrefix(route, "/docs/") {
			continue
		}
		for _, match := range reference.FindAllStringSubmatch(response.Body.String(), -1) {
			queue = append(queue, path.Join(path.Dir(route), match[1]+match[2]))
		}
	}
	scripts, _ := fs.Glob(web, "web/*.js")
	for _, script := range scripts {
		if !seen["/console/"+path.Base(script)] {
			t.Errorf("no page loads %s", script)
		}
	}
}

func TestUnchangedFileIsNotSentAgain(t *testing.T) {
	tag := get("/console/main.js", nil).Header().Get("ETag")
	for route, want := range map[string]int{"/console/main.js": http.StatusNotModified, "/console/api.js": http.StatusOK} {
		if got := get(route, http.Header{"If-None-Match": {tag}}).Code; got != want {
			t.Errorf("%s: status %d, want %d", route, got, want)
		}
	}
}

func TestOtherPathsAreNotFound(t *testing.T) {
	for _, route := range []string{"/main.js", "/console/", "/console/vendor", "/console/index.html", "/console/../console.go", "/docs/nothing.js"} {
		if got := get(route, nil).Code; got != http.StatusNotFound {
			t.Errorf("%s: status %d, want 404", route, got)
		}
	}
}
