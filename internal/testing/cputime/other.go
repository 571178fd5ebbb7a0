//go:build !unix

package cputime

import "time"

// Used is zero where it cannot be read finely, which leaves memory alone to be judged.
func Used() time.Duration { return 0 }
