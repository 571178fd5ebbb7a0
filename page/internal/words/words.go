// Package words counts words in any script.
//
// A word is a run between white space that holds a letter or digit. Scripts
// written without spaces count one word for every two Han or kana characters,
// and for every four of Thai, Lao, Khmer or Myanmar, rounded up in each stretch.
package words

import (
	"unicode"
	"unicode/utf8"
)

// A Counter counts the words of a text that arrives in pieces. The zero value
// is ready to use.
type Counter struct {
	counted bool // the spaced word being read has been counted
	width   int  // characters to a word in the unspaced stretch being read
	left    int  // how many of them the last word counted still covers
}

// What an ASCII byte does to a word.
const (
	starts = 1 << iota
	continues
)

var ascii = func() (table [utf8.RuneSelf]uint8) {
	for b := range rune(len(table)) {
		switch {
		case unicode.IsLetter(b), unicode.IsDigit(b):
			table[b] = starts
		case !unicode.IsSpace(b):
			table[b] = continues
		}
	}
	return table
}()

// Add reads the next piece and returns how many words begin in it.
func (c *Counter) Add(piece []byte) (n int) {
	for i := 0; i < len(piece); {
		if piece[i] >= utf8.RuneSelf {
			r, size := utf8.DecodeRune(piece[i:])
			n += c.addRune(r)
			i += size
			continue
		}
		// Bits in place of branches, which would be mispredicted twice a word.
		var counted uint8
		if c.counted {
			counted = 1
		}
		for ; i < len(piece) && piece[i] < utf8.RuneSelf; i++ {
			does := ascii[piece[i]]
			n += int(does & starts &^ counted)
			counted = does&starts | counted&(does/continues)
		}
		c.counted, c.width = counted == 1, 0
	}
	return n
}

func (c *Counter) addRune(r rune) int {
	width := unspacedWidth(r)
	if width == 0 && c.width != 0 && unicode.IsMark(r) {
		width = c.width
	}
	if width != c.width {
		c.width, c.left = width, 0
	}
	switch {
	case width != 0 && c.left > 0:
		c.left--
	case width != 0:
		c.counted, c.left = false, width-1
		return 1
	case unicode.IsSpace(r):
		c.counted = false
	case !c.counted && (unicode.IsLetter(r) || unicode.IsDigit(r)):
		c.counted = true
		return 1
	}
	return 0
}

// unspacedWidth returns how many characters like r make a word, or 0 if r does
// not belong to an unspaced script.
func unspacedWidth(r rune) int {
	switch {
	case r < 0x0E00, 0x2000 <= r && r < 0x2E80, 0xAC00 <= r && r <= 0xD7A3: // alphabets, punctuation, Hangul
		return 0
	case 0x4E00 <= r && r <= 0x9FFF, 'ぁ' <= r && r <= 'ゖ', 'ァ' <= r && r <= 'ヺ',
		r == 'ー', r == 'ｰ', r == 'ﾞ', r == 'ﾟ':
		return 2
	case unicode.IsPunct(r), unicode.IsSymbol(r):
		return 0
	case unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return 4
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
		return 2
	}
	return 0
}
