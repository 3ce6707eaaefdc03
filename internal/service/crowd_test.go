package service_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/eigencut/eigencut/internal/catalog/quota"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/result"
	"github.com/eigencut/eigencut/internal/service"
	"github.com/eigencut/eigencut/internal/store"
	"github.com/eigencut/eigencut/internal/store/natsstore"
)

// act does one of the things that clients do, on graphs and jobs that others are using and deleting.
func act(ctx context.Context, n *node, rng *rand.Rand) error {
	graphs, _, _ := n.Graphs(ctx, service.Page{Limit: 1})
	sub := nightly(tiny())
	if len(graphs) > 0 {
		sub = nightly(onGraph(graphs[0].ID))
	}
	switch rng.IntN(8) {
	case 0:
		sub = tiny()
		sub.IdempotencyKey = fmt.Sprint(rng.IntN(3))
		return n.keepRefusal(sub)
	case 1:
		return n.DeleteGraph(ctx, sub.GraphID)
	case 2:
		return n.DeleteJob(ctx, "@nightly")
	case 3:
		out, err := n.Output(ctx, "@nightly")
		if err != nil {
			return err
		}
		defer out.Close()
		_, _, err = out.Select(result.Filter{Community: new(int32(0))})
		return errors.Join(err, n.AttachGraph(ctx, out))
	case 4:
		sub.Name = ""
		return n.clusterRefusal(ctx, sub)
	}
	j, _, err := n.Submit(ctx, sub)
	if err == nil && rng.IntN(3) == 0 {
		_, err = n.Cancel(ctx, j.ID)
	}
	if err == nil {
		j, err = n.Wait(ctx, j.ID, time.Minute)
	}
	if err == nil && j.Status != job.Succeeded && j.Status != job.Canceled {
		return fmt.Errorf("an accepted job is %s: %v", j.Status, j.Failure)
	}
	return err
}

func TestCrowdHarmsNoJobAndLeavesTheBooksEven(t *testing.T) {
	config := service.Config{Workers: 2, QueueLimit: 4, StoreLimit: 100 << 10}
	mayHappen := []error{nil, store.ErrNotFound, store.ErrFull, quota.ErrQueueFull, service.ErrUnknownInput, service.ErrNoGraph}
	for n, rounds := range map[*node]int{start(t, config): 200, join(t, natsstore.Config{DataDir: t.TempDir()}, config).node: 25} {
		var crowd sync.WaitGroup
		for client := range uint64(8) {
			crowd.Go(func() {
				rng := rand.New(rand.NewPCG(client, 0))
				for range rounds {
					err := act(t.Context(), n, rng)
					if !slices.ContainsFunc(mayHappen, func(kind error) bool { return errors.Is(err, kind) }) {
						t.Error(err)
					}
				}
			})
		}
		crowd.Wait()
		n.service.Close(t.Context())
		jobs, _, _ := n.Jobs(t.Context(), "", "", service.Page{})
		for _, j := range jobs {
			expectError(t, n.DeleteJob(t.Context(), j.ID), nil)
		}
		graphs, _, _ := n.Graphs(t.Context(), service.Page{})
		for _, g := range graphs {
			expectError(t, n.DeleteGraph(t.Context(), g.ID), nil)
		}
		n.expectEmpty()
	}
}
