package visit

import (
	"encoding/binary"
	"iter"
	"time"

	"github.com/readiness/readiness/sitemap"
)

// Entries holds a sitemap's entries in a few bytes each, by keeping of every address
// only what differs from the one before.
type Entries struct {
	// Dropped counts the entries for which there was no room.
	Dropped int

	data []byte
	last string
}

func (e *Entries) add(entry sitemap.Entry, room int) {
	if e.Dropped > 0 || len(e.data)+len(entry.Loc) > room {
		e.Dropped++
		return
	}
	shared := 0
	for shared < min(len(e.last), len(entry.Loc)) && e.last[shared] == entry.Loc[shared] {
		shared++
	}
	var seconds int64
	if !entry.LastMod.IsZero() {
		seconds = entry.LastMod.Unix()
	}
	for _, number := range [...]int64{int64(shared), int64(len(entry.Loc) - shared), int64(entry.Line), seconds} {
		e.data = binary.AppendVarint(e.data, number)
	}
	e.data, e.last = append(e.data, entry.Loc[shared:]...), entry.Loc
}

// All yields the entries in their order.
func (e *Entries) All() iter.Seq[sitemap.Entry] {
	return func(yield func(sitemap.Entry) bool) {
		rest, last := e.data, ""
		next := func() int64 {
			number, size := binary.Varint(rest)
			rest = rest[size:]
			return number
		}
		for len(rest) > 0 {
			shared, own, line, seconds := next(), next(), next(), next()
			entry := sitemap.Entry{Loc: last[:shared] + string(rest[:own]), Line: int(line)}
			if seconds != 0 {
				entry.LastMod = time.Unix(seconds, 0).UTC()
			}
			if rest, last = rest[own:], entry.Loc; !yield(entry) {
				return
			}
		}
	}
}
