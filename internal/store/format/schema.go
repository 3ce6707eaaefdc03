package format

import (
	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/overlap"
	"github.com/eigencut/eigencut/internal/engine/score"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/knn"
	"github.com/eigencut/eigencut/internal/options"
	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/result"
	"github.com/eigencut/eigencut/internal/store"
	"github.com/eigencut/eigencut/internal/store/codec"
)

// This file gives every stored field its name on disk. To store a new field, add one line:
//
//	"name": &x.Field                            a number, string, bool or time, or a short slice or map of them
//	"name": codec.Array(&x.Field)               a slice of numbers or bools that grows with the graph
//	"name": otherFields(&x.Field)               a struct
//	"name": codec.Optional(&x.Field, fields)    a pointer to a struct
//	"name": codec.List(&x.Field, fields)        a short slice of structs
//	"name": codec.Table(&x.Field, fields)       a long slice of structs, with fields of the first kind, or Optional
//
// Data that was stored without the field reads as its zero value. A name that has been released keeps its
// spelling, type and meaning.

// Blobs.

func blobFields(b *store.Blob) codec.Fields {
	return codec.Fields{
		"dataset": codec.Optional(&b.Dataset, datasetFields),
		"model":   codec.Optional(&b.Model, modelFields),
		"result":  codec.Optional(&b.Result, resultFields),
		"names":   codec.Optional(&b.Names, namesFields),
		"extras":  extrasFields(&b.Extras),
	}
}

func extrasFields(e *result.Extras) codec.Fields {
	return codec.Fields{
		"scales":      codec.Array(&e.Scales),
		"right":       codec.Array(&e.Right),
		"history":     codec.Optional(&e.History, historyFields),
		"memberships": codec.Optional(&e.Memberships, membershipsFields),
	}
}

func membershipsFields(m *overlap.Memberships) codec.Fields {
	return codec.Fields{
		"nodes":       codec.Array(&m.Nodes),
		"communities": codec.Array(&m.Communities),
		"shares":      codec.Array(&m.Shares),
	}
}

func historyFields(h *result.History) codec.Fields {
	return codec.Fields{
		"answer":    earlierFields(&h.Answer),
		"levels":    codec.List(&h.Levels, earlierFields),
		"fallbacks": codec.List(&h.Fallbacks, fallbackFields),
	}
}

func earlierFields(e *result.Earlier) codec.Fields {
	return codec.Fields{
		"labels":  codec.Array(&e.Labels),
		"numbers": codec.Array(&e.Numbers),
		"sizes":   codec.Array(&e.Sizes),
	}
}

func fallbackFields(f *result.Fallback) codec.Fields {
	return codec.Fields{
		"result": codec.Optional(&f.Result, resultFields),
		"names":  codec.Optional(&f.Names, namesFields),
		"age":    &f.Age,
	}
}

func datasetFields(d *dataset.Dataset) codec.Fields {
	return codec.Fields{
		"graph":   codec.Optional(&d.Graph, graphFields),
		"names":   codec.Optional(&d.Names, namesFields),
		"info":    infoFields(&d.Info),
		"truth":   codec.Array(&d.Truth),
		"right":   codec.Array(&d.Right),
		"sent":    codec.Array(&d.Sent),
		"vectors": codec.Optional(&d.Vectors, vectorsFields),
	}
}

func vectorsFields(m *knn.Model) codec.Fields {
	return codec.Fields{
		"values":     codec.Array(&m.Points.Values),
		"dimensions": &m.Points.Dimensions,
		"metric":     &m.Metric,
		"neighbors":  &m.Neighbors,
		"factor":     &m.Factor,
		"scales":     codec.Array(&m.Scales),
	}
}

func graphFields(g *graph.Graph) codec.Fields {
	return codec.Fields{
		"start":           codec.Array(&g.Start),
		"adj":             codec.Array(&g.Adj),
		"weights":         codec.Array(&g.Weights),
		"node":            codec.Array(&g.Node),
		"component_start": codec.Array(&g.ComponentStart),
	}
}

func namesFields(n *dataset.Names) codec.Fields {
	return codec.Fields{
		"numbered": &n.Numbered,
		"first":    &n.First,
		"numbers":  codec.Array(&n.Numbers),
		"texts":    stringsFields(&n.Texts),
		"labels":   stringsFields(&n.Labels),
	}
}

func stringsFields(s *dataset.Strings) codec.Fields {
	return codec.Fields{
		"bytes": codec.Array(&s.Bytes),
		"ends":  codec.Array(&s.Ends),
	}
}

func modelFields(m *planted.Model) codec.Fields {
	return codec.Fields{
		"nodes":       &m.Nodes,
		"communities": &m.Communities,
		"sizes":       &m.Sizes,
		"p":           &m.P,
		"q":           &m.Q,
		"mean_degree": &m.MeanDegree,
		"mixing":      &m.Mixing,
		"d":           codec.Optional(&m.D, propensityFields),
		"seed":        &m.Seed,
	}
}

func propensityFields(p *planted.Propensity) codec.Fields {
	return codec.Fields{
		"list":      codec.Array(&p.List),
		"power_law": &p.PowerLaw,
	}
}

func resultFields(r *engine.Result) codec.Fields {
	return codec.Fields{
		"labels":      codec.Array(&r.Labels),
		"confidence":  codec.Array(&r.Confidence),
		"summary":     summaryFields(&r.Summary),
		"communities": codec.Table(&r.Communities, communityFields),
		"model":       fittedModelFields(&r.Model),
		"embedding":   codec.Optional(&r.Embedding, embeddingFields),
		"next_number": &r.NextNumber,
		"fingerprint": &r.Fingerprint,
		"levels":      codec.List(&r.Levels, levelFields),
	}
}

func levelFields(l *engine.Level) codec.Fields {
	return codec.Fields{
		"labels":      codec.Array(&l.Labels),
		"communities": codec.Table(&l.Communities, communityFields),
	}
}

func communityFields(c *engine.Community) codec.Fields {
	return codec.Fields{
		"number":          &c.Number,
		"size":            &c.Size,
		"volume":          &c.Volume,
		"inner_weight":    &c.InnerWeight,
		"cut_weight":      &c.CutWeight,
		"conductance":     &c.Conductance,
		"mean_confidence": &c.MeanConfidence,
		"central":         &c.Central,
		"left":            codec.Optional(&c.Left, sideFields),
		"right":           codec.Optional(&c.Right, sideFields),
	}
}

func sideFields(s *engine.Side) codec.Fields {
	return codec.Fields{
		"size":    &s.Size,
		"central": &s.Central,
	}
}

func fittedModelFields(m *engine.Model) codec.Fields {
	return codec.Fields{
		"per_edge":           codec.Array(&m.PerEdge),
		"per_degree":         codec.Array(&m.PerDegree),
		"typical_per_degree": &m.TypicalPerDegree,
		"scale": codec.Fields{
			"heaviest":  &m.Scale.Knee,
			"weighting": &m.Scale.Weighting,
			"power":     &m.Scale.Power,
			"top":       &m.Scale.Top,
			"mean":      &m.Scale.Mean,
		},
	}
}

func embeddingFields(e *engine.Embedding) codec.Fields {
	return codec.Fields{
		"dimensions":  &e.Dimensions,
		"coordinates": codec.Array(&e.Coordinates),
	}
}

// Parts of both blobs and records.

func infoFields(i *dataset.Info) codec.Fields {
	return codec.Fields{
		"nodes":              &i.Nodes,
		"edges":              &i.Edges,
		"weighted":           &i.Weighted,
		"total_weight":       &i.TotalWeight,
		"self_loops":         &i.SelfLoops,
		"merged_rows":        &i.MergedRows,
		"comment_lines":      &i.CommentLines,
		"dimensions":         &i.Dimensions,
		"recall":             &i.Recall,
		"read_as":            readAsFields(&i.ReadAs),
		"notes":              &i.Notes,
		"declares_direction": &i.DeclaresDirection,
		"two_sided":          &i.TwoSided,
	}
}

func readAsFields(r *dataset.ReadAs) codec.Fields {
	return codec.Fields{
		"input":         &r.Input,
		"header":        &r.Header,
		"delimiter":     &r.Delimiter,
		"comment":       &r.Comment,
		"source":        &r.Source,
		"target":        &r.Target,
		"weight":        &r.Weight,
		"repeats":       &r.Repeats,
		"negative":      &r.Negative,
		"directed":      &r.Directed,
		"bipartite":     &r.Bipartite,
		"source_prefix": &r.SourcePrefix,
		"target_prefix": &r.TargetPrefix,
		"sheet":         &r.Sheet,
		"id":            &r.ID,
		"neighbors":     &r.Neighbors,
		"metric":        &r.Metric,
		"charset":       &r.Charset,
		"compression":   &r.Compression,
	}
}

func summaryFields(s *engine.Summary) codec.Fields {
	return codec.Fields{
		"k":           &s.K,
		"sizes":       &s.Sizes,
		"unassigned":  &s.Unassigned,
		"components":  &s.Components,
		"modularity":  &s.Modularity,
		"tau":         &s.Tau,
		"converged":   &s.Converged,
		"eigenvalues": &s.Eigenvalues,
		"residuals":   &s.Residuals,
		"choice":      codec.Optional(&s.Choice, choiceFields),
		"split":       codec.Optional(&s.Split, splitFields),
		"changes":     codec.Optional(&s.Changes, changesFields),
		"notes":       &s.Notes,
		"weighting":   &s.Weighting,
		"faint":       &s.Faint,
		"starts":      &s.Starts,
		"overlapping": &s.Overlapping,
		"flows":       &s.Flows,
		"level":       &s.Level,
		"levels":      &s.Levels,
	}
}

func choiceFields(c *engine.Choice) codec.Fields {
	return codec.Fields{
		"rule":       &c.Rule,
		"signals":    &c.Signals,
		"saved_nats": &c.SavedNats,
	}
}

func splitFields(s *engine.SplitReport) codec.Fields {
	return codec.Fields{
		"groups":        &s.Groups,
		"radii_overlap": &s.RadiiOverlap,
		"ambiguous":     &s.Ambiguous,
		"sat_out":       &s.SatOut,
	}
}

func changesFields(c *engine.Changes) codec.Fields {
	return codec.Fields{
		"kept":      &c.Kept,
		"born":      &c.Born,
		"gone":      &c.Gone,
		"split":     codec.List(&c.Split, divisionFields),
		"merged":    codec.List(&c.Merged, mergerFields),
		"compared":  &c.Compared,
		"moved":     &c.Moved,
		"truncated": &c.Truncated,
	}
}

func divisionFields(d *engine.Division) codec.Fields {
	return codec.Fields{
		"from": &d.From,
		"into": &d.Into,
	}
}

func mergerFields(m *engine.Merger) codec.Fields {
	return codec.Fields{
		"from": &m.From,
		"into": &m.Into,
	}
}

// Records.

func recordFields(r *store.Record) codec.Fields {
	return codec.Fields{
		"job":   codec.Optional(&r.Job, jobFields),
		"graph": codec.Optional(&r.Graph, storedGraphFields),
	}
}

func storedGraphFields(g *store.Graph) codec.Fields {
	return codec.Fields{
		"id":          &g.ID,
		"tenant":      &g.Tenant,
		"title":       &g.Title,
		"info":        infoFields(&g.Info),
		"model":       codec.Optional(&g.Model, modelSummaryFields),
		"components":  &g.Components,
		"name_bytes":  &g.NameBytes,
		"data":        referenceFields(&g.Data),
		"created_at":  &g.CreatedAt,
		"expires_at":  &g.ExpiresAt,
		"fingerprint": &g.Fingerprint,
	}
}

func jobFields(j *job.Job) codec.Fields {
	return codec.Fields{
		"id":              &j.ID,
		"tenant":          &j.Tenant,
		"name":            &j.Name,
		"version":         &j.Version,
		"status":          &j.Status,
		"progress":        progressFields(&j.Progress),
		"options":         optionsFields(&j.Options),
		"graph":           codec.Optional(&j.Graph, infoFields),
		"graph_id":        &j.GraphID,
		"graph_key":       &j.GraphKey,
		"model":           codec.Optional(&j.Model, modelSummaryFields),
		"previous":        &j.PreviousID,
		"result":          codec.Optional(&j.Result, jobResultFields),
		"failure":         codec.Optional(&j.Failure, failureFields),
		"timings":         &j.Timings,
		"created_at":      &j.CreatedAt,
		"started_at":      &j.StartedAt,
		"finished_at":     &j.FinishedAt,
		"expires_at":      &j.ExpiresAt,
		"ttl":             &j.TTL,
		"transient":       &j.Transient,
		"inherited":       &j.Inherited,
		"graph_title":     &j.GraphTitle,
		"fingerprint":     &j.Fingerprint,
		"need":            needFields(&j.Need),
		"attempt":         &j.Attempt,
		"crashes":         &j.Crashes,
		"input":           referenceFields(&j.Input),
		"previous_output": referenceFields(&j.Previous),
		"output":          referenceFields(&j.Output),
	}
}

// optionsFields stores each option under the name that users give it.
func optionsFields(o *engine.Options) codec.Fields { return options.Fields(o) }

func jobResultFields(r *job.Result) codec.Fields {
	return codec.Fields{
		"recovery": codec.Optional(&r.Recovery, recoveryFields),
	}.With(summaryFields(&r.Summary))
}

func recoveryFields(r *score.Recovery) codec.Fields {
	return codec.Fields{
		"ari":           &r.ARI,
		"nmi":           &r.NMI,
		"misclassified": &r.Misclassified,
	}
}

func progressFields(p *job.Progress) codec.Fields {
	return codec.Fields{
		"stage":    &p.Stage,
		"fraction": &p.Fraction,
	}
}

func failureFields(f *job.Failure) codec.Fields {
	return codec.Fields{
		"cause":  &f.Cause,
		"detail": &f.Detail,
	}
}

func needFields(n *job.Need) codec.Fields {
	return codec.Fields{
		"work":          &n.Work,
		"working_bytes": &n.WorkingBytes,
		"output_bytes":  &n.OutputBytes,
	}
}

func referenceFields(b *job.Blob) codec.Fields {
	return codec.Fields{
		"key":   &b.Key,
		"bytes": &b.Bytes,
	}
}

func modelSummaryFields(s *planted.Summary) codec.Fields {
	return codec.Fields{
		"nodes":          &s.Nodes,
		"communities":    &s.Communities,
		"p":              &s.P,
		"q":              &s.Q,
		"expected_edges": &s.ExpectedEdges,
		"mean_degree":    &s.MeanDegree,
		"mixing":         &s.Mixing,
		"cutoff":         codec.Optional(&s.Cutoff, cutoffFields),
		"seed":           &s.Seed,
	}
}

func cutoffFields(c *planted.Cutoff) codec.Fields {
	return codec.Fields{
		"d":     &c.D,
		"nodes": &c.Nodes,
	}
}
