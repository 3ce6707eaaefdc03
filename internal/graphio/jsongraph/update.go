package jsongraph

import "github.com/eigencut/eigencut/internal/graphio/input"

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
