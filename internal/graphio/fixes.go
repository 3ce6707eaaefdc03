package graphio

import (
	"errors"
	"maps"
	"slices"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// These bounds keep a refusal quick. A fix whose trial passes one of them is offered as it is.
const (
	mostTrials         = 24
	trialNodes         = 1 << 16
	trialUnpackedBytes = 2 << 20
)

// withWorkingFixes tries a refusal's fixes on the head of the file. One that is refused in turn gives way
// to itself with each fix of that refusal, and so to nothing if there is none.
func withWorkingFixes(err error, src *input.Source, config Config) error {
	fault, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	trials := 0
	for at := 0; at < len(fault.Fixes) && trials < mostTrials; trials++ {
		fix := fault.Fixes[at]
		next, refused := errors.AsType[*Error](try(fix, src, config))
		if !refused || next.TooLarge() || next.Code == input.CodeIncomplete {
			at++
			continue
		}
		longer := slices.DeleteFunc(input.Joined(fix, next.Fixes), func(joined Fix) bool {
			return slices.ContainsFunc(fault.Fixes, func(known Fix) bool { return maps.Equal(known, joined) })
		})
		fault.Fixes = slices.Replace(fault.Fixes, at, at+1, longer...)
	}
	return err
}

func try(fix Fix, src *input.Source, config Config) error {
	options, limits := config.Options, config.Limits
	for name, value := range fix {
		if err := options.Set(name, value); err != nil {
			return err
		}
	}
	if src.Decoded {
		options.Charset = ""
	}
	limits.Nodes, limits.UnpackedBytes = trialNodes, trialUnpackedBytes
	r := input.NewReading(src.Reading.Ctx, options, limits, config.Reserve)
	defer func() { r.Release(r.Held()) }()
	head := src.Replay(r)
	defer head.Close()
	f := fileReader{b: build.New(r)}
	_, err := f.readBody(head, nil)
	return err
}
