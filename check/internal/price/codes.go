package price

import (
	"slices"
	"strings"
	"sync"
)

const dollars = "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU BRL DOP CUP JMD TTD BBD BSD BZD BMD XCD KYD FJD NAD BND LRD GYD SRD SBD MOP NIO ZWL"

// signCodes gives the currencies that signs, in lower case, can stand for.
var signCodes = sync.OnceValue(func() map[string]string {
	codes := map[string]string{}
	for _, row := range [...]struct{ signs, codes string }{
		{"$ ＄ dollar dollars dólares", dollars}, {"¢ ￠", dollars + " EUR ZAR CRC GHS"}, {"us$ u$ 美元", "USD"},
		{"c$", "CAD NIO"}, {"ca$ can$ cdn$", "CAD"}, {"a$ au$", "AUD"}, {"nz$", "NZD"}, {"s$ sg$", "SGD"}, {"hk$ 港元 港币 港幣", "HKD"},
		{"nt$ ntd", "TWD"}, {"mx$", "MXN"}, {"r$ reais", "BRL"}, {"pesos", "MXN ARS CLP COP UYU DOP CUP PHP"},
		{"€ euro euros евро ユーロ 欧元 歐元", "EUR"}, {"£ ￡", "GBP EGP GIP FKP SHP LBP SYP"}, {"fr fr. sfr. franken", "CHF"},
		{"kr kr. kroner kronor", "SEK NOK DKK ISK"}, {"zł zl złotych złote", "PLN"}, {"kč kc", "CZK"}, {"ft ft.", "HUF"}, {"lei", "RON MDL"},
		{"₽", "RUB"}, {"руб руб. рубль рубля рублей р р.", "RUB BYN"}, {"₴ грн грн.", "UAH"}, {"₺ tl", "TRY"}, {"₪", "ILS"},
		{"¥ ￥", "JPY CNY"}, {"円 日元", "JPY"}, {"元", "CNY TWD HKD MOP"}, {"rmb 人民币 人民幣", "CNY"}, {"₩ ￦ 원", "KRW"},
		{"₹", "INR"}, {"rs rs. ₨ rupees", "INR PKR LKR NPR MUR SCR"}, {"rp rp.", "IDR"}, {"rm", "MYR"}, {"₱", "PHP"},
		{"฿ บาท", "THB"}, {"₫ đ vnđ", "VND"}, {"₦", "NGN"}, {"r", "ZAR"}, {"ksh kshs", "KES"},
	} {
		for sign := range strings.FieldsSeq(row.signs) {
			codes[sign] = row.codes
		}
	}
	return codes
})

// IsCode reports whether text is written as an ISO 4217 code is.
func IsCode(text string) bool {
	return len(text) == 3 && isUpper(text[0]) && isUpper(text[1]) && isUpper(text[2])
}

// Currencies returns the codes that the price's sign can stand for, the commonest
// first, or none if we do not know the sign.
func (m Match) Currencies() []string {
	if codes, ok := signCodes()[strings.ToLower(m.Sign)]; ok {
		return strings.Fields(codes)
	}
	if code := strings.TrimSuffix(m.Sign, "$"); IsCode(code) {
		return []string{code}
	}
	return nil
}

// Fits reports whether the price could be in a currency. It is false only if both
// the sign and the code are known, and differ.
func (m Match) Fits(code string) bool {
	codes := m.Currencies()
	return len(code) != 3 || len(codes) == 0 || slices.Contains(codes, strings.ToUpper(code))
}
