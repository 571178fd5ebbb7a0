package price

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A trait says where a sign may stand, or what else it may mean.
type trait uint16

const (
	leads          trait = 1 << iota // it may stand before the number
	follows                          // it may stand after the number
	spelled                          // it is letters, and must be a whole word
	hasThousandths                   // 1.500 is one and a half
	alsoWord                         // it needs decimals or grouping
	needsCents                       // it means so much else that only cents will do
	alsoUnit                         // it needs cents, grouping or minDigits
	alsoYear                         // it also follows a year
	alsoWeekday

	either = leads | follows
)

// A sign is one way of writing a currency.
type sign struct {
	text      string
	traits    trait
	minDigits int
}

// symbol stands for every character that Unicode calls a currency symbol.
var symbol = sign{traits: either}

// signLists holds the ISO 4217 codes and the local signs, parted by spaces.
var signLists = [...]sign{
	{traits: either, text: `AED AFN ARS AUD AZN BBD BDT BGN BIF BMD BND BRL BWP BYN BYR BZD CAD CDF CHF CLP CNY CRC CZK
		DJF DKK DOP DZD EGP ETB EUR FJD FKP GBP GHS GIP GMD GNF GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR ISK JMD JPY KES
		KHR KMF KPW KRW KYD KZT LAK LBP LKR LRD LSL MDL MGA MKD MMK MNT MRU MUR MVR MWK MXN MYR MZN NGN NOK NZD PAB PGK
		PKR PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SEK SGD SHP SLL SRD STN SYP SZL THB TJS TMT TTD TWD TZS UAH UGX USD
		UYU UZS VED VEF VES VND VUV WST XAF XCD XCG XOF XPF YER ZAR ZMW ZWG ZWL`},
	{traits: either | hasThousandths, text: `BHD IQD JOD KWD LYD OMR TND د.ك د.ب ر.ع د.أ د.ا د.ت د.ل د.ع دينار`},
	// Codes that are also words, names or well-known abbreviations, and those
	// of currencies that the euro replaced.
	{traits: either | alsoWord, text: `ALL AMD ANG AOA AWG BAM BOB BSD BTN COP CUC CUP CVE ERN GEL IRR KGS MAD MOP NAD NIO
		NPR PEN PHP SDG SLE SOS SSP SVC TOP TRY ATS BEF DEM EEK ESP FIM FRF GRD IEP ITL LTL LVL NLG PTE SKK`},
	{traits: either, text: `kr kr. Kr Kr. Nkr Dkr Skr Rs Rs. Rp Rp. RMB NTD FCFA KSh Ksh Kshs TSh USh FBu Fdj Nfk SFr. sFr. ƒ
		руб руб. б.р. Руб Руб. РУБ грн грн. Грн ГРН лв лв. VNĐ vnđ
		ر.س ر.ق ر.ي د.إ د.م د.ج ج.م ل.ل ل.س ريال ریال درهم جنيه تومان ليرة دولار يورو ש"ח ש״ח रु रु. र रू`},
	{traits: leads, text: `RM S/ S/. B/. Bs. Gs. Tk Tk. $U Php 人民币 人民幣`},
	{traits: follows, text: `zł Zł ZŁ zl złotych złote Kč kč KČ Kc lei Lei LEI leke lekë Lek Lekë din din. dinara Dinara дин дин. ден ден.
		рубль рубля рублей гривень гривен гривні гривня лева тг тг. тенге сум сом Р евро Br Nu. đ Đ đồng CFA
		euro euros Euro Euros EURO EUROS dollar dollars Dollar Dollars dólares reais pesos Franken francs kroner kronor
		rupees lira Lira Dhs DH ريالا ريالًا درهما रुपये रुपए টাকা դրամ ლარი
		円 圓 元 块 塊 美元 欧元 歐元 日元 港元 港币 港幣 ドル ユーロ 원 달러 บาท`},
	{traits: follows | alsoYear, text: `р р.`},
	{traits: follows | alsoUnit, minDigits: 3, text: `Ft Ft.`}, // feet
	{traits: follows | alsoUnit, minDigits: 2, text: `TL`},     // a German teaspoon
	{traits: either | needsCents | alsoWeekday, text: `Fr Fr.`},
	{traits: either | needsCents | hasThousandths, text: `KD BD JD DT`},
	{traits: either | needsCents, text: `KR SR QR LE Bs Rf`},
	{traits: follows | needsCents, text: `kn Kn KM tl`},
	{traits: leads | needsCents, text: `R Q TL`},
}

// notMoney holds words that merely start with a sign of an unspaced script.
var notMoney = [...]string{"元旦", "元素", "元宵", "元年", "元月", "元気", "元件", "元方程", "円形", "円周", "원칙", "원소", "원색"}

// signIndex holds the signs by their first and by their last byte, longest first.
type signIndex struct{ byFirst, byLast [256][]*sign }

var signs = sync.OnceValue(func() *signIndex {
	var all []sign
	for _, list := range signLists {
		for text := range strings.FieldsSeq(list.text) {
			s := sign{text, list.traits, list.minDigits}
			if strings.ContainsFunc(text, isWordLetter) {
				s.traits |= spelled
			}
			all = append(all, s)
		}
	}
	slices.SortStableFunc(all, func(a, b sign) int { return len(b.text) - len(a.text) })
	var index signIndex
	for i := range all {
		s := &all[i]
		if first := s.text[0]; s.traits&follows != 0 {
			index.byFirst[first] = append(index.byFirst[first], s)
		}
		if last := s.text[len(s.text)-1]; s.traits&leads != 0 {
			index.byLast[last] = append(index.byLast[last], s)
		}
	}
	return &index
})

func isSymbol(r rune) bool { return r == '$' || r >= '¢' && unicode.Is(unicode.Sc, r) }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }

// maxCountry is the length of what may qualify a symbol: US$, R$, MOP$, GH₵.
const maxCountry = 3

// currencyAfter returns the currency that is next after offset.
func (s *scanner) currencyAfter(offset int) mention {
	start, _ := s.skipGap(offset)
	if start == len(s.text) {
		return mention{}
	}
	at := start
	for at < len(s.text) && at-start < maxCountry && isUpper(s.text[at]) {
		at++
	}
	if r, size := s.runeAt(at); isSymbol(r) && (at == start || s.edgeAt(at) == 0) {
		return mention{&symbol, start, at + size}
	}
	rest := s.text[start:]
	for _, sign := range signs().byFirst[rest[0]] {
		if !strings.HasPrefix(rest, sign.text) {
			continue
		}
		end := start + len(sign.text)
		if sign.traits&spelled != 0 && s.letterAt(end) {
			continue
		}
		if sign.traits&spelled == 0 && slices.ContainsFunc(notMoney[:], func(word string) bool { return strings.HasPrefix(rest, word) }) {
			break
		}
		return mention{sign, start, end}
	}
	return mention{}
}

// currencyBefore returns the currency that is last before offset.
func (s *scanner) currencyBefore(offset int) mention {
	end := s.skipGapBack(offset)
	if end == 0 {
		return mention{}
	}
	if r, size := utf8.DecodeLastRuneInString(s.text[:end]); isSymbol(r) {
		start := end - size
		for start > 0 && end-size-start < maxCountry && isUpper(s.text[start-1]) && s.edgeAt(start) == 0 {
			start--
		}
		if s.letterBefore(start) {
			start = end - size
		}
		return mention{&symbol, start, end}
	}
	for _, sign := range signs().byLast[s.text[end-1]] {
		start := end - len(sign.text)
		if strings.HasSuffix(s.text[:end], sign.text) && (sign.traits&spelled == 0 || !s.letterBefore(start)) {
			return mention{sign, start, end}
		}
	}
	return mention{}
}

// inCents reports whether the figure counts hundredths, as in 99¢. Before a number
// the sign is the colón's, and "$0.99¢" has its point already.
func (s *scanner) inCents() bool {
	if s.after.sign != &symbol || s.before.sign != nil {
		return false
	}
	sign := s.text[s.after.start:s.after.end]
	return sign == "¢" || sign == "￠"
}

// writtenSign returns the currency of the price from start to end. A code beside a
// symbol says more than the symbol: "CAD $19", "$19 CAD".
func (s *scanner) writtenSign(start, end int) string {
	after := s.text[s.after.start:s.after.end]
	if s.before.sign == nil || s.before.start != start {
		if code := s.currencyAfter(end); s.after.sign == &symbol && code.start <= end+1 && IsCode(s.text[code.start:code.end]) {
			return s.text[code.start:code.end]
		}
		return after
	}
	if s.before.sign == &symbol {
		if IsCode(after) && s.after.end == end {
			return after
		}
		code := s.currencyBefore(start)
		if text := s.text[code.start:code.end]; IsCode(text) && !code.is(alsoWord) && s.text[code.end] != '\n' {
			return text
		}
	}
	return s.text[s.before.start:s.before.end]
}
