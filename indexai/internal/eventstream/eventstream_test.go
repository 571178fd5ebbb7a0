package eventstream

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

var streams = map[string][]string{
	"":                      nil,
	"data: a\n\ndata:b\n\n": {"a", "b"},
	"\uFEFFdata:  a\r\ndata\r\ndata: b\r\n\r\n": {" a\n\nb"},
	"data: a\r\rdata: b\r\r":                    {"a", "b"},
	": note\n\nevent: x\nid: 1\n\nData: a\n\n":  nil,
	"id: 1\ndata:\n\n":                          {""},
	"data: a: b":                                {"a: b"},
}

func collect(r io.Reader) (events []string, err error) {
	for data, err := range Data(r) {
		if err != nil {
			return events, err
		}
		events = append(events, data)
	}
	return events, nil
}

func TestData(t *testing.T) {
	for stream, want := range streams {
		if got, err := collect(strings.NewReader(stream)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v; want %q", stream, got, err, want)
		}
	}
}

func TestBrokenStreamLosesItsLastEvent(t *testing.T) {
	broken := fmt.Errorf("reset: %w", io.EOF)
	got, err := collect(io.MultiReader(strings.NewReader("data: a\r\rdata: b\n"), iotest.ErrReader(broken)))
	if !errors.Is(err, broken) || !slices.Equal(got, []string{"a"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzData(f *testing.F) {
	for stream := range streams {
		f.Add(stream)
	}
	f.Fuzz(func(t *testing.T, stream string) {
		want, _ := collect(strings.NewReader(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(stream)))
		if got, err := collect(iotest.OneByteReader(strings.NewReader(stream))); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %q, %v; with plain line ends, %q", got, err, want)
		}
	})
}

func BenchmarkData(b *testing.B) {
	for _, n := range []int{100, 1000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			stream := strings.Repeat("event: message\ndata: {\"method\":\"notifications/progress\"}\n\n", n)
			b.SetBytes(int64(len(stream)))
			for b.Loop() {
				if events, _ := collect(strings.NewReader(stream)); len(events) != n {
					b.Fatal(len(events))
				}
			}
		})
	}
}
