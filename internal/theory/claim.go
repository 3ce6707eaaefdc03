package theory

import (
	"math"
	"slices"
)

// A Status says whether a model meets a condition.
type Status string

// The statuses.
const (
	Holds   Status = "holds"
	Fails   Status = "fails"
	Unknown Status = "unknown" // it rests on a constant that the text does not give
)

// A Claim is one lemma or theorem, applied to a model. Its figures are given even where it does not apply.
type Claim struct {
	Statement string `json:"statement"`
	// Status fails if any assumption or condition does, and holds if all do.
	Status      Status      `json:"status"`
	Assumptions []Condition `json:"assumptions"`
	Conditions  []Condition `json:"conditions"`
	// Bounds names the figures that the claim concludes with. Those that are not finite are left out.
	Bounds map[string]float64 `json:"bounds,omitempty"`
}

// A Condition compares two sides, for the community or the pair that comes off worst.
// A side is nil where it has no finite value.
type Condition struct {
	Statement string   `json:"statement"`
	Left      *float64 `json:"left"`
	Relation  string   `json:"relation"` // ">=", ">" or "="
	Right     *float64 `json:"right"`
	// UnknownFactor says that Right is still to be multiplied by a constant that the text does not give.
	UnknownFactor bool   `json:"unknown_factor,omitempty"`
	Status        Status `json:"status"`
}

func claim(statement string, assumptions, conditions []Condition, bounds map[string]float64) Claim {
	for name, bound := range bounds {
		if finite(bound) == nil {
			delete(bounds, name)
		}
	}
	status := Holds
	for _, each := range slices.Concat(assumptions, conditions) {
		if status != Fails && each.Status != Holds {
			status = each.Status
		}
	}
	return Claim{statement, status, append([]Condition{}, assumptions...), append([]Condition{}, conditions...), bounds}
}

func finite(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}

func compare(statement string, left float64, relation string, right float64, holds bool) Condition {
	c := Condition{Statement: statement, Left: finite(left), Relation: relation, Right: finite(right), Status: Fails}
	if holds {
		c.Status = Holds
	}
	return c
}

func atLeast(statement string, left, right float64) Condition {
	return compare(statement, left, ">=", right, left >= right)
}

func above(statement string, left, right float64) Condition {
	return compare(statement, left, ">", right, left > right)
}

func equal(statement string, left, right float64) Condition {
	return compare(statement, left, "=", right, left == right)
}

// atLeastTimesConstant is left ≥ c·right for some positive c, which only a left of 0 or less can settle.
func atLeastTimesConstant(statement string, left, right float64) Condition {
	c := compare(statement, left, ">=", right, false)
	if c.UnknownFactor = true; left > 0 {
		c.Status = Unknown
	}
	return c
}

// margin ranks conditions: the one with the least comes off worst.
func margin(left, right float64) float64 {
	if left == right {
		return 1
	}
	if ratio := left / right; !math.IsNaN(ratio) {
		return ratio
	}
	return 0
}

// asAssumption makes all of a claim's conditions one assumption of another.
func (c Claim) asAssumption(name string) Condition {
	met := 0.0
	for _, each := range c.Conditions {
		if each.Status == Holds {
			met++
		}
	}
	return equal("conditions of "+name+" that hold = all of them", met, float64(len(c.Conditions)))
}
