package jsonrequest

import (
	"errors"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

// walk spells what a request held, or else its error.
func walk(body string) (string, error) {
	decoder := jsontext.NewDecoder(strings.NewReader(body), jsontext.AllowDuplicateNames(true))
	var seen []string
	subject := func() error {
		value, err := decoder.ReadValue()
		seen = append(seen, string(value))
		return err
	}
	err := Walk(decoder, map[string]func() error{"edges": subject, "model": subject}, func(name, value string) error {
		if name == "bad" {
			return errors.New("a bad option")
		}
		seen = append(seen, name+"="+value)
		return nil
	})
	return strings.Join(seen, " "), err
}

func TestOptionsAreSpeltAsInAQuery(t *testing.T) {
	got, err := walk(`{"k": 2.0, "model": null, "edges": [1], "name": "\u0061", "refine": false, "tau": null}`)
	if want := "k=2.0 [1] name=a refine=false"; got != want || err != nil {
		t.Errorf("got %q and error %v, want %q", got, err, want)
	}
}

func TestRefusals(t *testing.T) {
	for body, want := range map[string]string{
		``:                           "ends",
		`[]`:                         "not an object",
		`{"bad": 1}`:                 "no edges or model",
		`{"bad": 1, "edges": []}`:    "a bad option",
		`{"edges": [], "bad": 1}`:    "a bad option",
		`{"edges": [], "k": [2]}`:    "string, number or boolean",
		`{"edges": [], "edges": []}`: "twice",
		`{"edges": [], "model": {}}`: "both",
		`{"edges": []} 1`:            "after",
		`{"edges": []`:               "EOF",
		"{" + strings.Repeat(`"k": 1,`, MaxOptions+1): "limit",
	} {
		if _, err := walk(body); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s gives %v, want %q", body, err, want)
		}
	}
}

func FuzzWalk(f *testing.F) {
	for _, body := range []string{`{"edges": ["a", 7], "k": 1}`, `{"edges": [], }`, `{"edges" [`, `{7: 1}`, `{]`} {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		if _, err := walk(body); err == nil && !jsontext.Value(body).IsValid(jsontext.AllowDuplicateNames(true)) {
			t.Errorf("%q was accepted", body)
		}
	})
}
