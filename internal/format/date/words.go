package date

import "strings"

// isFiller reports whether a word in lower case says nothing that the rest of a date does not.
func isFiller(word string) bool {
	switch word {
	case "t", "st", "nd", "rd", "th", "er", "at", "of", "the", "de", "à", "um", "uhr",
		"mon", "tue", "tues", "wed", "thu", "thur", "thurs", "fri", "sat", "sun",
		"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday":
		return true
	}
	return false
}

// monthOf returns the number of a month named in lower case in English, German,
// French, Spanish, Italian, Portuguese or Dutch, or 0.
func monthOf(word string) int {
	switch word {
	case "jan", "january", "januar", "jänner", "janvier", "janv", "enero", "gennaio", "janeiro", "januari":
		return 1
	case "feb", "february", "februar", "février", "févr", "febrero", "febbraio", "fevereiro", "februari":
		return 2
	case "mar", "march", "märz", "mars", "marzo", "março", "maart":
		return 3
	case "apr", "april", "avril", "abril", "aprile":
		return 4
	case "may", "mai", "mayo", "maggio", "maio", "mei":
		return 5
	case "jun", "june", "juni", "juin", "junio", "giugno", "junho":
		return 6
	case "jul", "july", "juli", "juillet", "julio", "luglio", "julho":
		return 7
	case "aug", "august", "août", "agosto", "augustus":
		return 8
	case "sep", "sept", "september", "septembre", "septiembre", "settembre", "setembro":
		return 9
	case "oct", "october", "okt", "oktober", "octobre", "octubre", "ottobre", "outubro":
		return 10
	case "nov", "november", "novembre", "noviembre", "novembro":
		return 11
	case "dec", "december", "dez", "dezember", "décembre", "déc", "diciembre", "dicembre", "dezembro":
		return 12
	}
	return 0
}

// zoneOf returns the offset of one of RFC 822's zones or another common one. As
// in RFC 5322, section 4.3, an abbreviation of unknown meaning is UTC.
func zoneOf(word string) (hours int, ok bool) {
	switch strings.ToLower(word) {
	case "z", "ut", "utc", "gmt", "wet":
		return 0, true
	case "pst":
		return -8, true
	case "pdt", "mst":
		return -7, true
	case "mdt", "cst":
		return -6, true
	case "cdt", "est":
		return -5, true
	case "edt":
		return -4, true
	case "cet", "west", "mez", "bst":
		return 1, true
	case "cest", "eet", "mesz":
		return 2, true
	case "eest", "msk":
		return 3, true
	case "hkt", "sgt", "awst":
		return 8, true
	case "jst", "kst":
		return 9, true
	case "aest":
		return 10, true
	case "aedt":
		return 11, true
	case "nzst":
		return 12, true
	case "nzdt":
		return 13, true
	}
	capitals := strings.Trim(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
	return 0, capitals && 3 <= len(word) && len(word) <= 4 && strings.HasSuffix(word, "T")
}
