package result

import (
	"fmt"

	"github.com/eigencut/eigencut/internal/engine"
)

// AtLevel returns the clustering with one level of its hierarchy as its communities. Nil keeps the answer's own level.
func (c Clustering) AtLevel(level *int) (Clustering, error) {
	count := len(c.Result.Levels)
	switch {
	case level == nil:
	case count == 0:
		return c, &engine.UnfitError{Detail: "this result has no levels: leave level out, or run the job with levels=true"}
	case *level >= count:
		return c, &engine.UnfitError{Detail: fmt.Sprintf("level is %d, but this result has the levels 0 to %d", *level, count-1)}
	}
	c.level = level
	return c, nil
}

func answerOf(result *engine.Result) engine.Level {
	return engine.Level{Labels: result.Labels, Communities: result.Communities}
}

// isAnswer reports whether the communities are those that the method gave, and not another level's.
func (c *Clustering) isAnswer() bool {
	return c.level == nil || *c.level == *c.Result.Summary.Level
}

// partition returns the communities that questions are about.
func (c *Clustering) partition() engine.Level {
	if c.isAnswer() {
		return answerOf(c.Result)
	}
	return c.Result.Levels[*c.level]
}

// confidence is nil on every level but the answer's, which is the one that it was worked out for.
func (c *Clustering) confidence() []float32 {
	if c.isAnswer() {
		return c.Result.Confidence
	}
	return nil
}

// depth is the partition's level. The result must have levels.
func (c *Clustering) depth() int {
	if c.level == nil {
		return *c.Result.Summary.Level
	}
	return *c.level
}

// parentOf returns the community that holds one of the given level on the level above, or -1 on level 0.
func (c *Clustering) parentOf(level int, community engine.Community) int32 {
	if level == 0 {
		return -1
	}
	return c.Result.Levels[level-1].Labels[community.Central[0]]
}

// children lists, by parent, the communities of the next finer level.
func (c *Clustering) children() (map[int32][]int32, error) {
	const childBytes = 96
	below := c.depth() + 1
	if below == len(c.Result.Levels) {
		return nil, nil
	}
	communities := c.Result.Levels[below].Communities
	if err := c.reserve(childBytes * int64(len(communities))); err != nil {
		return nil, err
	}
	children := map[int32][]int32{}
	for _, child := range communities {
		parent := c.parentOf(below, child)
		children[parent] = append(children[parent], child.Number)
	}
	return children, nil
}
