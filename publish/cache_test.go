package publish

import (
	"strings"
	"testing"
)

func TestTheCacheConvertsOnceAndIsBounded(t *testing.T) {
	c, conversions := newCache(3000), 0
	converts := func(key byte, keep bool, size int) bool {
		before := conversions
		c.get(t.Context(), cacheKey{key}, keep, func() *conversion {
			conversions++
			return &conversion{text: strings.Repeat("x", size)}
		})
		return conversions > before
	}
	for i, step := range []struct {
		key        byte
		keep, want bool
		size       int
	}{
		{1, true, true, 1000}, {1, true, false, 1000}, {2, true, true, 1000}, {1, true, false, 1000},
		{3, true, true, 1000}, {1, true, false, 1000}, {2, false, true, 1000}, {2, false, true, 1000},
		{4, true, true, 9000}, {4, true, true, 9000}, {1, true, false, 1000},
	} {
		if converts(step.key, step.keep, step.size) != step.want {
			t.Errorf("step %d: want a conversion: %v", i, step.want)
		}
	}
}
