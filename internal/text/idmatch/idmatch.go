// Package idmatch finds checks by their ids or the starts of them.
package idmatch

import (
	"fmt"
	"slices"
	"strings"
)

// Expand returns the ids that the patterns name, in any case. A pattern that is a
// whole id names only that one, so "X-1" leaves "X-10" alone. One that names
// nothing is an error.
func Expand(patterns, ids []string) (map[string]bool, error) {
	named := map[string]bool{}
	for _, typed := range patterns {
		pattern := strings.TrimSpace(typed)
		if i := slices.IndexFunc(ids, func(id string) bool { return strings.EqualFold(id, pattern) }); i >= 0 {
			named[ids[i]] = true
			continue
		}
		matched := false
		for _, id := range ids {
			if pattern != "" && len(id) > len(pattern) && strings.EqualFold(id[:len(pattern)], pattern) {
				named[id], matched = true, true
			}
		}
		if !matched {
			return nil, fmt.Errorf("%q matches no check; give an id or the start of one, such as %s", typed, families(ids))
		}
	}
	return named, nil
}

func families(ids []string) string {
	var names []string
	for _, id := range ids {
		if name, _, _ := strings.Cut(id, "-"); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}
