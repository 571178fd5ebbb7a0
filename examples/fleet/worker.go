package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch"
)

// maxDeliveries keeps a site that brings its worker down from bringing them all down.
const maxDeliveries = 5

// work audits one site after another until ctx ends.
func (b *batch) work(ctx context.Context, policy fetch.Policy) {
	for ctx.Err() == nil {
		// One at a time, so that no lease runs out in a buffer.
		msg, err := b.sites.Next(jetstream.FetchMaxWait(time.Second))
		if err == nil {
			err = b.handle(ctx, msg, policy)
		}
		if err != nil && !errors.Is(err, nats.ErrTimeout) && ctx.Err() == nil {
			log.Print(err) // the site comes round again when its lease ends
			pause(ctx, time.Second)
		}
	}
}

// handle stores the result first and acknowledges second, so that a crash loses no
// site. A site may then be delivered twice, but Create stores only one result.
func (b *batch) handle(ctx context.Context, msg jetstream.Msg, policy fetch.Policy) error {
	url := string(msg.Data())
	if _, err := b.results.Get(ctx, key(url)); err == nil {
		return msg.DoubleAck(ctx)
	}
	renewing, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		for pause(renewing, b.lease/3); renewing.Err() == nil; pause(renewing, b.lease/3) {
			_ = msg.InProgress() // at worst the site is audited twice
		}
	}()

	result, err := b.audit(ctx, msg, policy)
	if ctx.Err() != nil {
		return msg.Nak() // being stopped is no fault of the site's
	}
	if err != nil {
		result, _ = json.Marshal(map[string]string{"url": url, "error": err.Error()})
	}
	if _, err := b.results.Create(ctx, key(url), result); err != nil && !errors.Is(err, jetstream.ErrKeyExists) {
		return fmt.Errorf("storing a result: %w", err)
	}
	return msg.DoubleAck(ctx)
}

func (b *batch) audit(ctx context.Context, msg jetstream.Msg, policy fetch.Policy) ([]byte, error) {
	if meta, err := msg.Metadata(); err == nil && meta.NumDelivered > maxDeliveries {
		return nil, fmt.Errorf("%d workers took the site, and none finished it", maxDeliveries)
	}
	fetcher := fetch.NewHTTP(fetch.HTTPOptions{Policy: policy})
	defer fetcher.Close()
	report, err := readiness.Audit(ctx, string(msg.Data()), readiness.Options{Fetcher: fetcher, Resolver: net.DefaultResolver})
	if err != nil {
		return nil, err
	}
	result, err := json.Marshal(report)
	if int64(len(result)) > b.maxPayload-1024 { // which leaves room for headers
		return nil, fmt.Errorf("the report has %d bytes; raise the NATS server's max_payload", len(result))
	}
	return result, err
}
