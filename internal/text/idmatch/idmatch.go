// Package idmatch finds checks by their ids or the starts of them.
package idmatch

import (
	"fmt"
	"slices"
	"strings"
)

// Expand returns the ids that the patterns name, in any case. A pattern that is a
// whole id names only that one, so "X-1" leaves "X-10" alone. One that names
// nothing is an error. Those of the ids that are also in later are named only by a
// pattern that names no other, so that adding them changed the meaning of no pattern.
func Expand(patterns, ids []string, later ...string) (map[string]bool, error) {
	established := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return slices.Contains(later, id) })
	named := map[string]bool{}
	for _, typed := range patterns {
		found := match(strings.TrimSpace(typed), established)
		if len(found) == 0 {
			found = match(strings.TrimSpace(typed), ids)
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%q matches no check; give an id or the start of one, such as %s", typed, families(ids))
		}
		for _, id := range found {
			named[id] = true
		}
	}
	return named, nil
}

func match(pattern string, ids []string) (found []string) {
	for _, id := range ids {
		if strings.EqualFold(id, pattern) {
			return []string{id}
		}
		if pattern != "" && len(id) > len(pattern) && strings.EqualFold(id[:len(pattern)], pattern) {
			found = append(found, id)
		}
	}
	return found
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
