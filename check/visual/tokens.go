package visual

import "math"

// The classes of byte.
const (
	lower = iota
	upper
	digit
	space
	mark
	alphabetic  // starts a letter of Greek, Cyrillic, Arabic, Devanagari and the like
	ideographic // starts a character from U+3000 on
	continuation
)

// What a byte of each class costs, and what starting a run of them adds, in hundredths of
// a token. They are a least-squares fit to the o200k tokenizer: see docs/browser.md.
var (
	perByte = [...]int{lower: 12, upper: 36, digit: 19, space: 9, mark: 1, alphabetic: 37, ideographic: 88, continuation: 0}
	perRun  = [...]int{lower: 26, upper: 42, digit: 131, space: 5, mark: 89, continuation: 0}
)

var classes = func() (table [256]uint8) {
	for b := range table {
		switch {
		case 'a' <= b && b <= 'z':
			table[b] = lower
		case 'A' <= b && b <= 'Z':
			table[b] = upper
		case '0' <= b && b <= '9':
			table[b] = digit
		case b == ' ', b == '\t', b == '\n', b == '\r':
			table[b] = space
		case b < 0x80:
			table[b] = mark
		case b < 0xC0:
			table[b] = continuation
		case b < 0xE3:
			table[b] = alphabetic
		default:
			table[b] = ideographic
		}
	}
	return table
}()

// tokens estimates what a model is charged for text, to two significant figures. Of a
// long text it reads evenly spaced samples, so any page costs the same.
func tokens(text string) int {
	const samples, sampleBytes = 127, 48
	stride := max(len(text)/samples, sampleBytes)
	cost, read := 0, 0
	for start := 0; start < len(text); start += stride {
		previous, end := uint8(continuation), min(start+sampleBytes, len(text))
		if start > 0 {
			previous = classes[text[start-1]]
		}
		for _, b := range []byte(text[start:end]) {
			class := classes[b]
			if cost += perByte[class]; class != previous {
				cost += perRun[class]
			}
			previous = class
		}
		read += end - start
	}
	if cost == 0 {
		return 0
	}
	estimate := math.Ceil(float64(cost) / 100 * float64(len(text)) / float64(read))
	unit := math.Pow10(max(int(math.Log10(estimate))-1, 0))
	return int(math.Round(estimate/unit) * unit)
}
