// Package tuning holds the default method's constants that were chosen by experiment, each with its reason.
// None is for one graph. Sizes of buffers, and a few details of one function, stand beside the code that uses them.
package tuning

// The budget. Optional work is counted in visits of an entry, of which an edge has two, so effort falls
// smoothly as graphs grow.
const (
	// Budget is about a second of work.
	Budget = 1 << 29
	// StartPasses is what the eigenvectors and beliefs of several starts take, with k given.
	StartPasses = 256
	// SmallGraphPasses marks the graphs that take a millisecond or two even with every node in every step.
	SmallGraphPasses = 1 << 13
	// RerunEntries is what the reruns for confidence may read in all, on a graph too small for a sixth of it to do.
	RerunEntries = 1 << 18
)

// Weights.
const (
	// Evenness is the least share of the edges that the heavy ones leave counting, once the weights are tempered.
	// Less lets a few heavy edges hide the rest, and more flattens weights that are the signal.
	Evenness = 0.92
	// OutlierShare is the heaviest share of the weights, which count only by their logarithm,
	// lest each make a community of its two ends.
	OutlierShare = 0.01
	// HubReach is the share of the nodes from which a hub's edges say nothing of any community.
	HubReach = 0.8
	// DenseInverseDispersion is that from which a graph counts as dense: about a third of its pairs are edges.
	DenseInverseDispersion = 1.5
	// SureInverseDispersion is that from which single edges say more than the couplings of belief propagation can hold.
	SureInverseDispersion = 8
	// MostInverseDispersion keeps log likelihoods finite where the weights have no noise at all.
	MostInverseDispersion = 1024
)

// The survey.
const (
	// Wedges is the sample for the clustering coefficient, which resolves a hundredth.
	Wedges = 1000
	// TriangleExcess is how many times its share of triangles a few planted communities give a graph at most.
	TriangleExcess = 3
	// TreeLikeClustering is the coefficient under which neighbors' messages are nearly independent.
	TreeLikeClustering = 0.15
	// EdgeMargin is how far noise passes the edge of the spectrum, in units of n^(−2/3).
	EdgeMargin = 2
	// SurveyPasses times ln n lets a signal a few thousandths above the edge show.
	SurveyPasses = 7
	// SurveyNodes is the n past which the wait stops growing, so that time stays linear in the edges.
	SurveyNodes = 50_000
	// Surprise is the growth by which a vector shows that it holds something new.
	Surprise = 4
	// OutOfBulk is the Ritz value from which a vector is no longer mostly noise.
	OutOfBulk = 0.6
	// FaintSignal is the eigenvalue under which labels cost more to write down than they tell of the edges.
	FaintSignal = 1.15
	// PlainSignal is that from which they pay, and PlainPasses is how long such a signal takes to show.
	PlainSignal, PlainPasses = 1.3, 14
	// RewiredNodes is the size under which the survey misses communities that the test by rewiring finds.
	RewiredNodes = 3000
	// Rewirings estimate the spread of a random graph's modularity. A graph must stand RewiredDeviations
	// above their mean, which chance gives about once in 500.
	Rewirings, RewiredDeviations = 12, 4
	// TinyNodes is that under which the survey also miscounts.
	TinyNodes = 100
	// ToyNodes is the size under which no test has power. There a modularity of ToyModularity, just under that
	// of two linked triangles, is enough.
	ToyNodes, ToyModularity = 12, 1.0 / 3
)

// Starts.
const (
	// CoreShare is the least share of the entries whose nodes form the core, which has a sixteenth of the edges.
	CoreShare = 0.25
	// CoreDegree is the mean degree at which the core shows its communities plainly.
	CoreDegree = 20
	// CoreNodes is the fewest that a community may have in the core, or another may have none.
	CoreNodes = 10
	// FewCommunities is the most for which k-means finds each without spare groups.
	FewCommunities = 12
	// ManyCommunities is the most that are looked for in the survey's vectors.
	ManyCommunities = 192
	// SpareGroups is how many groups a start makes for each community, so that each gets at least one.
	SpareGroups = 3
	// MostVectors bounds the eigenvectors of a start, whose dense algebra grows as their square.
	MostVectors = 48
	// KMeansSample is the points for each center that fix it to a tenth of its spread.
	KMeansSample = 100
	// ClearCut is how many times smaller a start's normalized cut must be to overrule the likelihood.
	ClearCut = 3
)

// Moves and mergers.
const (
	// GroupSweeps is those on each level, each way. Single nodes get one fewer on the way down, where
	// moves are dear and groups will do the rest.
	GroupSweeps = 2
	// FewMoves is the share of the volume under which another greedy sweep is not worth its time.
	FewMoves = 0.02
	// SampleEntries is the entries for each community that fix its rate to a twentieth.
	SampleEntries = 400
	// LeastContrast is how much denser than its surroundings a community must be, however significant less may be.
	LeastContrast = 0.02
	// SureContrast is that from which a division always stands. The bound for noise passes 1 on sparse graphs.
	SureContrast = 0.85
	// FiniteSize times n^(−2/3) is by how much the best cut of n random nodes falls short of the limit.
	// It is 0.7 for a complete graph with Gaussian weights, which leaves small sparse graphs in too many parts.
	FiniteSize = 0.5
	// FragmentShare is the share of a typical community under which a group is too small to be judged by itself.
	FragmentShare = 0.2
	// FlatHeterogeneity is the relative variance of the rates between groups under which they are taken for equal.
	FlatHeterogeneity = 0.05
	// LooseCut is the share by which dividing planted communities that modularity has joined
	// adds to the cut edges at most. In real graphs it adds half or more.
	LooseCut = 0.25
	// MildHeterogeneity is that under which the block model still serves, if no community divides.
	MildHeterogeneity = 0.25
)

// Beliefs and confidence.
const (
	// SettledLead is the lead, in bits, of a node that needs no further look.
	SettledLead = 12
	// SparseDegree is the mean degree under which whole branches can agree on a wrong label, so that none is settled.
	SparseDegree = 8
	// StartDoubt and FaintStartDoubt are the beliefs that a start's labels are wrong.
	StartDoubt, FaintStartDoubt = 0.2, 0.5
	// BeliefSweeps and BeliefTolerance bound the propagation on a large graph. The tolerance is a mean squared change.
	BeliefSweeps, BeliefTolerance = 30, 5e-4
	// StartSweeps is enough to rank starts, and SmoothingSweeps to redraw borders.
	StartSweeps, SmoothingSweeps = 8, 3
	// BorderLead is the lead, in deviations of its weight, under which a node takes part in smoothing.
	BorderLead = 1
	// LeastBeliefLead is how much likelier another label must be for a node to give up the one that it had.
	LeastBeliefLead = 0.1
	// MostReruns is past the point at which one more improves the ranking of the nodes.
	MostReruns = 6
	// The log odds, in bits, that a node keeps its community: a base, and the weights of its share of the reruns,
	// of that share nearby, and of log₂ of its degree. They are a logistic fit on eleven real graphs.
	StabilityBase, StabilityOwn, StabilityNearby, StabilityDegree = -1.75, 2.6, 3.3, 0.25
)

// Levels.
const (
	// LevelStep is the ratio of the resolutions of a community's parts and of the level between it and them.
	LevelStep = 2.5
	// LevelRatio is how many times fewer communities a coarser level must have to be worth keeping.
	LevelRatio = 1.5
)

// A series.
const (
	// Inertia is the price, in edges, of leaving the previous community. It stops ties and near ties from flipping.
	Inertia = 0.23
	// RedrawPrice multiplies it for taking a cold search whole. Two of those differ in many nodes and little in quality.
	RedrawPrice = 5
	// UsualChange is the share of the nodes that can be new or move before a cold search may do better.
	UsualChange = 0.05
)

// Two-sided and directed graphs.
const (
	// DegreeShare is the share of a vector's variance that the degrees must explain for it to tell only of them.
	// In noise with hubs they explain over 0.8, and in planted groups under 0.3.
	DegreeShare = 0.65
	// RatePrior is the edges added to each cell of the table between groups, as in Jeffreys's prior.
	RatePrior = 0.5
	// MixturePrior is the edges added to each node's count in each community. From 0.1 to 1 the results are alike.
	MixturePrior = 0.5
	// RefiningSweeps is past the point at which a start's labels still improve.
	RefiningSweeps = 12
	// DirectionEdges is how many of a node's arcs count toward whether it is a sender or a receiver. Two tell pure
	// senders from pure receivers, and are too few to divide a group whose members merely lean one way or the other.
	DirectionEdges = 2
	// CoarseYield is the share of what all the labels tell, for each nat of theirs, that one more division must tell
	// where the block model holds only roughly. Planted divisions tell about as much as each other.
	CoarseYield = 0.5
	// InertiaBits is the lead that another group needs over a node's previous one: odds of two to one.
	InertiaBits = 1
)
