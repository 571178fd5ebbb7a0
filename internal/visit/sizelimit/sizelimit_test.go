package sizelimit

import (
	"testing"

	"github.com/readiness/readiness/fetch"
)

func TestShares(t *testing.T) {
	usual := fetch.Limits{PageBytes: 15 << 20, RobotsBytes: 500 << 10, FileBytes: 2 << 20}
	raised := fetch.Limits{PageBytes: 60 << 20, RobotsBytes: 1000 << 10, FileBytes: 8 << 20}
	lowered := fetch.Limits{PageBytes: 3 << 10, RobotsBytes: 1 << 10, FileBytes: 2 << 10}
	for _, tc := range []struct {
		limits fetch.Limits
		home   int
		kib    [6]int64 // Card, Metadata, ForeignRobots, Page, File, Index
	}{
		{usual, 100 << 10, [6]int64{256, 64, 50, 5 << 10, 2 << 10, 10 << 10}},
		{usual, 10 << 20, [6]int64{256, 64, 50, 2 << 10, 512, 4 << 10}},
		{usual, 15 << 20, [6]int64{256, 64, 50, 1 << 10, 512, 2 << 10}},
		{raised, 3 << 20, [6]int64{1 << 10, 256, 100, 19 << 10, 8 << 10, 38 << 10}},
		{lowered, 3 << 10, [6]int64{2, 2, 1, 3, 2, 2 << 10}},
	} {
		l := tc.limits
		got := [6]int64{Card(l) >> 10, Metadata(l) >> 10, ForeignRobots(l) >> 10, Page(l, tc.home) >> 10, File(l, tc.home) >> 10, Index(l, tc.home) >> 10}
		if got != tc.kib {
			t.Errorf("%+v after %d bytes: %v KiB, want %v", l, tc.home, got, tc.kib)
		}
	}
}
