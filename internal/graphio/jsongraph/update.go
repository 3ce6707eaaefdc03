package jsongraph

import (
	"cmp"

	"github.com/eigencut/eigencut/internal/graphio/input"
)

// An Update holds the members of a request that changes a stored graph. The lists are JSON arrays, or nil.
type Update struct {
	Base        string
	Add, Remove []byte
}

const updateForm = `{"base": "<id>", "add": [[u, v], …], "remove": [[u, v], …]}`

// isUpdateMember also looks at the value's kind, since an edge of NDJSON may have fields of these names.
func isUpdateMember(name string, k kind) bool {
	return (name == "add" || name == "remove") && k == isArray
}

func (r *requestReader) updateMember(name string, k kind, text []byte) (err error) {
	if r.subject != "" && r.body.Update == nil {
		return input.Errorf(r.line, input.CodeInvalid, "the request has both %s and %s: to change a stored graph, send %s", r.subject, name, updateForm)
	}
	if r.body.Update == nil {
		r.body.Update, r.subject = new(Update), name
	}
	switch update := r.body.Update; {
	case name == "base" && k == isString && len(text) <= maxMemberBytes && update.Base == "":
		update.Base = string(text)
	case name == "add" && k == isArray && update.Add == nil:
		update.Add, err = r.copyValue(k)
	case name == "remove" && k == isArray && update.Remove == nil:
		update.Remove, err = r.copyValue(k)
	default:
		err = input.Errorf(r.line, input.CodeInvalid, "%s has the wrong form, or comes twice: send %s", name, updateForm)
	}
	r.copied = nil // the next copy must not overwrite this one
	return err
}

// A RowUser takes an edge's ids, and its weight or nil.
type RowUser func(ends [2]string, weight *float64) error

// EachRow reads one of an update's lists, which may be nil. The name is for refusals.
func EachRow(name string, list []byte, reading *input.Reading, use RowUser) error {
	r := record{scanner: newScanner(input.NewWindow(input.FromText(list, reading)))}
	_, _, _ = r.next() // the list's opening, if there is a list
	for number := 1; ; number++ {
		k, text, err := r.next()
		if err != nil || k == isClose || k == atEnd {
			return err
		}
		err = r.read(k, text)
		source, target, weight := r.id(r.find("source")), r.id(r.find("target")), r.find("weight")
		if reading.Line = 0; err != nil || k != isArray || source == nil || target == nil || weight >= 0 && r.fields[weight].kind != isNumber {
			return cmp.Or(reading.Canceled(), input.Errorf(0, input.CodeInvalid, "edge %d of %s is broken: write each as [u, v] or [u, v, weight], with strings or numbers as ids", number, name))
		}
		var value *float64
		if weight >= 0 {
			value = new(float64)
			*value, _ = input.ParseFloat(r.id(weight)) // out of range gives infinity, which the builder refuses
		}
		if err := use([2]string{string(source), string(target)}, value); err != nil {
			return err
		}
	}
}
