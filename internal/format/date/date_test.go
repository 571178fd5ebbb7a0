package date

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func TestISO(t *testing.T) {
	for text, want := range map[string]string{
		"2024":                              "2024-01-01T00:00:00Z",
		"2024-03":                           "2024-03-01T00:00:00Z",
		"2024-02-29":                        "2024-02-29T00:00:00Z",
		"20240309":                          "2024-03-09T00:00:00Z",
		"2024-069":                          "2024-03-09T00:00:00Z",
		"2024-W10-6":                        "2024-03-09T00:00:00Z",
		"2020W537":                          "2021-01-03T00:00:00Z",
		"2025-W01":                          "2024-12-30T00:00:00Z",
		"2024-03-09T10":                     "2024-03-09T10:00:00Z",
		"2024-03-09T10:20Z":                 "2024-03-09T10:20:00Z",
		"2024-03-09T10:20+05:30":            "2024-03-09T04:50:00Z",
		"2024-03-09T10:20:30":               "2024-03-09T10:20:30Z",
		"2024-03-09T23:20:30-0800":          "2024-03-10T07:20:30Z",
		"2024-03-09T10:20:30,5+01":          "2024-03-09T09:20:30.5Z",
		"2024-03-09T10:20:30.123456789012Z": "2024-03-09T10:20:30.123456789Z",
		"20240309T102030Z":                  "2024-03-09T10:20:30Z",
		"2024-03-09T24:00":                  "2024-03-10T00:00:00Z",
		"2016-12-31T23:59:60Z":              "2017-01-01T00:00:00Z",
	} {
		if got, ok := Parse(" " + text + "\n"); !ok || got.Format(time.RFC3339Nano) != want || !IsISO(text+" ") {
			t.Errorf("%q: got %v, %t, ISO %t; want %s", text, got, ok, IsISO(text), want)
		}
	}
}

func TestOtherSpellings(t *testing.T) {
	for want, texts := range map[string][]string{
		"2024-03-09T00:00:00Z": {
			"2024/03/09", "2024.3.9", "2024-3-9", "2024-03-09Z", "2024年3月9日", "2024년 3월 9일", "2024-Mar-09",
			"9 March 2024", "March 9, 2024", "Mar. 9th, 2024", "Saturday, the 9th of MARCH 2024", "09-Mar-24", "9/Mar/2024",
			"9. März 2024", "9 mars 2024", "9 de marzo de 2024", "9\u00a0Mar\u00a02024", "March 9, 2024 12:00 a.m.", "09MAR2024",
		},
		"2024-03-25T00:00:00Z": {"25/03/2024", "03/25/2024", "25.3.2024", "3-25-2024"},
		"2024-03-03T00:00:00Z": {"03/03/2024"},
		"2024-03-01T00:00:00Z": {"March 2024", "2024-03-01+00:00"},
		"2024-03-09T05:00:00Z": {"2024-03-09-05:00"},
		"1994-11-06T08:49:37Z": {
			"Sun, 06 Nov 1994 08:49:37 GMT", "Sunday, 06-Nov-94 08:49:37 GMT", "Sun Nov  6 08:49:37 1994",
			"6 Nov 94 00:49:37 PST", "Sun, 6 Nov 1994 03:49:37 -0500", "Sun Nov 06 03:49:37 -0500 1994", "Sun Nov 6 09:49:37 CET 1994",
			"1994-11-06 08:49:37", "1994-11-06t08:49:37z", "1994-11-06 09:49:37 +0100 CET", "1994-11-06 08:49:37 UTC",
			"1994-11-06T09:49:37+01:00[Europe/Paris]", "1994-11-06T09:49:37+1:00", "1994-11-06T08:49:37+00:00Z",
			"Sun Nov 06 1994 09:49:37 GMT+0100 (Central European Standard Time)", "6 Nov 1994 08:49:37 XYZT",
		},
		"2024-03-09T15:04:00Z": {"March 9, 2024 at 3:04 PM", "3:04pm, 9 March 2024", "2024-03-09 15:04"},
	} {
		for _, text := range texts {
			if got, ok := Parse(text); !ok || got.Format(time.RFC3339) != want || IsISO(text) {
				t.Errorf("%q: got %v, %t, ISO %t; want %s", text, got, ok, IsISO(text), want)
			}
		}
	}
}

func TestRefused(t *testing.T) {
	for _, text := range []string{
		"01/02/2024", "1.2.2024", "01-02-2024 10:00", "25/03/24", "24-03-09", "March 9", "9 March", "03/09",
		"", "last week", "yesterday", "1709942400", "202403", "2024069", "12345", "10:20", "v1.2.2024", "2024-03-09 or so",
		"0000-00-00", "0001-01-01T00:00:00Z", "2023-02-29", "1900-02-29", "2024-13-01", "2024-04-31", "2024-25-03", "13/13/2024",
		"2023-366", "2024-000", "2024-W53", "2024-W10-8", "2024-03-", "2024-03T10:00", "March April 2024", "9 March 2024 2025",
		"2024-03-09T25:00", "2024-03-09T24:01", "2024-03-09T10:60", "2024-03-09T10:00+24:00", "2024-03-09 13:00 pm",
		"9999-12-31T23:59:59-01:00", "2024-03-09T10:00:00." + strings.Repeat("0", maxLength),
	} {
		if got, ok := Parse(text); ok || !got.IsZero() || IsISO(text) {
			t.Errorf("%q: got %v, %t, ISO %t", text, got, ok, IsISO(text))
		}
	}
}

func TestReadsWhatTimeWrites(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		want := time.Unix(86400+r.Int64N(3e9), 0)
		zoned := want.In(time.FixedZone("", (r.IntN(96)-44)*900))
		for _, text := range []string{
			zoned.Format(time.RFC3339), zoned.Format(time.RFC1123Z), zoned.Format(time.RubyDate), zoned.Format("20060102T150405Z0700"),
			zoned.Format("January 2, 2006 3:04:05 PM -07:00"), want.UTC().Format(time.RFC850), want.UTC().Format(time.UnixDate), want.UTC().String(),
		} {
			if got, ok := Parse(text); !ok || !got.Equal(want) {
				t.Fatalf("%q: got %v, %t", text, got, ok)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"2024-03-09T10:20:30.5+01:00", "2024-W10-6", "Sunday, 06-Nov-94 08:49:37 GMT", "3:04 p.m. 9 März 2024"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, ok := Parse(text)
		if _, err := got.MarshalJSON(); err != nil || ok == got.IsZero() || IsISO(text) && !ok {
			t.Errorf("got %v, %t, ISO %t, %v", got, ok, IsISO(text), err)
		}
		if want, err := time.Parse(time.RFC3339, text); err == nil && ok && !got.Equal(want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	const spelled = "Sun, 06 Nov 1994 08:49:37 GMT"
	for _, bench := range [][2]string{{"iso", "2024-03-09T10:20:30+01:00"}, {"spelled", spelled}, {"ten times", strings.Repeat(spelled, 10)}} {
		b.Run(bench[0], func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Parse(bench[1])
			}
		})
	}
}
