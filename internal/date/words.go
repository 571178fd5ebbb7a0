package date

import "strings"

// fillers are the words that say nothing which the rest of a date does not.
const fillers = "t st nd rd th er at of de à um uhr " +
	"mon tue tues wed thu thur thurs fri sat sun " +
	"monday tuesday wednesday thursday friday saturday sunday"

// months holds English, German, French, Spanish, Italian, Portuguese and Dutch
// names. No word stands for two months.
var months = [...]string{
	"jan january januar jänner janvier janv enero gennaio janeiro januari",
	"feb february februar février févr febrero febbraio fevereiro februari",
	"mar march märz mars marzo março maart",
	"apr april avril abril aprile",
	"may mai mayo maggio maio mei",
	"jun june juni juin junio giugno junho",
	"jul july juli juillet julio luglio julho",
	"aug august août agosto augustus",
	"sep sept september septembre septiembre settembre setembro",
	"oct october okt oktober octobre octubre ottobre outubro",
	"nov november novembre noviembre novembro",
	"dec december dez dezember décembre déc diciembre dicembre dezembro",
}

// zones holds RFC 822's names, and the common ones that have one meaning.
var zones = [...]struct {
	minutes int
	names   string
}{
	{0, "z ut utc gmt wet"},
	{-8 * 60, "pst"}, {-7 * 60, "pdt mst"}, {-6 * 60, "mdt cst"}, {-5 * 60, "cdt est"}, {-4 * 60, "edt"},
	{60, "cet west mez bst"}, {2 * 60, "cest eet mesz"}, {3 * 60, "eest msk"},
	{8 * 60, "hkt sgt awst"}, {9 * 60, "jst kst"}, {10 * 60, "aest"}, {11 * 60, "aedt"},
	{12 * 60, "nzst"}, {13 * 60, "nzdt"},
}

// monthOf returns a month's number from 1, or 0.
func monthOf(word string) int {
	for i, names := range months {
		if listed(names, word) {
			return i + 1
		}
	}
	return 0
}

// zoneOf returns a zone's offset. As in RFC 5322, section 4.3, an abbreviation
// of unknown meaning is UTC.
func zoneOf(word string) (minutes int, ok bool) {
	for _, zone := range zones {
		if listed(zone.names, word) {
			return zone.minutes, true
		}
	}
	capitals := strings.Trim(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
	return 0, capitals && 3 <= len(word) && len(word) <= 4 && strings.HasSuffix(word, "T")
}

// listed reports whether word, in any case, is in a list parted by spaces.
func listed(list, word string) bool {
	for start, i := 0, 0; i <= len(list); i++ {
		if i == len(list) || list[i] == ' ' {
			if i-start == len(word) && strings.EqualFold(list[start:i], word) {
				return true
			}
			start = i + 1
		}
	}
	return false
}
