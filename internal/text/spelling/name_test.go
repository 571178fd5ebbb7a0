package spelling

import (
	"fmt"
	"strings"
	"testing"
)

func TestSameName(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       bool
	}{
		{"Möller & Söhne Pty. Ltd.", "MOLLER AND SOHNE | Furniture", true},
		{"Heron and Crane", "Heron&Crane", true},
		{"Heron, Inc.", "Home|Heron", true},
		{"Heron L.L.C.", "Heron", true},
		{"Airone S.p.A.", "Airone", true},
		{"Héron S.à r.l.", "heron", true},
		{"Héron S.A.S.", "heron", true},
		{"Hejre A/S", "Hejre", true},
		{"Reiher GmbH & Co. KG", "Reiher – Start", true},
		{"Straße 9", "STRASSE 9", true},
		{"Łódź Ørsted Æble", "lodz orsted aeble", true},
		{"IŞIK İnşaat", "Işık inşaat", true},
		{"ΟΔΟΣ", "Οδός", true},
		{"Ｈｅｒｏｎ", "heron", true},
		{"Heron", "Heron™ kettles", true},
		{"Heron®", "Heron", true},
		{"Heron", "He\u00ADron", true},
		{"Joe's Diner", "Joe’s diner", true},
		{"Heron &amp; Crane", "Heron & Crane", true},
		{"Joe&#039;s", "Joe's", true},
		{"Limited", "Limited | Home", true},
		{"青鷺", "株式会社青鷺の公式サイト", true},
		{"ｻｷﾞ", "サギ商店", true},
		{"Heron", "Heron公式サイト", true},
		{"นกกระสา", "ร้านนกกระสาออนไลน์", true},
		{"왜가리", "왜가리 | 홈", true},
		{"مَتجر البلشون", "متجر البلشون", true},

		{"Alder Inc.", "Alderney furniture", false},
		{"Heron Works", "Heron", false},
		{"Heron Works", "Works Heron", false},
		{"Heron 2", "Heron 21", false},
		{"Co Heron", "Heron", false},
		{"Tesco", "Tes", false},
		{"Limited", "Heron", false},
		{"サキ", "サギ", false},
		{"कल", "काल", false},
		{"왜가", "왜가리", false},
		{"", "Heron", false},
		{"—", "—", false},
		{"Heron", "", false},
	} {
		if got := SameName(c.name, c.text); got != c.want {
			t.Errorf("SameName(%q, %q) = %v", c.name, c.text, got)
		}
	}
}

func FuzzSameName(f *testing.F) {
	for _, name := range []string{"Möller & Co. KG", "青鷺", "a.b. a.b.", "\xff™"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if len(name) < maxCompared/2 && len(words(name)) > 0 && !SameName(name, "Home | "+name+" | Shop") {
			t.Errorf("%q is not found in a title that holds it", name)
		}
	})
}

func BenchmarkSameName(b *testing.B) {
	for _, times := range []int{1, 10} {
		title := strings.Repeat("Gartenmöbel aus Eiche | ", times) + "Reiher & Söhne"
		b.Run(fmt.Sprintf("x%d", times), func(b *testing.B) {
			for b.Loop() {
				SameName("Reiher & Söhne GmbH", title)
			}
		})
	}
}

func TestSpacingArticlesAndDomainEndings(t *testing.T) {
	for _, tc := range []struct {
		name, text string
		want       bool
	}{
		{"North Peak Ltd", "NorthPeak | Tents", true}, {"NorthPeak", "Tents by North Peak", true}, {"North Peak Co", "NorthPeakCo", true},
		{"The Courier", "News - Courier", true}, {"Courier", "TheCourier", true}, {"The The", "Theory", false},
		{"Alder.com, Inc.", "Alder: stools", true}, {"www.alder.co.uk", "Alder", true}, {"Alder", "Alder.io", true},
		{"Art Well", "Smart wellness", false}, {"Art Well", "Art wellness", false}, {"Node.js", "Node", false}, {"J.Law", "Plan J", false},
	} {
		if got := SameName(tc.name, tc.text); got != tc.want {
			t.Errorf("SameName(%q, %q) = %v", tc.name, tc.text, got)
		}
	}
}
