package main

import (
	"fmt"
	"net/http"
	"strings"
)

const (
	boundary  = "eigencut-form"
	formStart = "--" + boundary + "\r\n"
)

// localFeatures ask about a small part of the stored graph.
func localFeatures() []feature {
	ofNodes := func(name string, path func(*session) string) feature {
		return feature{name: "query/" + name, measure: func(s *session) figure {
			start := path(s)
			return s.timeMany(1, http.MethodGet, func(i int) string { return fmt.Sprint(start, s.edges[i*7919%len(s.edges)][0]) }, nil)
		}}
	}
	return []feature{
		ofNodes("around", func(s *session) string { return "/v1/graphs/" + s.storedGraph() + "/around?node=" }),
		ofNodes("explain", func(s *session) string { return "/v1/jobs/" + s.finishedJob() + "/explain?node=" }),
		ofNodes("search", func(s *session) string { return "/v1/jobs/" + s.finishedJob() + "/labels?limit=10&search=" }),
		{name: "query/community-edges", measure: func(s *session) figure {
			return s.timeDownload("/v1/graphs/" + s.storedGraph() + "/edges?format=csv&community=0&job=" + s.finishedJob())
		}},
	}
}

// seriesFeatures follow the stored graph through a change of one edge in a hundred.
func seriesFeatures() []feature {
	ofNextRun := func(name, path string) feature {
		return feature{name: "series/" + name, measure: func(s *session) figure {
			changed, _ := s.store(s.update())
			defer s.remove("/v1/graphs/" + changed.ID)
			job, _ := s.finish(changed.ID, givenK+"&previous="+s.finishedJob())
			defer s.remove("/v1/jobs/" + job.ID)
			return s.timeDownload("/v1/jobs/" + job.ID + path)
		}}
	}
	return []feature{
		{name: "series/update", measure: func(s *session) figure { return s.timeStore("", s.update(), 0) }},
		ofNextRun("changes", "/changes"),
		ofNextRun("moved", "/labels?moved=true"),
		{name: "series/previous-file", measure: func(s *session) figure {
			const form = formStart + "Content-Disposition: form-data; name=previous\r\n\r\n%s\r\n" +
				formStart + "Content-Disposition: form-data; name=file\r\n\r\n{\"graph\":%q}\r\n--" + boundary + "--\r\n"
			body := fmt.Appendf(nil, form, s.truthRows(), s.storedGraph())
			s.contentType = "multipart/form-data; boundary=" + boundary
			defer func() { s.contentType = "" }()
			return s.timePost("/v1/cluster?labels=false&"+givenK, body)
		}},
	}
}

// update moves one end of every hundredth edge of the stored graph.
func (s *session) update() []byte {
	var removed, added []string
	for i := 0; i < len(s.edges); i += 100 {
		edge, other := s.edges[i], s.edges[i*7919%len(s.edges)]
		removed = append(removed, fmt.Sprintf("[%d,%d]", edge[0], edge[1]))
		added = append(added, fmt.Sprintf("[%d,%d]", edge[0], other[1]))
	}
	return fmt.Appendf(nil, `{"base":%q,"remove":[%s],"add":[%s]}`, s.storedGraph(), strings.Join(removed, ","), strings.Join(added, ","))
}
