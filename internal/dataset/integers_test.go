package dataset

import "testing"

func TestIntegers(t *testing.T) {
	for id, want := range map[string][2]bool{
		"9223372036854775807": {true, true}, "-1": {true, false}, "9223372036854775808": {false, true},
		"18446744073709551616": {}, "007": {}, "+7": {}, "-0": {}, "7.0": {}, "a": {},
	} {
		names := NumberedNames(3)
		names.Texts.Add([]byte(id))
		if signed, unsigned := names.Integers(); [2]bool{signed, unsigned} != want {
			t.Errorf("with %s: signed %t, unsigned %t", id, signed, unsigned)
		}
	}
}
