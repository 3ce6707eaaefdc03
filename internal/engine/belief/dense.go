package belief

import (
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// dense keeps a belief in each of at most kernel.MaxWidth communities, and a rate for each pair of them.
type dense struct {
	kernel.Propagation
	team              *parallel.Team
	open              *open
	schedule          kernel.Schedule
	k, width          int
	inverseDispersion float64
	symmetric         bool
	// mostContrast bounds what an edge can say, where the communities are alike.
	mostContrast float64

	rates        []float64 // k by k
	volume, size []float64 // expected under the beliefs
	// A row's external field is its traits, which are its degree and 1, times the two rows of field.
	traits []float32
	field  kernel.Block
	// Unless every row is open, its field also has its votes, the weight to each community's settled rows, times logRates.
	votes, logRates kernel.Block
	settled         []float64 // the k by k weights among the settled rows
	stride          float64   // how much noisier those are than counts, for being sampled
	// hubDegree is that from which a row's own share of the volumes would move it.
	hubDegree float32

	identity   kernel.Block
	ones       []float32
	slots      []float32
	firstSlots int // the first row that has slots
	next       kernel.Block
	outcomes   []denseOutcome // by span of a batch
	scratches  []denseScratch // by worker
	pairs      []float64      // shaped like the couplings, and then the beliefs times the votes
}

type denseOutcome struct {
	moved   [2 * kernel.MaxWidth]float32 // volume, then size
	change  [kernel.MaxWidth]float32     // squared
	pairs   []float32
	counted int64 // the entries in pairs
}

type denseScratch struct{ messages, slots []float32 }

func newDense(team *parallel.Team, l *level.Level, o *open, start level.Partition, want Request) *dense {
	startDoubt, batches := float32(tuning.StartDoubt), kernel.UsualBatches
	if want.Faint {
		// Neighbors in one batch see each other's echo, which near the threshold of detection grows.
		startDoubt, batches = tuning.FaintStartDoubt, 6*kernel.UsualBatches
	}
	k, width := start.K, kernel.WidthFor(start.K)
	d := &dense{
		team: team, open: o, schedule: kernel.NewSchedule(&o.Sparse, batches), k: k, width: width,
		inverseDispersion: l.Totals.InverseDispersion, symmetric: want.Symmetric,
	}
	d.Propagation = kernel.Propagation{
		Matrix: &o.Sparse, Class: o.class, Beliefs: kernel.NewBlock(o.Len(), width),
		Couplings: slices.Repeat([]float32{1}, len(o.values)*width*width),
	}
	d.volume, d.size = l.Masses(start)
	if d.symmetric {
		// A stronger signal would have shown in the spectrum, and stronger rates make noise look like one.
		d.mostContrast = 1 / math.Sqrt(max(l.Branching(), 1))
	}
	d.field, d.next, d.traits = kernel.NewBlock(2, width), kernel.NewBlock(d.schedule.Longest, width), make([]float32, 2*o.Len())
	d.identity, d.ones = kernel.NewBlock(width, width), slices.Repeat([]float32{1}, d.schedule.Longest)
	for r := range width {
		d.identity.Row(r)[r] = 1
	}
	d.outcomes, d.scratches = make([]denseOutcome, d.schedule.Batch), make([]denseScratch, team.Size())
	d.logRates, d.pairs, d.settled, d.stride = kernel.NewBlock(width, width), make([]float64, len(d.Couplings)+width*width), make([]float64, k*k), 1
	weights, stride := l.EstimateTable(team, start, d.volume)
	d.setRates(weights, stride)

	d.firstSlots = o.firstSlotted(d.schedule, messageBytes(l.Len(), k), 4*int64(width))
	d.slots = huge.Make[float32]((o.Entries() - int(o.Start[d.firstSlots])) * width)
	team.For(len(d.slots), 1<<16, func(_, lo, hi int) { kernel.Fill(d.slots[lo:hi], 1) })
	if o.rows != nil {
		d.settled, d.stride = weights, stride
		d.countVotes(start)
	}
	// Doubt is shared out by volume, which leaves each community's as it is.
	doubt := make([]float32, width)
	for r, volume := range d.volume {
		doubt[r] = startDoubt*float32(volume/l.Totals.Volume) + 1e-9
	}
	team.For(o.Len(), 4096, func(_, lo, hi int) {
		for u := lo; u < hi; u++ {
			d.traits[2*u], d.traits[2*u+1] = o.degree[u], 1
			copy(d.Beliefs.Row(u), doubt)
			d.Beliefs.Row(u)[start.Labels[o.row(u)]] += 1 - startDoubt
		}
	})
	var moved [2 * kernel.MaxWidth]float64
	for u, degree := range o.degree {
		label := int(start.Labels[o.row(u)])
		moved[label] += float64(degree)
		moved[kernel.MaxWidth+label]++
	}
	var openVolume float64
	for _, volume := range moved[:k] {
		openVolume += volume
	}
	for r := range k {
		d.volume[r] += float64(doubt[r])*openVolume - float64(startDoubt)*moved[r]
		d.size[r] += float64(doubt[r])*float64(o.Len()) - float64(startDoubt)*moved[kernel.MaxWidth+r]
	}
	return d
}

// setRates takes the k by k weights between the communities.
func (d *dense) setRates(weights []float64, noise float64) {
	if d.symmetric {
		d.rates = objective.FitSymmetric(weights, d.volume, d.mostContrast)
	} else {
		d.rates = objective.FitMatrix(weights, d.volume, noise)
	}
	top := slices.Max(d.rates)
	d.hubDegree = float32(math.Sqrt(0.1 / (d.inverseDispersion * top)))
	for i, rate := range d.rates {
		exponent := float32(d.inverseDispersion) * kernel.Log2(float32(rate/top))
		d.logRates.Row(i / d.k)[i%d.k] = exponent
		for class, weight := range d.open.values {
			d.Couplings[(class*d.width+i/d.k)*d.width+i%d.k] = max(kernel.Exp2(max(weight*exponent, -100)), kernel.LeastCoupling)
		}
	}
	// The columns past k hold no community. They get the least support from any neighbor, and a prior that no degree outweighs.
	for i := range d.Couplings {
		if i%d.width >= d.k || i/d.width%d.width >= d.k {
			d.Couplings[i] = kernel.LeastCoupling
		}
	}
	prior := d.field.Row(1)
	kernel.Fill(prior, -1e30)
	for r, size := range d.size {
		if prior[r] = 0; !d.symmetric {
			prior[r] = kernel.Log2(float32(max(size, 0) + 1))
		}
	}
	d.setPenalty()
}

// setPenalty sets what each unit of degree costs in each community, for the edges that it would lead one to expect.
func (d *dense) setPenalty() {
	for r := range d.k {
		penalty := -1.0 // common to all, and taken off to save digits
		for s, volume := range d.volume {
			penalty += d.rates[r*d.k+s] * volume
		}
		d.field.Data[r] = float32(-d.inverseDispersion * penalty / math.Ln2)
	}
}

// countVotes sums each row's settled neighbors, and takes the open rows' edges out of the start's weights.
func (d *dense) countVotes(start level.Partition) {
	o := d.open
	d.votes = kernel.NewBlock(o.Len(), d.width)
	labels := make([]uint8, o.Len())
	for u, row := range o.rows {
		labels[u] = uint8(start.Labels[row])
	}
	const grain = 2048
	taken := make([][]float32, parallel.Chunks(o.Len(), grain))
	d.team.For(o.Len(), grain, func(_, lo, hi int) {
		sums := make([]float32, d.width*d.width)
		for u := lo; u < hi; u++ {
			votes, own := d.votes.Row(u), sums[int(labels[u])*d.width:][:d.width]
			for at, end := o.voteRange(u); at < end; at++ {
				votes[o.votes[at]] += d.open.values[classAt(o.voteClass, at)]
			}
			for r, weight := range votes {
				own[r] += 2 * weight
			}
			for at := o.Start[u]; at < o.Start[u+1]; at++ {
				own[labels[o.Adj[at]]] += d.open.values[classAt(o.class, at)]
			}
		}
		taken[lo/grain] = sums
	})
	for _, sums := range taken {
		for i := range d.settled {
			d.settled[i] -= float64(sums[i/d.k*d.width+i%d.k])
		}
	}
}

func (d *dense) sweep() (change float64) {
	d.schedule.Sweep(d.team, d.update, func(rows kernel.Span) {
		out := &d.outcomes[rows.Index]
		copy(d.Beliefs.Rows(rows.Lo, rows.Hi).Data, d.next.Rows(rows.Lo-rows.First, rows.Hi-rows.First).Data)
		for r := range d.k {
			d.volume[r] += float64(out.moved[r])
			d.size[r] += float64(out.moved[d.width+r])
			change += float64(out.change[r])
		}
		if rows.Last {
			d.setPenalty()
		}
		// Float32 sums stay accurate for about this many entries.
		if out.counted > 1<<15 {
			d.collect(out)
		}
	})
	return change
}

func (d *dense) collect(out *denseOutcome) {
	for i, sum := range out.pairs {
		d.pairs[i] += float64(sum)
	}
	clear(out.pairs)
	out.counted = 0
}

func (d *dense) update(worker int, rows kernel.Span) {
	o, out, scratch := d.open, &d.outcomes[rows.Index], &d.scratches[worker]
	old, next := d.Beliefs.Rows(rows.Lo, rows.Hi), d.next.Rows(rows.Lo-rows.First, rows.Hi-rows.First)
	traits := kernel.View{Data: d.traits[2*rows.Lo:], Rows: rows.Hi - rows.Lo, Columns: 2, RowStride: 2, ColumnStride: 1}
	keep := float32(0)
	if d.votes.Data != nil {
		kernel.Multiply(next.Data, d.width, 0, d.votes.Rows(rows.Lo, rows.Hi).View(), d.logRates)
		keep = 1
	}
	kernel.Multiply(next.Data, d.width, keep, traits, d.field)
	longest := int64(0)
	for u := rows.Lo; u < rows.Hi; u++ {
		longest = max(longest, o.Start[u+1]-o.Start[u])
		if o.degree[u] > d.hubDegree {
			d.excludeSelf(next.Row(u-rows.Lo), u)
		}
	}

	scratch.messages = grow(scratch.messages, 2*int(longest)*d.width)
	out.pairs = grow(out.pairs, len(d.pairs))
	out.counted += o.Start[rows.Hi] - o.Start[rows.Lo] + int64(rows.Hi-rows.Lo)
	d.Rows(rows.Lo, rows.Hi, &kernel.Workspace{Fields: next.Data, Slots: d.slotsOf(rows, scratch), Pairs: out.pairs, Scratch: scratch.messages})
	if d.votes.Data != nil {
		kernel.Multiply(out.pairs[len(d.Couplings):], d.width, 1, next.View().Transposed(), d.votes.Rows(rows.Lo, rows.Hi))
	}

	difference := grow(scratch.messages, len(next.Data))
	scratch.messages = difference
	copy(difference, old.Data)
	change := kernel.Block{Width: d.width, Data: difference}
	kernel.Multiply(difference, d.width, -1, next.View(), d.identity)
	out.change = kernel.Squares(change, d.ones)
	kernel.Multiply(out.moved[:], d.width, 0, traits.Transposed(), change)
}

// excludeSelf takes row u's own share of the volumes out of its field, or a hub would flee itself.
func (d *dense) excludeSelf(field []float32, u int) {
	degree, belief := float64(d.open.degree[u]), d.Beliefs.Row(u)
	for r := range d.k {
		rate := 0.0
		for s, each := range d.rates[r*d.k:][:d.k] {
			rate += each * float64(belief[s])
		}
		field[r] += float32(d.inverseDispersion * degree * degree * rate / math.Ln2)
	}
}

// slotsOf returns the rows' slots. Those that have none get what their whole belief would send.
func (d *dense) slotsOf(rows kernel.Span, scratch *denseScratch) []float32 {
	o := d.open
	if rows.Lo >= d.firstSlots {
		return d.slots[int(o.Start[rows.Lo]-o.Start[d.firstSlots])*d.width:]
	}
	scratch.slots = grow(scratch.slots, int(o.Start[rows.Hi]-o.Start[rows.Lo])*d.width)
	slots := kernel.Block{Width: d.width, Data: scratch.slots}
	for u := rows.Lo; u < rows.Hi; u++ {
		for at := o.Start[u]; at < o.Start[u+1]; at++ {
			i, class := int(at-o.Start[rows.Lo]), classAt(o.class, at)
			if at > o.Start[u] && class == classAt(o.class, at-1) {
				copy(slots.Row(i), slots.Row(i-1))
				continue
			}
			coupling := kernel.Block{Width: d.width, Data: d.Couplings[class*d.width*d.width:]}
			kernel.Multiply(slots.Row(i), 0, 0, d.Beliefs.Rows(u, u+1).View(), coupling)
		}
	}
	return scratch.slots
}

// grow returns n values, which are those that it was given if there is room.
func grow(values []float32, n int) []float32 {
	if cap(values) < n {
		return make([]float32, n, n+n/4+16)
	}
	return values[:n]
}

func (d *dense) learn() {
	for i := range d.outcomes {
		d.collect(&d.outcomes[i])
	}
	weights := slices.Clone(d.settled)
	for i := range weights {
		weights[i] += 2 * d.pairs[len(d.Couplings)+i/d.k*d.width+i%d.k]
	}
	for class, weight := range d.open.values {
		for i := range weights {
			at := (class*d.width+i/d.k)*d.width + i%d.k
			weights[i] += float64(weight) * float64(d.Couplings[at]) * d.pairs[at]
		}
	}
	clear(d.pairs)
	level.Symmetrize(weights, d.k)
	for i, weight := range weights {
		weights[i], d.volume[i/d.k] = max(weight, 0), max(d.volume[i/d.k], 0)
	}
	d.setRates(weights, d.stride)
}

func (d *dense) likeliest(u int) (label int32, belief float32) {
	for r, b := range d.Beliefs.Row(u)[:d.k] {
		if b > belief {
			label, belief = int32(r), b
		}
	}
	return label, min(belief, 1)
}

func (d *dense) beliefIn(u int, label int32) float32 { return min(d.Beliefs.Row(u)[label], 1) }
