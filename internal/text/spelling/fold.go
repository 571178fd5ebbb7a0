// Package spelling compares words and names whatever their case, accents and width.
package spelling

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Ignored is what a character that neither joins nor parts words folds to.
const Ignored = -1

// FoldCase is for English keywords. It keeps accents, so that the French
// "réserver" and "ratés" are not taken for "reserve" and "rates".
func FoldCase(r rune) rune {
	if IsUnspaced(r) || IsHangul(r) {
		return ' '
	}
	return foldLetter(r)
}

// Fold also drops accents and other differences that people, and the
// addresses of their pages, often leave out.
func Fold(r rune) rune {
	if IsUnspaced(r) || IsHangul(r) {
		return r
	}
	if isDiacritic(r) {
		return Ignored
	}
	r = foldLetter(r)
	if r < utf8.RuneSelf || r >= 0x2000 {
		return r
	}
	if decomposed := norm.NFD.PropertiesString(string(r)).Decomposition(); decomposed != nil {
		r, _ = utf8.DecodeRune(decomposed)
	}
	return plainLetter(r)
}

func foldLetter(r rune) rune {
	if '！' <= r && r <= '～' {
		r -= '！' - '!'
	}
	switch {
	case isInvisible(r):
		return Ignored
	case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
		return unicode.ToLower(r)
	}
	return ' '
}

// plainLetter covers the variants that Unicode does not decompose.
func plainLetter(r rune) rune {
	switch r {
	case 'ı':
		return 'i'
	case 'ł':
		return 'l'
	case 'ø':
		return 'o'
	case 'đ':
		return 'd'
	case 'ة':
		return 'ه'
	case 'ى', 'ی':
		return 'ي'
	case 'ک':
		return 'ك'
	}
	return r
}

// isInvisible holds for the soft hyphen, joiners, direction marks, variation
// selectors and the Arabic stretching stroke.
func isInvisible(r rune) bool {
	return r == 0xAD || r == 0x640 || 0x200C <= r && r <= 0x200F || r == 0x2060 || 0xFE00 <= r && r <= 0xFE0F
}

// isDiacritic holds for accents and for the optional vowel points of Hebrew and
// Arabic, but not for the marks that spell the vowels of Indic scripts and Thai.
func isDiacritic(r rune) bool {
	return 0x300 <= r && r < 0x700 && unicode.Is(unicode.Mn, r)
}

// IsUnspaced holds for Thai, Lao, Myanmar, Khmer, kana and Han.
func IsUnspaced(r rune) bool {
	if r < 0x3005 {
		return 0xE00 <= r && r < 0xF00 || 0x1000 <= r && r < 0x10A0 || 0x1780 <= r && r < 0x1800
	}
	return 0x3400 <= r && r < 0xA000 || 0x3041 <= r && r < 0x3100 && r != '・' || r <= 0x3007 ||
		0xF900 <= r && r < 0xFB00 || 0xFF66 <= r && r < 0xFFA0 || 0x20000 <= r && r < 0x40000
}

// IsHangul reports whether r is a Korean syllable.
func IsHangul(r rune) bool { return 0xAC00 <= r && r < 0xD7A4 }
