package kernel

// A Potts finds a row's best community among any number: that with the highest offer, once the row's
// weights are added to the offers. It belongs to one worker.
type Potts struct {
	Matrix *Sparse
	Labels []int32
	// Offers are by community, between -2⁶¹ and 2⁶¹. The bits under Mask hold the community's label,
	// so that one maximum finds both.
	Offers []int64
	Mask   int64
	undo   []int64
}

// Best adds scale times each of row u's weights. It returns the offer of the row's own community,
// and the highest of the others. It leaves Offers as they were.
func (p *Potts) Best(u int32, scale float32) (own, other int64) {
	const excluded = 1 << 62
	m, labels, offers, mask := p.Matrix, p.Labels, p.Offers, p.Mask
	first, end := *at(m.Start, u), *at(m.Start, u+1)
	neighbors := m.Adj[first:end]
	if len(p.undo) < len(neighbors) {
		p.undo = make([]int64, 2*len(neighbors)+16)
	}
	undo, home := p.undo[:len(neighbors)], at(offers, *at(labels, u))
	*home -= excluded
	other = -excluded
	// An offer only rises, so the highest that is ever seen is a final one.
	if m.Weights == nil {
		step := int64(scale) &^ mask
		for j, v := range neighbors {
			offer := at(offers, *at(labels, v))
			before := *offer
			*offer, undo[j] = before+step, before
			other = max(other, before+step)
		}
	} else {
		weights := m.Weights[first:end][:len(neighbors)]
		for j, v := range neighbors {
			offer := at(offers, *at(labels, v))
			before := *offer
			after := before + int64(weights[j]*scale)&^mask
			*offer, undo[j] = after, before
			other = max(other, after)
		}
	}
	own = *home + excluded
	for j := len(undo) - 1; j >= 0; j-- {
		*at(offers, int32(undo[j]&mask)) = undo[j]
	}
	*home += excluded
	return own, other
}

// Prefetch brings into the cache what Best will read for these rows.
//
//go:noinline
func (p *Potts) Prefetch(rows []int32) (sum int64) {
	m, labels, offers := p.Matrix, p.Labels, p.Offers
	for _, u := range rows {
		sum += *at(offers, *at(labels, u))
		for _, v := range m.Adj[*at(m.Start, u):*at(m.Start, u+1)] {
			sum += *at(offers, *at(labels, v))
		}
	}
	return sum
}
