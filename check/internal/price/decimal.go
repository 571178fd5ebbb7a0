package price

import (
	"bytes"
	"slices"
)

// A number's shape is its ASCII digits, parted by '.', ',' and these.
const (
	groupMark   = '\'' // an apostrophe, or another mark that only groups
	hardSpace   = '_'  // a space that does not break, so was put there to group
	softSpace   = ' '  // groups, or parts two numbers
	tagEdge     = '|'  // an inline tag between two digits
	superscript = '^'  // the same, where a superscript begins
)

// digitOf returns the ASCII digit for r, or 0.
func digitOf(r rune) byte {
	switch {
	case r < 0x660:
		if '0' <= r && r <= '9' {
			return byte(r)
		}
	case 0x900 <= r && r < 0xE00: // Devanagari to Sinhala
		if d := r&0x7F - 0x66; 0 <= d && d <= 9 {
			return '0' + byte(d)
		}
	default:
		switch r &^ 0xF { // Arabic, Persian, Thai, Lao, Tibetan, Myanmar, Khmer, full width
		case 0x660, 0x6F0, 0xE50, 0xED0, 0xF20, 0x1040, 0x17E0, 0xFF10:
			if r&0xF <= 9 {
				return '0' + byte(r&0xF)
			}
		}
	}
	return 0
}

// raisedDigitOf returns the ASCII digit for a superscript one, or 0.
func raisedDigitOf(r rune) byte {
	switch {
	case r == '¹':
		return '1'
	case r == '²' || r == '³':
		return '2' + byte(r-'²')
	case r == '⁰' || '⁴' <= r && r <= '⁹':
		return '0' + byte(r-'⁰')
	}
	return 0
}

// separatorOf returns the byte that stands for r in a shape, or 0.
func separatorOf(r rune) byte {
	switch r {
	case '.', '．', '٫':
		return '.'
	case ',':
		return ','
	case '\'', '’', 'ʼ', '´', '٬', '،', '，':
		return groupMark
	case '\u00A0', '\u2007', '\u2009', '\u200A', '\u202F':
		return hardSpace
	case ' ':
		return softSpace
	}
	return 0
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func leadingDigits(shape []byte) int {
	n := 0
	for n < len(shape) && isDigit(shape[n]) {
		n++
	}
	return n
}

func trailingDigits(shape []byte) int {
	n := 0
	for n < len(shape) && isDigit(shape[len(shape)-1-n]) {
		n++
	}
	return n
}

func allDigits(shape []byte) bool { return len(shape) > 0 && leadingDigits(shape) == len(shape) }

// isInteger reports whether shape is digits, perhaps grouped by one kind of
// separator: in threes, or the Indian way, as in 12,34,567.
func isInteger(shape []byte) bool {
	lead := leadingDigits(shape)
	if lead == len(shape) {
		return lead > 0
	}
	if lead == 0 || lead > 3 || shape[0] == '0' {
		return false
	}
	separator, rest := shape[lead], shape[lead:]
	for separator == ',' && lead < 3 && len(rest) > 4 && rest[0] == ',' && leadingDigits(rest[1:]) == 2 {
		rest = rest[3:]
	}
	for len(rest) >= 4 && sameSeparator(rest[0], separator) && allDigits(rest[1:4]) {
		rest = rest[4:]
	}
	return len(rest) == 0
}

func sameSeparator(a, b byte) bool { return a == b || isSpaceMark(a) && isSpaceMark(b) }
func isSpaceMark(c byte) bool      { return c == softSpace || c == hardSpace }

// A decimal is the two parts of a shape. whole may still hold its grouping.
type decimal struct{ whole, fraction []byte }

// asDecimal reads shape's last separator as the decimal mark.
func asDecimal(shape []byte) (decimal, bool) {
	mark := len(shape) - 1 - trailingDigits(shape)
	if mark < 0 || mark == len(shape)-1 || shape[mark] != '.' && shape[mark] != ',' {
		return decimal{}, false
	}
	d := decimal{shape[:mark], shape[mark+1:]}
	return d, mark == 0 || isInteger(d.whole) && bytes.IndexByte(d.whole, shape[mark]) < 0
}

// append writes the canonical form.
func (d decimal) append(out []byte) []byte {
	start := len(out)
	for _, c := range d.whole {
		if isDigit(c) && (c != '0' || len(out) > start) {
			out = append(out, c)
		}
	}
	if len(out) == start {
		out = append(out, '0')
	}
	if fraction := bytes.TrimRight(d.fraction, "0"); len(fraction) > 0 {
		out = append(append(out, '.'), fraction...)
	}
	return out
}

// scaled multiplies by a power of ten.
func (d decimal) scaled(exponent int) decimal {
	if exponent == 0 {
		return d
	}
	whole := decimal{whole: d.whole}.append(nil)
	zeros := bytes.Repeat([]byte{'0'}, max(exponent, -exponent))
	digits := slices.Concat(zeros, whole, d.fraction, zeros)
	point := len(zeros) + len(whole) + exponent
	return decimal{digits[:point], digits[point:]}
}
