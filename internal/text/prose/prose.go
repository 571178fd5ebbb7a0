// Package prose words counts and lists for messages, and wraps them.
package prose

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Count returns "1 word" or "2 words", for a noun whose plural adds an s.
func Count(n int, noun string) string {
	return strconv.Itoa(n) + " " + noun + Plural(n, "", "s")
}

// Thousands returns a count with its digits grouped, as in "12,500".
func Thousands(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return Thousands(n/1000) + "," + strconv.Itoa(1000 + n%1000)[1:]
}

// Plural returns one if n is 1, and many otherwise.
func Plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// List returns "a, b and c". Past eight items it counts the rest.
func List(items []string) string {
	const most = 8
	switch n := len(items); {
	case n < 2:
		return strings.Join(items, "")
	case n > most:
		return strings.Join(items[:most], ", ") + " and " + strconv.Itoa(n-most) + " more"
	default:
		return strings.Join(items[:n-1], ", ") + " and " + items[n-1]
	}
}

// Wrap breaks text at spaces into lines of at most width characters. A longer
// word, such as a URL, stays whole on a line of its own.
func Wrap(text string, width int) (lines []string) {
	line, length := "", 0
	for word := range strings.FieldsSeq(text) {
		size := utf8.RuneCountInString(word)
		switch {
		case line == "":
			line, length = word, size
		case length+1+size <= width:
			line, length = line+" "+word, length+1+size
		default:
			lines, line, length = append(lines, line), word, size
		}
	}
	return append(lines, line)
}
