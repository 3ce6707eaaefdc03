package level

import (
	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// Pieces divides each community of p into its connected pieces, numbered by their first nodes.
//
// One edge a node joins most of a community to its first node. Only the other nodes need all their edges read
// (Sutton, Ben-Nun and Barak's Afforest).
func (l *Level) Pieces(team *parallel.Team, p Partition) Partition {
	labels, parent := p.Labels, huge.Make[int32](l.Len())
	l.EachRange(team, func(_, lo, hi int) {
		for u := lo; u < hi; u++ {
			parent[u] = int32(u)
			for _, v := range l.Neighbors(u) {
				if labels[v] == labels[u] {
					parent[u] = min(int32(u), v)
					break
				}
			}
		}
	})
	// A parent comes before its child, so one pass finds every root.
	first, pending := make([]int32, p.K), make([][]int32, team.Size())
	for u, label := range labels {
		root := parent[parent[u]]
		parent[u] = root
		if first[label] == 0 {
			first[label] = root + 1
		}
		if root+1 != first[label] {
			// Trees of different communities never meet, so each worker can take some communities.
			lane := int(label) * len(pending) / p.K
			pending[lane] = append(pending[lane], int32(u))
		}
	}
	const grain = 1 << 16 // nodes between checks for cancellation
	for done, more := 0, true; more; done += grain {
		team.For(len(pending), 1, func(_, lane, _ int) {
			nodes := pending[lane]
			l.unite(parent, labels, first, nodes[min(done, len(nodes)):min(done+grain, len(nodes))])
		})
		more = false
		for _, nodes := range pending {
			more = more || len(nodes) > done+grain
		}
	}
	pieces := Partition{Labels: parent}
	for u, above := range parent {
		if int(above) == u {
			parent[u] = int32(pieces.K)
			pieces.K++
		} else {
			parent[u] = parent[above]
		}
	}
	return pieces
}

// unite joins the tree of each node to those of its neighbors in its community, until it is that of the community's
// first node, which first names, plus 1. The lower root stays one.
func (l *Level) unite(parent, labels, first, nodes []int32) {
	find := func(u int32) int32 {
		for parent[u] != u {
			parent[u] = parent[parent[u]]
			u = parent[u]
		}
		return u
	}
	for _, u := range nodes {
		root, main := find(u), first[labels[u]]-1
		for _, v := range l.Neighbors(int(u)) {
			if root == main {
				break
			}
			if labels[v] == labels[u] && parent[v] != root {
				other := find(v)
				parent[max(root, other)] = min(root, other)
				root = min(root, other)
			}
		}
	}
}
