// Command fleet shares the audits of a list between processes, or machines, through
// a NATS JetStream work queue.
//
//	fleet run [flags] LIST   queue the sites, help with them, and print the results
//	fleet work [flags]       audit sites from the queue until stopped
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/readiness/readiness/fetch"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		log.Fatal(err)
	}
}

func run(ctx context.Context, args []string, stdout io.Writer) error {
	usage := errors.New("usage: fleet run [flags] LIST, or fleet work -nats URL [flags]")
	if len(args) == 0 {
		return usage
	}
	flags := flag.NewFlagSet("fleet "+args[0], flag.ContinueOnError)
	url := flags.String("nats", "", "the `URL` of a NATS cluster with JetStream (default: a server in this process, on loopback)")
	store := flags.String("store", "fleet-data", "the `folder` of the server in this process")
	name := flags.String("batch", "audits", "the `name` of the batch; its results are kept under it")
	replicas := flags.Int("replicas", 1, "how many servers of a cluster keep the batch (run only)")
	lease := flags.Duration("lease", 30*time.Second, "how long a silent worker keeps its site (run only)")
	workers := flags.Int("workers", 16, "how many sites this process audits at once")
	private := flags.Bool("allow-private", false, "allow private addresses and any port")
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	leads := args[0] == "run" && flags.NArg() == 1
	if !leads && (args[0] != "work" || flags.NArg() > 0 || *url == "") {
		return usage
	}

	if *url == "" {
		embedded, err := startServer(*store)
		if err != nil {
			return err
		}
		defer embedded.WaitForShutdown()
		defer embedded.Shutdown()
		*url = embedded.ClientURL()
		log.Printf("more workers can join with: fleet work -nats %s -batch %s", *url, *name)
	}
	conn, err := nats.Connect(*url, nats.MaxReconnects(-1))
	if err != nil {
		return fmt.Errorf("connecting to NATS: %w", err)
	}
	defer conn.Close()
	if leads {
		if err := createBatch(ctx, conn, *name, *replicas, *lease); err != nil {
			return fmt.Errorf("creating the batch %s: %w", *name, err)
		}
	}
	b, err := openBatch(ctx, conn, *name)
	if err != nil {
		return fmt.Errorf("opening the batch %s, which fleet run creates: %w", *name, err)
	}

	var working sync.WaitGroup
	defer working.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	for range *workers {
		working.Go(func() { b.work(ctx, fetch.Policy{AllowPrivate: *private}) })
	}
	if !leads {
		<-ctx.Done()
		return nil
	}
	return b.lead(ctx, flags.Arg(0), stdout)
}

// startServer starts a NATS server on a free port of loopback.
func startServer(store string) (*server.Server, error) {
	s, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: store, NoSigs: true})
	if err != nil {
		return nil, err
	}
	if s.Start(); !s.ReadyForConnections(30 * time.Second) {
		s.Shutdown()
		return nil, fmt.Errorf("the NATS server did not start; check that %s can be written", store)
	}
	return s, nil
}
