// Package truth holds the checks TRU-01 to TRU-05, which ask whether what a site
// declares is so. The scored checks follow their method's letter, by which markup
// can pass and still mislead; these say when it does. They score nothing, and each
// is NA when it has nothing to judge.
package truth

import "github.com/readiness/readiness/check"

// Checks returns the checks in the order of their ids, in a new slice.
func Checks() []check.Check {
	return []check.Check{valuesCheck(), pricesCheck(), ownerCheck(), businessCheck(), addressesCheck()}
}

// source is the Source of every check here.
const source = "Our own advice"
