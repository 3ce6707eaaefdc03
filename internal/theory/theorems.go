package theory

import (
	"fmt"
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/split"
)

// MisplacedBounds returns the lecture's bound on the nodes that bisection misplaces, and the one that
// its argument proves: it drops a factor 2 from Theorem 21.3.1 and √2 from ‖δ‖ ≤ √2·sin θ, and both are squared.
func MisplacedBounds(p, q float64) (stated, proved float64) {
	stated = 36 * p / ((p - q) * (p - q))
	return stated, 8 * stated
}

func (m *model) equalD() Condition {
	return equal("largest d = smallest d", m.Levels[0].D, m.Levels[len(m.Levels)-1].D)
}

func (m *model) lecture() Claim {
	d := m.commonD()
	p, q := m.P*d*d, m.Q*d*d
	bounds := map[string]float64{"noise_norm": 3 * math.Sqrt(p*m.n)}
	if p > q {
		bounds["misplaced_stated"], bounds["misplaced_proved"] = MisplacedBounds(p, q)
	}
	return claim("With probability tending to 1, ‖A − E[A]‖ ≤ 3√(pn), and bisection misplaces at most 36p/(p − q)² nodes "+
		"as stated, or 288p/(p − q)² as proved. A bound of n/2 or more says nothing.",
		[]Condition{
			equal("k = 2", m.k, 2),
			equal("largest community = smallest", float64(m.classes[len(m.classes)-1].size), m.smallest()),
			m.equalD(),
			above("p > q", p, q),
			above("q > p/3", q, p/3),
			atLeastTimesConstant("p ≥ c·ln⁴(n)/n", p, math.Pow(math.Log(m.n), 4)/m.n),
		}, nil, bounds)
}

func (m *model) lemma4() Claim {
	log := math.Log(4*m.k) - math.Log(m.delta)
	spread := func(statement string, sums func(c class) (terms, squares float64)) Condition {
		var left, right float64
		for i, c := range m.classes {
			terms, squares := sums(c)
			if needed := 8.0 / 3 * math.Sqrt(log*squares); i == 0 || margin(terms, needed) < margin(left, right) {
				left, right = terms, needed
			}
		}
		return atLeast(statement, left, right)
	}
	return claim("With probability 1 − δ, a random half gets at least an eighth of each community's Σd, Σd² and Σd²/(E[deg] + τ)².",
		nil, []Condition{
			atLeast("w_i ≥ 8·ln(4k/δ)/n", m.smallest()/m.n, 8*log/m.n),
			spread("Σd ≥ (8/3)·√(ln(4k/δ)·Σd²)", func(c class) (float64, float64) { return c.mass, c.squares }),
			spread("Σd² ≥ (8/3)·√(ln(4k/δ)·Σd⁴)", func(c class) (float64, float64) { return c.squares, c.fourths }),
			spread("Σd²/(E[deg] + τ)² ≥ (8/3)·√(ln(4k/δ)·Σd⁴/(E[deg] + τ)⁴)", func(c class) (float64, float64) { return c.damped, c.dampedSquares }),
		}, map[string]float64{"probability": 1 - m.delta})
}

func (m *model) lemma6() Claim {
	bound := func(degree float64) float64 { return 6 * math.Sqrt(m.log(2)/(m.tau+degree)) }
	return claim("With probability 1 − δ, a half's degree-corrected random-walk Laplacian is within "+
		"6·√(ln(2n/δ)/(τ + min E[deg])) of the expected one. Theorem 1 uses it with the degrees inside the half.",
		nil, []Condition{atLeast("min E[deg_P] ≥ 6·ln(2n/δ)", m.leastDegree/2, 6*m.log(2))},
		map[string]float64{"norm": bound(m.leastDegree), "norm_with_half_degrees": bound(m.leastDegree / 2), "probability": 1 - m.delta})
}

const recovers = "With probability 1 − 6δ, split with the paper's radius clusters both halves correctly."

func (m *model) theorem2(lemma4 Claim) Claim {
	d, share := m.commonD(), m.smallest()/m.n
	subspace := math.Sqrt(m.Q*m.log(2)) / (d * share * math.Sqrt(m.n))
	distance := math.Sqrt(m.k*m.log(6*m.k)) / (d * d * math.Sqrt(m.n*share))
	outside, taken := m.Nodes, 0
	for _, c := range slices.Backward(m.classes) {
		times := min(c.communities, 2-taken)
		outside, taken = outside-times*c.size, taken+times
	}
	return claim(recovers, []Condition{
		m.equalD(),
		equal("τ = 0", m.tau, 0),
		lemma4.asAssumption("Lemma 4"),
		atLeastTimesConstant("q ≥ c, as q is to be a constant", m.Q, 1),
		atLeast("k ≥ 3", m.k, 3),
		atLeastTimesConstant("1 − w_i − w_j ≥ c", float64(outside)/m.n, 1),
	}, []Condition{
		atLeastTimesConstant("p − q ≥ c·(√(q·ln(2n/δ))/(d·w_min·√n) + √(k·ln(6kn/δ))/(d²·√(n·w_min)))", m.P-m.Q, subspace+distance),
	}, map[string]float64{"probability": max(0, 1-6*m.delta)})
}

func (m *model) theorem3(team *parallel.Team, lemma4 Claim) Claim {
	// Beyond this many classes, only the smallest and the largest are paired.
	const maxPaired = 2000
	paired := m.classes
	if len(paired) > maxPaired {
		paired = slices.Concat(paired[:maxPaired/2], paired[len(paired)-maxPaired/2:])
	}
	// A community's best node has half its expected degree in the other half.
	leastBest, needed := math.Inf(1), split.LeastDegree(m.Nodes, m.delta)
	for _, c := range m.classes {
		leastBest = min(leastBest, c.most*c.z/2)
	}
	noise := make([]float64, len(paired))
	for i, c := range paired {
		noise[i] = math.Inf(1)
		if best := c.most * c.z / 2; best > needed {
			noise[i] = 384*math.Sqrt(m.log(2)/((m.tau+c.least*c.z)*c.damped))/c.z + 2*split.PaperRadius(m.Nodes, m.Communities, m.delta, best)
		}
	}
	left, right, first := math.NaN(), math.NaN(), true
	for i, a := range paired {
		team.Check()
		for j := i + 2 - min(a.communities, 2); j < len(paired); j++ {
			b := &paired[j]
			onA, onB, both := m.P/a.z-m.Q/b.z, m.P/b.z-m.Q/a.z, noise[i]+noise[j]
			if signal, limit := onA*onA*a.squares+onB*onB*b.squares, 64*both*both; first || margin(signal, limit) < margin(left, right) {
				left, right, first = signal, limit, false
			}
		}
	}
	separation := atLeast("(p/Z_i − q/Z_j)²·Σ_i d² + (p/Z_j − q/Z_i)²·Σ_j d² ≥ 64·(e_i + e_j + 2·min(λ_u + λ_v))², "+
		"where e_i = 384·√ln(2n/δ) / (Z_i·√(τ + min_i E[deg])·√(Σ_i d²/(E[deg] + τ)²))", left, right)
	if len(paired) < len(m.classes) && separation.Status == Holds {
		separation.Status = Unknown
		separation.Statement += fmt.Sprintf("; checked for %d of the communities", maxPaired)
	}
	return claim(recovers, []Condition{
		atLeast("k ≥ 2", m.k, 2),
		lemma4.asAssumption("Lemma 4"),
		atLeast("min E[deg] ≥ (128/9)·ln(6n/δ)", m.leastDegree, 128.0/9*m.log(6)),
		above("each community's largest E[deg_P] > 64·ln(6n/δ), so that its λ is positive", leastBest, needed),
	}, []Condition{separation}, map[string]float64{"probability": max(0, 1-6*m.delta)})
}

// theorem9 takes two assumptions from the proof, which has edge probabilities on either side of 1/2.
// Without them the statement is false: sparse communities with q = 0 are found far below its bound.
func (m *model) theorem9() Claim {
	const rounding = 1e-9
	d := m.commonD()
	sum := d * d * (m.P + m.Q)
	least := math.Sqrt(math.Ln2) / (2 * d * d * math.Sqrt(3*m.smallest()))
	return claim("Where the assumptions hold and the condition fails, no method labels every node correctly with probability 3/4. "+
		"The condition is necessary, not sufficient.",
		[]Condition{
			equal("k = 3", m.k, 3),
			m.equalD(),
			atLeast("p ≥ q", m.P, m.Q),
			compare("d²·(p + q) = 1, as in the proof", sum, "=", 1, math.Abs(sum-1) <= rounding),
			above("1/3 > d²·(p − q), as in the proof", 1.0/3, d*d*(m.P-m.Q)),
		},
		[]Condition{atLeast("p − q ≥ √ln 2 / (2d²·√(3n·w_min))", m.P-m.Q, least)}, nil)
}
