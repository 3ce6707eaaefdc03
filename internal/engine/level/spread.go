package level

// Spread gives each node whose label is negative that of a nearest labeled node, or else 0. Then it compacts p.
func (l *Level) Spread(p *Partition) {
	var queue []int32
	for u, label := range p.Labels {
		if label < 0 {
			p.Labels[u] = majority(p.Labels, l.Neighbors(u))
			if p.Labels[u] >= 0 {
				queue = append(queue, int32(u))
			}
		}
	}
	for i := 0; i < len(queue); i++ {
		u := queue[i]
		for _, v := range l.Neighbors(int(u)) {
			if p.Labels[v] < 0 {
				p.Labels[v] = p.Labels[u]
				queue = append(queue, v)
			}
		}
	}
	for u, label := range p.Labels {
		p.Labels[u] = max(label, 0)
	}
	p.Compact()
}

// majority returns the label that most of the labeled nodes have, if there is one, and otherwise any of theirs,
// or -1 (Boyer and Moore's vote).
func majority(labels, nodes []int32) int32 {
	winner, lead := int32(-1), 0
	for _, v := range nodes {
		switch label := labels[v]; {
		case label < 0:
		case lead == 0 || label == winner:
			winner = label
			lead++
		default:
			lead--
		}
	}
	return winner
}
