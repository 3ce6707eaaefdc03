// Package planted draws graphs from the extended planted partition model, in which nodes u and v
// are joined with probability d_u·p·d_v inside a community and d_u·q·d_v between two.
package planted

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// MaxNodes is the most nodes that a graph can number.
const MaxNodes = math.MaxInt32 - 1

// A Model is a user's description of a random graph. Plan checks it.
type Model struct {
	Nodes       int         `json:"nodes,omitempty"` // may be left to Sizes
	Communities int         `json:"communities,omitempty"`
	Sizes       []int       `json:"sizes,omitempty"`
	P           *float64    `json:"p,omitempty"`
	Q           *float64    `json:"q,omitempty"`
	MeanDegree  *float64    `json:"mean_degree,omitempty"`
	Mixing      *float64    `json:"mixing,omitempty"` // the expected share of edges between communities
	D           *Propensity `json:"d,omitempty"`      // nil gives every node 1
	Seed        *uint64     `json:"seed,omitempty"`
}

// A Propensity gives each node its d: by List, or else by a power law with this exponent and mean 1.
type Propensity struct {
	List     []float64
	PowerLaw float64
}

// A ModelError reports a model that is malformed, or that describes no graph.
type ModelError struct{ Detail string }

func (e *ModelError) Error() string { return e.Detail }

func refuse(format string, figures ...any) error {
	return &ModelError{"model: " + fmt.Sprintf(format, figures...)}
}

// UnmarshalJSON refuses unknown fields and wrong types with a *ModelError.
func (m *Model) UnmarshalJSON(data []byte) error {
	var given map[string]json.RawMessage
	if json.Unmarshal(data, &given) != nil {
		return refuse(`it must be an object, such as {"nodes": 1000, "communities": 2, "p": 0.05, "q": 0.01}`)
	}
	*m = Model{}
	counting := fmt.Sprintf("a whole number from 1 to %d", MaxNodes)
	var sizes []count
	fields := map[string]struct {
		into any
		want string
	}{
		"nodes":       {(*count)(&m.Nodes), counting},
		"communities": {(*count)(&m.Communities), counting},
		"sizes":       {&sizes, "a list, each entry " + counting},
		"p":           {&m.P, "a number"},
		"q":           {&m.Q, "a number"},
		"mean_degree": {&m.MeanDegree, "a number"},
		"mixing":      {&m.Mixing, "a number"},
		"d":           {&m.D, `a list of one number a node, or {"power_law": 2.5}`},
		"seed":        {&m.Seed, "a whole number from 0 to 2^64 - 1"},
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		field, known := fields[name]
		if !known {
			return refuse("the field %.40q is unknown: use %s", name, strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
		}
		if value := given[name]; string(value) != "null" && json.Unmarshal(value, field.into) != nil {
			return refuse("%s must be %s", name, field.want)
		}
	}
	if sizes != nil {
		m.Sizes = make([]int, len(sizes))
		for i, size := range sizes {
			m.Sizes[i] = int(size)
		}
	}
	return nil
}

var errShape = errors.New("wrong shape")

// A count also takes 1e6 and 1000.0, as clients that compute it often write.
type count int

func (c *count) UnmarshalJSON(data []byte) error {
	var value float64
	if json.Unmarshal(data, &value) != nil || value < 1 || value > MaxNodes || value != math.Trunc(value) {
		return errShape
	}
	*c = count(value)
	return nil
}

// UnmarshalJSON takes a list of numbers, or {"power_law": exponent}.
func (d *Propensity) UnmarshalJSON(data []byte) error {
	*d = Propensity{}
	if bytes.Contains(data, []byte("null")) { // it would be read as 0
		return errShape
	}
	if data[0] == '[' {
		return json.Unmarshal(data, &d.List)
	}
	var law map[string]float64
	if err := json.Unmarshal(data, &law); err != nil {
		return err
	}
	exponent, given := law["power_law"]
	if !given || len(law) != 1 {
		return errShape
	}
	d.PowerLaw = exponent
	return nil
}

// MarshalJSON writes what UnmarshalJSON reads.
func (d Propensity) MarshalJSON() ([]byte, error) {
	if d.List != nil {
		return json.Marshal(d.List)
	}
	return json.Marshal(map[string]float64{"power_law": d.PowerLaw})
}
