package sitedata

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/readiness/readiness/check/internal/price"
	"github.com/readiness/readiness/internal/text/phrase"
)

// A ShownPrice is a number with a currency in a page's text.
type ShownPrice struct {
	price.Match
	Found bool
	// Doubtful means that it is not plainly the price of something.
	Doubtful bool
	// Instead says what it plainly is instead, as in "a discount", or is "".
	Instead string
}

// theSum stands for the sum in the text that sumWords reads, and "#" for it in the lists.
const theSum = " 0sum0 "

// The lists of sumWords, in its order.
const (
	magnitude phrase.Set = 1 << iota
	cartTotal
	cartName // anywhere in the sentence; a basket or a bag may also be on sale
	limit    // a word that makes a threshold of a sum, where delivery is the subject
	delivery
	orderCondition
	discount
	priceBand
	otherMoney // anywhere in the sentence
	pricing    // anywhere in the sentence
	priceLabel // beside the sum
	period
	englishProse
)

var sumWords = sumLists(
	`# k, # m, # b, # mm, # mn, # bn, # mil, # mio, # mrd, # mln, # mld, # million*, # millón, # millones, # milion*, # milhões, # billion*, # tn,
	# milliard*, # trillion*, # thousand, # crore*, # lakh*, # млн, # млрд`,

	`subtotal #, sub total #, cart total #, basket total #, bag total #, order total #, estimated total #, items #, item s #, # 0 items,
	your cart #, my cart #, shopping cart #, your basket #, my basket #, shopping basket #, zwischensumme #`,

	`cart, basket, bag, warenkorb, panier, carrito, carrello, carrinho, koszyk, winkelwagen, корзина, !to cart, !to basket, !to bag`,

	`over #, above #, orders #, # or more, # and up, # and over, # order*, # purchase*, # minimum, ab #, dès #,
	partir de #, desde #, más de #, superiores a #, superiori a #, oltre #, sopra #, vanaf #, boven #, od #, powyżej #, от #, acima de #,
	över #, # üzeri, 以上, 이상, 满`,

	`shipping, ships free, ship free, delivery, postage, p p, *versand*, lieferung, livraison, frais de port, envío*, spedizion*, frete, portes,
	verzend*, bezorg*, dostaw*, wysyłk*, доставк*, frakt, fragt, kargo, 送料, 배송, 包邮, 运费`,

	`orders over #, orders above #, orders of #, order over #, order of #, purchases over #, purchase of #, purchases of #, spend #, spend over #,
	minimum order, minimum spend, minimum purchase, min spend, # away, # more to, # more for, mindestbestellwert, shipping #, # shipping,
	delivery #, delivery is #, shipping is #, # delivery, postage #, # postage, flat rate shipping, shipping fee, delivery fee, shipping cost*, versandkosten #, # versand*,
	!free shipping #, !free delivery #`,

	`# off, save #, save up to #, save over #, save an extra #, saves #, saved #, saved over #, saving #, saving over #, savings #,
	save an average of #, save about #, save around #, save more than #, save you #, saves you #, saved us #, savings of #, # savings,
	# in savings, # saved, # discount, discount of #, # coupon, # voucher, # credit, # credits, # in credit*, # free credit*, # in free, # bonus,
	# cashback, # cash back, # back, # rebate, # reward*, # in reward*, # store credit, get #, give #, earn #, earn up to #, win #, win a #,
	receive a #, get a #, worth #, worth over #, # value, valued at #, # rabatt, # gutschein, # sparen, spare #, # de réduction, # offerts,
	économisez #, # de descuento, ahorra #, # di sconto, # korting, # de desconto, скидка #`,

	`under #, below #, less than #, # and under, # under, # or less, up to #, over #, more than #, unter #, moins de #`,

	`raised, raises, raising, funding, funded, series a, series b, series c, seed round, valuation, revenue*, turnover, profit*, market cap,
	invested, investment*, investors, salary, salaries, wage, wages, earns, earned, earnings, income, making #, made #, make less than #, bounty, bounties, compensation, prize*, jackpot, awarded,
	grant, grants, scholarship*, donat*, fundrais*, fined, fine of, fines, penalty, penalties, damages, settlement, recovered, lawsuit, debt,
	deficit, losses, assets, processed, transactions, stolen, stole, spent, insured, umsatz, gehalt, spende*, chiffre d affaires, salaire, levée de fonds, facturación, salario`,

	`price*, pricing, cost*, fee, fees, plan, plans, subscription*, ticket*, buy, sale, sells, sold, pay, charge*, rate, rates, billed, tuition`,

	`from #, from only #, from just #, starting at #, starts at #, start at #, starting #, price #, price is #, price of #, priced at #, prices #,
	only #, just #, now #, for #, costs #, cost #, cost is #, fee #, fee is #, fee of #, a flat #, set you back #, # each, # only, # per, # one time, # incl*, # excl*,
	# plus vat, # vat, preis #, ab #, nur #, prix #, partir de #, precio #, desde #, prezzo #, preço #, prijs #, vanaf #, cena #, od #, цена #, от #`,

	`# mo, # mth, # month*, # a month, # per, # yr, # year*, # a year, # annually, # wk, # week*, # a week, # night, # a night, # day, # a day,
	# hr, # hour, # an hour, # user, # seat, # person, # forever, # monat*, # pro monat, # mois, # par mois, # mes, # al mes, # mese`,

	`the, of, and, that, with, was, were, has, have, its, their`,
)

func sumLists(lists ...string) func(string) phrase.Set {
	for i, list := range lists {
		lists[i] = strings.ReplaceAll(list, "#", strings.TrimSpace(theSum))
	}
	return phrase.Lists(lists...)
}

// A setting is the words around a sum, within its sentence.
type setting struct {
	before, after string
	said          phrase.Set
	words         int
}

func settingOf(text string, match price.Match) setting {
	const margin, longestLabel = 100, 30
	before, after := beside(text, match.Offset, match.End, margin)
	s := setting{before: before, after: after}
	for _, stop := range [...]string{". ", "! ", "? ", " | ", " • ", "。"} {
		if i := strings.LastIndex(s.before, stop); i >= 0 {
			s.before = s.before[i+len(stop):]
		}
		s.after, _, _ = strings.Cut(s.after, stop)
	}
	s.words = countWords(s.before) + countWords(s.after)
	s.said = sumWords(s.before + theSum + s.after)
	// A sum in a box of its own has its label in the box above or below.
	if lineStart := match.Offset - len(before); s.words == 0 {
		above, below := beside(text, max(lineStart-1, 0), min(match.End+len(after)+1, len(text)), longestLabel+1)
		if len(above) <= longestLabel {
			said := sumWords(above + theSum)
			if s.said |= said & (cartTotal | orderCondition); countWords(above) == 1 {
				s.said |= said & cartName
			}
		}
		if len(below) <= longestLabel {
			s.said |= sumWords(theSum+below) & period
			if countWords(below) <= 2 && isStatistic(below) {
				s.said |= otherMoney
			}
		}
	}
	return s
}

var isStatistic = phrase.List("raised, donated, saved, awarded, recovered, revenue, salary")

func countWords(text string) (n int) {
	for word := range strings.FieldsSeq(text) {
		if strings.ContainsFunc(word, unicode.IsLetter) {
			n++
		}
	}
	return n
}

func (s setting) has(lists phrase.Set) bool { return s.said&lists != 0 }

var firstWord = regexp.MustCompile(`^ ?\pL+`)

// judgeSum tells a price from the other sums of money on a page, by the words beside it.
func judgeSum(text string, match price.Match) ShownPrice {
	s := settingOf(text, match)
	shown := ShownPrice{Match: match, Found: true, Instead: s.otherMeaning(match)}
	if s.has(magnitude) {
		shown.Text += firstWord.FindString(s.after)
	}
	const labelWords, sentenceWords = 4, 7
	endsLine := countWords(s.after) == 0 && !strings.HasPrefix(text[match.End:], ".") || countWords(s.before) == 0
	switch {
	case shown.Instead != "", s.has(priceBand | magnitude), s.has(otherMoney) && s.words > 0:
		shown.Doubtful = true
	case s.has(priceLabel | period), s.words <= labelWords, endsLine && !s.has(englishProse):
	default:
		shown.Doubtful = true
		if s.words >= sentenceWords && s.has(englishProse) && !s.has(pricing) && !isOfferedAt(s.before) {
			shown.Instead = "a sum in running text"
		}
	}
	return shown
}

// isOfferedAt reports whether a sum follows a word that can introduce a price.
func isOfferedAt(before string) bool {
	words := strings.Fields(before)
	if len(words) == 0 {
		return true
	}
	last := words[len(words)-1]
	return last == "is" || last == "are" || last == "be" || last == "at" || !unicode.IsLetter([]rune(last)[len([]rune(last))-1])
}

// otherMeaning says what a sum is if it is plainly no price, or returns "".
func (s setting) otherMeaning(match price.Match) string {
	isZero := match.Amounts[0] == "0"
	isNegative := strings.HasSuffix(s.before, "-") && !strings.ContainsAny(s.before, "0123456789") && countWords(s.before) == 0
	before := strings.ToLower(s.before)
	// "Free shipping from $50" has a threshold, and "$50 with free shipping" a price.
	isThreshold := s.has(limit) && !strings.Contains(strings.ToLower(s.after), "free") || strings.Contains(before, "free") && endsWithPreposition(before) ||
		strings.HasPrefix(s.after, "+") && strings.Contains(before, "free")
	switch {
	case s.has(cartTotal) && (isZero || s.words <= 3), s.has(cartName) && (isZero || s.words <= 1):
		return "a cart's total"
	case isZero && !s.has(period) && (s.words == 0 || s.has(delivery) || strings.Contains(before, "total")) && len(match.Text) > len("$0")+1:
		return "a zero such as an empty cart shows"
	case s.has(orderCondition), s.has(delivery) && isThreshold:
		return "a delivery charge or an order's threshold"
	case s.has(discount), isNegative:
		return "a discount or a saving"
	case s.has(magnitude) && (!s.has(pricing) || isVast(theSum+s.after)) && !strings.HasSuffix(before, "from "):
		return "a figure in thousands or millions"
	case s.has(otherMoney) && !s.has(pricing) && !s.labelsAThing() && (!s.has(priceLabel|period) || isPay(s.before+" "+s.after)):
		return "money raised, earned or spent"
	case s.has(priceBand) && s.words <= 3 && !s.has(period):
		return "the limit of a price band"
	}
	return ""
}

// labelsAThing tells "Grant writing course: $299" from "Grant: $299" by the label's last words.
func (s setting) labelsAThing() bool {
	const headWords, mostWords = 2, 5
	words := strings.Fields(s.before)
	if len(words) <= headWords || s.words > mostWords || countWords(s.after) > 0 {
		return false
	}
	head := strings.Join(words[len(words)-headWords:], " ")
	return strings.ContainsAny(head[len(head)-1:], ":,") && sumWords(head)&otherMoney == 0
}

func endsWithPreposition(text string) bool {
	return slices.ContainsFunc([]string{" from ", " on ", " at ", " of "}, func(word string) bool { return strings.HasSuffix(text, word) })
}

var isVast = phrase.List(strings.ReplaceAll("# billion*, # bn, # trillion*, # tn", "#", strings.TrimSpace(theSum)))

var isPay = phrase.List("salary, salaries, wage, wages, earn*, making, revenue*, income, raised, gehalt, salaire, salario")

// Beside returns some of the text on each side of a span, within its line.
func Beside(text string, offset, length int) (before, after string) {
	const margin = 40
	return beside(text, offset, min(offset+length, len(text)), margin)
}

func beside(text string, start, end, margin int) (before, after string) {
	before, after = text[max(start-margin, 0):start], text[end:min(end+margin, len(text))]
	after, _, _ = strings.Cut(after, "\n")
	return strings.ToValidUTF8(before[strings.LastIndexByte(before, '\n')+1:], ""), strings.ToValidUTF8(after, "")
}
