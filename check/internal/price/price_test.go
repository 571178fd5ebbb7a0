package price

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/readiness/readiness/page"
)

// marked makes a Text in which "|" is an inline tag and "^" opens a superscript.
func marked(s string) Text {
	var t Text
	for {
		i := strings.IndexAny(s, "|^")
		if i < 0 {
			t.Value += s
			return t
		}
		t.Value += s[:i]
		t.Edges = append(t.Edges, page.Edge{Offset: len(t.Value), Superscript: s[i] == '^'})
		s = s[i+1:]
	}
}

func TestStructured(t *testing.T) {
	for text, want := range map[string]Amount{
		"19.99": "19.99", "19,99": "19.99", " 019.90 ": "19.9", "1,299.00": "1299", "1.299,00": "1299", "1.299": "1.299", "1,299": "1299",
		"1.299.000": "1299000", "1 299,5": "1299.5", "1\u202F299": "1299", "1'299.50": "1299.5", "1,23,456": "123456", "0,299": "0.299",
		"1234,567": "1234.567", "0": "0", "0.00": "0", "-0": "0", "-5": "-5", "+5": "5", ".5": "0.5", "19.": "19", "١٩٫٥": "19.5", "１９": "19",
		"": "", ".": "", "-": "", "$19": "", "19 USD": "", "Free": "", "10-50": "", "1e3": "", "1.2.3": "", "19 99": "", "1,29,9": "",
		"19,-": "", "--5": "", "NaN": "", "true": "", "1.299.00": "",
	} {
		if got, ok := Structured(text, false); got != want || ok != (want != "") {
			t.Errorf("string %q: got %q, %v; want %q", text, got, ok, want)
		}
	}
	for text, want := range map[string]Amount{
		"19": "19", "1.299": "1.299", "12.50": "12.5", "-0.0": "0", "-1": "-1", "1.5E+3": "1500", "125e-4": "0.0125", "0e9": "0",
		"9007199254740993.10": "9007199254740993.1", "1e999999999": "", "1e": "", "": "", "x": "",
	} {
		if got, ok := Structured(text, true); got != want || ok != (want != "") {
			t.Errorf("number %s: got %q, %v; want %q", text, got, ok, want)
		}
	}
}

// Each price is written as its text, "=" and its readings; ";" parts prices.
var visible = map[string]string{
	"only $19.99!":         "$19.99=19.99",
	"from US$ 1,299.00/mo": "US$ 1,299.00=1299",
	"1.015 EUR":            "1.015 EUR=1015 1.015",
	"$19,000":              "$19,000=19000",
	"KWD 1.500":            "KWD 1.500=1.5 1500",
	"Rs.12,34,567.50":      "Rs.12,34,567.50=1234567.5",
	"1\u202F299,00\u00A0€": "1\u202F299,00\u00A0€=1299",
	"12 000 руб. шт":       "12 000 руб.=12000",
	"CHF 3’100.–":          "CHF 3’100.–=3100",
	"19,- €":               "19,- €=19",
	"199:- kr":             "199:- kr=199",
	"$.75":                 "$.75=0.75",
	"€\n15":                "€\n15=15",
	"EUR29.66":             "EUR29.66=29.66",
	"Price|USD|19":         "USD19=19",
	"19|EUR|incl":          "19EUR=19",
	"$29^99|":              "$29.99=29.99",
	"29⁹⁹ zł":              "29⁹⁹ zł=29.99",
	"$|29|.99":             "$29.99=29.99",
	"$25|19":               "$2519=25 25.19 19 2519",
	"29€99":                "29€99=29.99",
	"29€^99":               "29€99=29.99",
	"25€19€":               "25€=25;19€=19",
	"$25$19":               "$25=25;$19=19",
	"$119. 95":             "$119=119 119.95",
	"29\n,99 €":            "29\n,99 €=29.99 29;99 €=99",
	"In 2024, 15 €":        "15 €=15",
	"€5\nAED\n20AED":       "€5=5;AED\n20AED=20",
	"352,00 б.р.":          "352,00 б.р.=352",
	"Pack of 2 $19":        "$19=19",
	"€ 10 € 8":             "€ 10=10;€ 8=8",
	"10 € 8 €":             "10 €=10;8 €=8",
	"A4 199 €":             "199 €=199",
	"10-20 €":              "20 €=20",
	"£5 GBP":               "£5 GBP=5",
	"税込1,980円です":           "1,980円=1980",
	"１，２９９円":               "１，２９９円=1299",
	"1.5万円、1万2,800円、3만5천원부터": "1.5万円=15000;1万2,800円=12800;3만5천원=35000",
	"价格USD19起":                "USD19=19",
	"١٬٢٩٩٫٥٠\u200F ر.س":      "١٬٢٩٩٫٥٠\u200F ر.س=1299.5",
	"₹१९९":                    "₹१९९=199",
	"๙๙บาท":                   "๙๙บาท=99",
	"TRY 1.299 and PHP 49.50": "TRY 1.299=1299 1.299;PHP 49.50=49.5",
	"R199.00, RM50, 990 Ft":   "R199.00=199;RM50=50;990 Ft=990",
	"Fr. 19.90":               "Fr. 19.90=19.9",
	"raised USD5M":            "USD5=5",
	"19 euros":                "19 euros=19",
}

func TestVisible(t *testing.T) {
	for text, want := range visible {
		var got []string
		for m := range Visible(marked(text)) {
			got = append(got, m.Text+"="+strings.Trim(fmt.Sprint(m.Amounts), "[]"))
		}
		if strings.Join(got, ";") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestNotPrices(t *testing.T) {
	for kind, texts := range map[string][]string{
		"phone numbers": {"Call +1 (555) 010-0199", "Tel. 030 123 456 78", "555-010-0199 USD accepted", "CHF +41 44 555 01 99"},
		"dates and times": {
			"12.05.2024 EUR", "2024-05-12 USD", "USD 12/05/2024", "10:30 CHF", "5 травня 2024 р.", "2025元旦", "Euro 2024",
			"Mo-Fr 9.00 - 17.00", "Fr. 10.00 Uhr", "Fr. 12 May",
		},
		"versions":    {"PHP 8.2", "PHP 8.2.11", "v1.2.3 USD", "R 4.3", "AMD 7950"},
		"percentages": {"USD 20%", "€ 3,5 % up", "40% OFF", "TOP 0.10%"},
		"SKUs":        {"SKU-USD20", "X200USD", "EUR2024X", "ABCUSD 19", "19 USDT", "HR2000", "R2D2", "FORM50"},
		"words": {
			"top 10", "TOP 10", "TRY 14 days", "ALL 50 states", "WORLD CUP 2026", "19 usd", "5 krabs", "2 TL Zucker", "10 Ft cable",
			"1,000 KM", "Lei 8078", "3元素", "3원칙", "5 Ролей", "free", "$", "$ off 5", "19, EUR",
		},
	} {
		for _, text := range texts {
			for m := range Visible(marked(text)) {
				t.Errorf("%s: %q gives %+v", kind, text, m)
			}
		}
	}
}

func TestShown(t *testing.T) {
	for _, c := range []struct{ text, shown, hidden string }{
		{"119 19.99 1,19 0.19 .19 19,000 19.000 019 19.05.2024", "119 19.99 1.19 19000", "19 99 2024 19.05"},
		{"No.19, (20) A21 22% 23. ...24", "19 20 21 22 23 24", "0.19 0.24"},
		{"1,299.00", "1299", "1 299 1.299 0"},
		{"1.299,00", "1299", "1.299"},
		{"1.299", "1299 1.299", "1 299"},
		{"1'299", "1299", "1 299"},
		{"$1,500", "1500", "1.5"},
		{"1 299 €", "1299", "1 299"},
		{"1 299", "1299", "1 299"},
		{"12\u00A0299 €", "12299", "12 299"},
		{"19 500 €", "19500", "19 500"},
		{"from 12 299 €", "12299", "12 299"},
		{"$19 500", "19500", "19 500"},
		{"19 000", "19000", "19 0"},
		{"$5 100 GB", "5", "100"},
		{"Phone 15 999 €", "999 15999", ""},
		{"100 200 300", "100 200 300", ""},
		{"19 25\u00A030 2024 199", "19 25 30 2024 199", "1925 19.25 2024199"},
		{"1\n299", "1 299", "1299"},
		{"19.99,29.99", "19.99 29.99", "19 99"},
		{"$29^99|", "29.99", "29 99 2999"},
		{"$1,299^00", "1299", "0"},
		{"$29^,99", "29.99", "29"},
		{"$29^1", "29", "291 1"},
		{"29.99^12", "29.99", ""},
		{"25^99|19^99", "25.99 19.99", "25 19"},
		{"|29|.99|", "29.99", "29 99"},
		{"|25|19|", "25 19", ""},
		{"25.00|19.50", "25 19.5", "19"},
		{"1 299|1 199 €", "1299 1199", "299 199"},
		{"1|2|9|9", "1299", ""},
		{"$\n29\n99", "29.99 29", ""},
		{"29\n,99 €", "29.99", ""},
		{"29€99", "29.99", "29 99"},
		{"35€ 99", "35.99 35", ""},
		{"Pack of 2$19", "19", ""},
		{"19,-", "19", ""},
		{"۱۹۹ и ১৯", "199 19", ""},
		{"It is FREE.", "0", ""},
		{"Plan|Free|Start", "0", ""},
		{"$0.00", "0", ""},
		{"carefree freedom at 10:00", "10", "0"},
		{"−$5 and 6", "-5 5 6", "-6"},
		{strings.Repeat("1", 200) + " 7", "7", "1"},
	} {
		var wanted []Amount
		for amount := range strings.FieldsSeq(c.shown + " " + c.hidden) {
			wanted = append(wanted, Amount(amount))
		}
		want := slices.Sorted(slices.Values(wanted[:len(strings.Fields(c.shown))]))
		if got := slices.Sorted(maps.Keys(Shown(marked(c.text), wanted))); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", c.text, got, want)
		}
	}
}

func TestShownGivesTheFirstOffset(t *testing.T) {
	got := Shown(marked("é free 25|19 or 19, 0"), []Amount{"19", "25", "0", "19"})
	if want := (map[Amount]int{"0": 3, "25": 8, "19": 10}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Any amount, in any convention, is visible and shown, and its neighbours by
// one digit are not.
func TestConventions(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	marks := [][2]string{{",", "."}, {".", ","}, {"\u00A0", ","}, {"\u202F", ","}, {" ", ","}, {"'", "."}, {"", "."}, {"", ","}, {",", "^"}, {".", "|,"}}
	frames := []string{"$%s", "%s €", "from EUR %s.", "(%s zł)", "x\n¥\n%s\ny", "%s円です"}
	for range 2000 {
		whole, cents := fmt.Sprint(1+random.IntN(1<<(1+random.IntN(30)))), fmt.Sprintf("%02d", 1+random.IntN(99))
		mark := marks[random.IntN(len(marks))]
		written := whole
		for i := len(whole) - 3; i > 0; i -= 3 {
			written = written[:i] + mark[0] + written[i:]
		}
		text := marked(fmt.Sprintf(frames[random.IntN(len(frames))], written+mark[1]+cents))
		amount := Amount(whole + "." + strings.TrimRight(cents, "0"))
		if matches := slices.Collect(Visible(text)); len(matches) != 1 || matches[0].Amounts[0] != amount {
			t.Fatalf("%q: got %+v, want %s", text.Value, matches, amount)
		}
		shown := Shown(text, []Amount{amount, Amount(whole), "1" + amount, amount + "1"})
		if _, ok := shown[amount]; !ok || len(shown) != 1 {
			t.Fatalf("%q shows %v, want only %s", text.Value, shown, amount)
		}
	}
}

func TestLongRunsOfNumbers(t *testing.T) {
	for _, unit := range []string{"1", "1|", "1^", "1,", "100 ", "1万", "1-", "\u00A0", "$", "¹"} {
		text := marked(strings.Repeat(unit, 2000) + "\nand $7.25")
		if _, ok := Shown(text, []Amount{"7.25"})["7.25"]; !ok {
			t.Errorf("the price after a run of %q is lost", unit)
		}
	}
}

func TestDoneEndsReading(t *testing.T) {
	done := make(chan struct{})
	close(done)
	for _, unit := range []string{"1", "1,", "1 ", "1¹¹¹"} {
		text := Text{Value: strings.Repeat(unit, 2000) + " $7", Done: done}
		if shown, matches := Shown(text, []Amount{"7"}), slices.Collect(Visible(text)); len(shown) > 0 || matches != nil {
			t.Errorf("a run of %q was read to its end", unit)
		}
	}
}

var canonical = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d*[1-9])?$`)

func FuzzText(f *testing.F) {
	for text := range visible {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, s string) {
		text, previous := marked(s), 0
		var amounts []Amount
		for m := range Visible(text) {
			if m.Offset < previous || text.Value[m.Offset] != m.Text[0] || len(m.Amounts) == 0 {
				t.Fatalf("unfit match %+v after offset %d", m, previous)
			}
			previous, amounts = m.Offset, append(amounts, m.Amounts...)
		}
		shown := Shown(text, append(amounts, "0", "-1"))
		for _, amount := range amounts {
			if offset, ok := shown[amount]; !ok || offset >= len(text.Value) || !canonical.MatchString(string(amount)) {
				t.Errorf("%q is visible; shown at %d, %v", amount, offset, ok)
			}
		}
	})
}

func FuzzStructured(f *testing.F) {
	for _, text := range []string{"1.299,00", "-1.5e-3", "1,23,456", "١٩٫٥"} {
		f.Add(text, true)
		f.Add(text, false)
	}
	f.Fuzz(func(t *testing.T, text string, isNumber bool) {
		amount, ok := Structured(text, isNumber)
		if !ok {
			return
		}
		if again, _ := Structured(string(amount), false); again != amount || !canonical.MatchString(string(amount)) {
			t.Errorf("%q gives %q, and that gives %q", text, amount, again)
		}
	})
}

// listing is a shop's page with n products, and the prices in its data. The
// last is not on the page, so the whole text is read.
func listing(n int) (Text, []Amount) {
	var text strings.Builder
	wanted := []Amount{"0.01"}
	for i := range n {
		fmt.Fprintf(&text, "Enamelled steel kettle, 2 litres, for every kind of stove\n%d,95 € incl. VAT\nIn stock\n", 10+i)
		wanted = append(wanted, Amount(fmt.Sprintf("%d.95", 10+i)))
	}
	return Text{Value: text.String()}, wanted
}

func BenchmarkJoin(b *testing.B) {
	for _, n := range []int{100, 1000, 10_000} {
		text, wanted := listing(n)
		b.Run(fmt.Sprint("Shown/", n), func(b *testing.B) {
			b.SetBytes(int64(len(text.Value)))
			for b.Loop() {
				Shown(text, wanted)
			}
		})
		b.Run(fmt.Sprint("Visible/", n), func(b *testing.B) {
			b.SetBytes(int64(len(text.Value)))
			for b.Loop() {
				_ = slices.Collect(Visible(text))
			}
		})
	}
}

func BenchmarkHostile(b *testing.B) {
	for _, unit := range []string{"1", "1 ", "100 ", "$1", "1万", "1-", "1 USA "} {
		for _, size := range []int{100 << 10, 1000 << 10} {
			text := Text{Value: strings.Repeat(unit, size/len(unit))}
			b.Run(fmt.Sprint(unit, "/", size), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					Shown(text, []Amount{"0.01", "0"})
				}
			})
		}
	}
}

func TestNoiseIsRoundedAway(t *testing.T) {
	for text, want := range map[string]Amount{
		"19.989999999999998": "19.99", "34.900000000000006": "34.9", "129999.99000000001": "129999.99", "0.09999999999999432": "0.1",
		"19.989999771118164": "19.99", "1.0000000000000002": "1", "19.989999999999": "19.99",
		"0.0042": "0.0042", "0.0000000000042": "0.0000000000042", "16.666666666666668": "16.666666666666668", "19.9999": "19.9999",
	} {
		for _, isNumber := range []bool{true, false} {
			if got, _ := Structured(text, isNumber); got != want {
				t.Errorf("%s: got %s, want %s", text, got, want)
			}
		}
	}
}

func TestCentsRandAndCode(t *testing.T) {
	first := func(text Text) (amount Amount) {
		for match := range Visible(text) {
			return match.Amounts[0]
		}
		return ""
	}
	for _, tc := range []struct {
		text Text
		want Amount
	}{
		{Text{Value: "99¢ each"}, "0.99"}, {Text{Value: "5 ¢"}, "0.05"}, {Text{Value: "2.5¢ a page"}, "0.025"}, {Text{Value: "$0.99¢"}, "0.99"}, {Text{Value: "¢1500"}, "1500"},
		{Text{Value: "R 499"}, ""}, {Text{Value: "R 499", Rand: true}, "499"}, {Text{Value: "R1 299", Rand: true}, "1299"}, {Text{Value: "R2D2 FOR 4", Rand: true}, ""},
		{Text{Value: "echo $1 for $29", InCode: func(offset int) bool { return offset < 7 }}, "29"},
	} {
		if got := first(tc.text); got != tc.want {
			t.Errorf("%q: got %q, want %q", tc.text.Value, got, tc.want)
		}
	}
	if shown := Shown(Text{Value: "99¢"}, []Amount{"0.99"}); len(shown) != 1 {
		t.Error("99¢ does not show 0.99")
	}
}

func TestCurrenciesThatASignFits(t *testing.T) {
	for text, codes := range map[string]string{
		"$19": "USD CAD MXN !EUR !GBP", "US$19": "USD !CAD", "$19 CAD": "CAD !USD", "CAD $19": "CAD !USD", "19 $ CAD": "CAD !USD", "C$19": "CAD !USD",
		"AUD$19": "AUD !USD", "19 €": "EUR !USD", "£19": "GBP EGP !EUR", "249 kr.": "SEK DKK !EUR", "¥500": "JPY CNY !USD", "500円": "JPY !CNY",
		"19 EUR": "EUR !USD", "99¢": "USD CAD !JPY", "Rs. 500": "INR PKR !USD", "19 FCFA": "XOF XAF", "TOP $19": "USD", "19.00 BTN": "BTN", "RMB 19": "CNY !USD",
	} {
		for match := range Visible(Text{Value: text}) {
			for code := range strings.FieldsSeq(codes) {
				if code, ruledOut := strings.CutPrefix(code, "!"); match.Fits(code) == ruledOut {
					t.Errorf("%q, whose sign is %q, fits %s: %v", text, match.Sign, code, ruledOut)
				}
			}
			codes = ""
		}
		if codes != "" {
			t.Errorf("%q is no price", text)
		}
	}
}
