package main

import (
	"bufio"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readiness/readiness/fetch"
)

const consumerName = "workers"

// A batch is a queue of URLs, and a bucket that has room for one result for each.
type batch struct {
	name       string
	js         jetstream.JetStream
	sites      jetstream.Consumer
	results    jetstream.KeyValue
	lease      time.Duration
	maxPayload int64
}

func subject(name string) string { return "fleet." + name }

// key gives all spellings of a URL one name that a bucket accepts.
func key(url string) string {
	if u, _, err := fetch.ParseURL(url); err == nil {
		url = u.String()
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(url)))
}

// createBatch sets a batch up, and keeps whatever an earlier run left in it.
func createBatch(ctx context.Context, conn *nats.Conn, name string, replicas int, lease time.Duration) error {
	js, err := jetstream.New(conn)
	if err != nil {
		return err
	}
	if _, err := js.CreateOrUpdateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: name, Replicas: replicas, Compression: true}); err != nil {
		return err
	}
	queue, err := js.CreateOrUpdateStream(ctx, jetstream.StreamConfig{
		Name: name, Subjects: []string{subject(name)}, Retention: jetstream.WorkQueuePolicy, Replicas: replicas,
	})
	if err != nil {
		return err
	}
	_, err = queue.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
		Durable: consumerName, AckPolicy: jetstream.AckExplicitPolicy, AckWait: lease, MaxAckPending: -1,
	})
	return err
}

func openBatch(ctx context.Context, conn *nats.Conn, name string) (b *batch, err error) {
	b = &batch{name: name, maxPayload: conn.MaxPayload()}
	if b.js, err = jetstream.New(conn); err != nil {
		return nil, err
	}
	if b.sites, err = b.js.Consumer(ctx, name, consumerName); err != nil {
		return nil, err
	}
	b.lease = b.sites.CachedInfo().Config.AckWait
	b.results, err = b.js.KeyValue(ctx, name)
	return b, err
}

// lead queues a list, waits until the queue is empty, and prints every result.
func (b *batch) lead(ctx context.Context, list string, stdout io.Writer) error {
	if err := b.enqueue(ctx, list); err != nil {
		return err
	}
	if err := b.await(ctx); err != nil {
		return err
	}
	return b.print(ctx, stdout)
}

// enqueue reads one URL a line. To queue one again is harmless.
func (b *batch) enqueue(ctx context.Context, list string) error {
	file, err := os.Open(list)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		url := strings.Trim(lines.Text(), " \t\uFEFF")
		if url == "" || url[0] == '#' {
			continue
		}
		if _, err := b.js.Publish(ctx, subject(b.name), []byte(url), jetstream.WithMsgID(key(url))); err != nil {
			return fmt.Errorf("queueing the list: %w", err)
		}
	}
	return lines.Err()
}

// await returns when no site is queued or with a worker.
func (b *batch) await(ctx context.Context) error {
	queue, err := b.js.Stream(ctx, b.name)
	if err != nil {
		return err
	}
	for ctx.Err() == nil {
		// An error here is a cluster changing its leader, or the like.
		if info, err := queue.Info(ctx); err == nil && info.State.Msgs == 0 {
			return nil
		}
		pause(ctx, 200*time.Millisecond)
	}
	return ctx.Err()
}

func (b *batch) print(ctx context.Context, stdout io.Writer) error {
	watcher, err := b.results.WatchAll(ctx, jetstream.IgnoreDeletes())
	if err != nil {
		return err
	}
	defer func() { _ = watcher.Stop() }()
	for entry := range watcher.Updates() {
		if entry == nil { // which follows the last one stored
			return nil
		}
		if _, err := fmt.Fprintf(stdout, "%s\n", entry.Value()); err != nil {
			return err
		}
	}
	return fmt.Errorf("the results of %s were not all read; run again to print them", b.name)
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
