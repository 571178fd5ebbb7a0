package publish

import (
	"container/list"
	"context"
	"crypto/sha256"
	"runtime"
	"sync"
)

type cacheKey [sha256.Size]byte

// A cache keeps the conversions last used, up to so many bytes. It also bounds how many
// are made at once, since each holds a page's tree.
type cache struct {
	turns chan struct{}

	mu         sync.Mutex
	size, room int
	entries    map[cacheKey]*list.Element
	byUse      list.List // of cacheEntry, the last used first
}

type cacheEntry struct {
	key cacheKey
	*conversion
}

func (e cacheEntry) size() int {
	const bookkeeping = 400
	return len(e.text) + len(e.declared) + bookkeeping
}

func newCache(bytes int) *cache {
	return &cache{turns: make(chan struct{}, runtime.GOMAXPROCS(0)), size: bytes, room: bytes, entries: map[cacheKey]*list.Element{}}
}

// get returns the conversion under key, which it makes if need be, and keeps if told to.
// It returns nil if convert does, or ctx ends.
func (c *cache) get(ctx context.Context, key cacheKey, keep bool, convert func() *conversion) *conversion {
	if found := c.find(key); found != nil {
		return found
	}
	select {
	case c.turns <- struct{}{}:
		defer func() { <-c.turns }()
	case <-ctx.Done():
		return nil
	}
	if found := c.find(key); found != nil { // made during the wait
		return found
	}
	made := convert()
	if made != nil && keep {
		c.add(cacheEntry{key, made})
	}
	return made
}

func (c *cache) find(key cacheKey) *conversion {
	c.mu.Lock()
	defer c.mu.Unlock()
	element := c.entries[key]
	if element == nil {
		return nil
	}
	c.byUse.MoveToFront(element)
	return element.Value.(cacheEntry).conversion
}

func (c *cache) add(entry cacheEntry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries[entry.key] != nil || entry.size() > c.size {
		return
	}
	c.entries[entry.key], c.room = c.byUse.PushFront(entry), c.room-entry.size()
	for c.room < 0 {
		oldest := c.byUse.Remove(c.byUse.Back()).(cacheEntry)
		delete(c.entries, oldest.key)
		c.room += oldest.size()
	}
}
