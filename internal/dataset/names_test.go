package dataset

import "testing"

func TestNamesFindEachNodeByItsID(t *testing.T) {
	var texts Strings
	for _, id := range []string{"007", "a-rather-long-id", "2147483647"} {
		texts.Add([]byte(id))
	}
	for _, c := range []struct {
		lists NameLists
		ids   []string
	}{
		{NameLists{Numbered: 3, First: 5}, []string{"5", "6", "7"}},
		{NameLists{Numbered: 2, Numbers: []int32{5, 900}, Texts: texts}, []string{"5", "900", "007", "a-rather-long-id", "2147483647"}},
	} {
		names := &Names{NameLists: c.lists}
		for want, id := range c.ids {
			if got, found := names.Lookup(id); !found || int(got) != want || names.ID(got) != id {
				t.Errorf("Lookup(%q) = %d, %t; want %d", id, got, found, want)
			}
		}
		if _, found := names.Lookup("8"); found || names.Len() != len(c.ids) {
			t.Errorf("there are nodes beside %q", c.ids)
		}
	}
}
