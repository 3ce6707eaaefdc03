package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-chi/chi/v5"

	"github.com/eigencut/eigencut"
	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/options"
	"github.com/eigencut/eigencut/internal/theory"
)

// contract is openapi.yaml, made strict: an answer may hold no member that it leaves out.
var contract = sync.OnceValue(func() *openapi3.T {
	document, err := openapi3.NewLoader().LoadFromData([]byte(eigencut.OpenAPI))
	if err == nil {
		err = document.Validate(context.Background())
	}
	if err != nil {
		panic(err)
	}
	for _, schema := range document.Components.Schemas {
		if schema.Value.Properties != nil {
			schema.Value.AdditionalProperties.Has = new(false)
		}
	}
	return document
})

// checkContract holds an answer to its operation. Where there is none, the answer must be a refusal.
func checkContract(h *Handler, a *answer) error {
	method, target, _ := strings.Cut(a.line, " ")
	path, _, _ := strings.Cut(target, "?")
	route := h.router.Find(chi.NewRouteContext(), method, path)
	if a.header.Get("X-Request-Id") == "" {
		return errors.New("there is no X-Request-Id")
	}
	if method == http.MethodHead || strings.HasSuffix(route, "*") && a.status < 400 {
		return nil
	}
	response := contract().Components.Responses["Refusal"]
	if a.status < 400 {
		if response = contract().Paths.Value(route).GetOperation(method).Responses.Status(a.status); response == nil {
			return fmt.Errorf("status %d is not described", a.status)
		}
	}
	if response.Value.Content == nil && a.body == "" {
		return nil
	}
	mediaType, _, _ := mime.ParseMediaType(a.header.Get("Content-Type"))
	content := response.Value.Content[mediaType]
	if content == nil {
		return fmt.Errorf("the media type %q is not described", mediaType)
	}
	if !strings.HasSuffix(mediaType, "json") || mediaType == "application/x-ndjson" || a.header.Get("Content-Encoding") != "" {
		return nil
	}
	var value any
	if err := json.Unmarshal([]byte(a.body), &value); err != nil {
		return err
	}
	if err := content.Schema.Value.VisitJSON(value, openapi3.VisitAsResponse()); err != nil || a.status < 400 {
		return err
	}
	if code := decode[problem](a).Code; !strings.Contains(content.Schema.Value.Properties["code"].Value.Description, "`"+code+"`") {
		return fmt.Errorf("the code %s is not described", code)
	}
	return nil
}

// routes lists the router's operations as "GET /path", without HEAD and the pages' assets.
func (s *site) routes() (routes []string) {
	_ = chi.Walk(s.handler.router, func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		if method != http.MethodHead && !strings.HasSuffix(route, "*") {
			routes = append(routes, method+" "+route)
		}
		return nil
	})
	slices.Sort(routes)
	return routes
}

func sameSet(t *testing.T, what string, served, described []string) {
	t.Helper()
	for _, name := range served {
		if !slices.Contains(described, name) {
			t.Errorf("%s: openapi.yaml lacks %s", what, name)
		}
	}
	for _, name := range described {
		if !slices.Contains(served, name) {
			t.Errorf("%s: only openapi.yaml has %s", what, name)
		}
	}
}

func TestContractHasTheRoutes(t *testing.T) {
	var described []string
	for path, item := range contract().Paths.Map() {
		for method := range item.Operations() {
			described = append(described, method+" "+path)
		}
	}
	sameSet(t, "routes", newSite(t).routes(), described)
}

func TestContractHasTheOptions(t *testing.T) {
	for _, op := range operations {
		for _, method := range op.methods {
			if method == http.MethodHead {
				continue
			}
			item := contract().Paths.Value(op.route)
			var described []string
			for _, parameter := range slices.Concat(item.Parameters, item.GetOperation(method).Parameters) {
				if parameter.Value.In == openapi3.ParameterInQuery {
					described = append(described, parameter.Value.Name)
				}
			}
			sameSet(t, method+" "+op.route, options.Names(op.use), described)
		}
	}
}

// This also covers the members that no test happens to bring about.
func TestContractHasTheMembers(t *testing.T) {
	for name, kind := range map[string]reflect.Type{
		"JobPage": reflect.TypeFor[jobPage](), "GraphPage": reflect.TypeFor[graphPage](),
		"Explanation": reflect.TypeFor[explanationView](), "Surrounding": reflect.TypeFor[surroundingView](),
		"Estimate": reflect.TypeFor[estimateView](),
		"Score":    reflect.TypeFor[scoreView](), "Analysis": reflect.TypeFor[theory.Analysis](), "Problem": reflect.TypeFor[problem](), "Health": reflect.TypeFor[healthView](),
	} {
		compareSchema(t, name, kind, contract().Components.Schemas[name].Value)
	}
}

func compareSchema(t *testing.T, where string, kind reflect.Type, schema *openapi3.Schema) {
	t.Helper()
	want := openapi3.TypeObject
	switch zero := reflect.Zero(kind); {
	case kind == reflect.TypeFor[map[string]json.RawMessage]():
		sameSet(t, where, append(options.Names(options.Estimate), "previous"), slices.Collect(maps.Keys(schema.Properties)))
		return
	case kind.Kind() == reflect.Pointer:
		compareSchema(t, where, kind.Elem(), schema)
		return
	case kind.Kind() == reflect.String || kind == reflect.TypeFor[time.Time]():
		want = openapi3.TypeString
	case kind.Kind() == reflect.Bool:
		want = openapi3.TypeBoolean
	case zero.CanInt() || zero.CanUint():
		want = openapi3.TypeInteger
	case zero.CanFloat():
		want = openapi3.TypeNumber
	case kind.Kind() == reflect.Slice || kind.Kind() == reflect.Array:
		want = openapi3.TypeArray
	}
	switch {
	case !schema.Type.Is(want):
		t.Errorf("%s is described as %v, want %s", where, schema.Type, want)
	case want == openapi3.TypeArray:
		compareSchema(t, where+"[]", kind.Elem(), schema.Items.Value)
	case kind.Kind() == reflect.Map:
		compareSchema(t, where+".*", kind.Elem(), schema.AdditionalProperties.Schema.Value)
	case want == openapi3.TypeObject:
		var members []string
		for _, field := range reflect.VisibleFields(kind) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if field.Anonymous && name == "" || name == "-" || !field.IsExported() {
				continue
			}
			if members = append(members, name); schema.Properties[name] != nil {
				compareSchema(t, where+"."+name, field.Type, schema.Properties[name].Value)
			}
		}
		sameSet(t, where, members, slices.Collect(maps.Keys(schema.Properties)))
	}
}

func TestContractHasTheCodes(t *testing.T) {
	described := contract().Components.Schemas["Problem"].Value.Properties["code"].Value.Description
	for _, kind := range kinds {
		if !strings.Contains(described, "`"+kind.code+"`") {
			t.Errorf("openapi.yaml lacks the code %s", kind.code)
		}
	}
}

// A figure that the engine or the readers report must have its place in the wire types.
func TestViewsLeaveNothingOut(t *testing.T) {
	for inner, view := range map[reflect.Type]reflect.Type{
		reflect.TypeFor[engine.Summary](): reflect.TypeFor[resultView](),
		reflect.TypeFor[engine.Choice]():  reflect.TypeFor[choiceView](),
		reflect.TypeFor[engine.Changes](): reflect.TypeFor[changesView](),
		reflect.TypeFor[dataset.Info]():   reflect.TypeFor[graphView](),
		reflect.TypeFor[dataset.ReadAs](): reflect.TypeFor[readAsView](),
	} {
		for field := range inner.Fields() {
			if _, shown := view.FieldByName(field.Name); !shown && field.Tag.Get("json") != "-" {
				t.Errorf("%s lacks %s.%s", view, inner, field.Name)
			}
		}
	}
}
