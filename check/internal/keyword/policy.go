package keyword

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readiness/readiness/internal/text/phrase"
	"github.com/readiness/readiness/internal/text/spelling"
)

// The lists of policyWords, in its order.
const (
	// saysPolicy is the usual name of a policy, beside which a company's may stand.
	saysPolicy phrase.Set = 1 << iota
	// everyday is a keyword that is common outside policies too.
	everyday
	// otherSense is a phrase in which a keyword means something else.
	otherSense
	// companion is a word that stands beside a keyword in the names of policies.
	companion
)

var policyWords = phrase.Lists(
	`privacy polic*, refund polic*, refunds polic*, return polic*, returns polic*, cancellation polic*, privacy notice*,
	 privacy statement*, terms of use, terms of service*, terms of sale*, terms of purchase,
	terms of business, terms and conditions, terms conditions, conditions of use, conditions of sale, conditions of carriage,
	conditions of booking, terms of hire, terms of trade, *richtlinie*, politique, política*, politica, polityka, *beleid, политик*, політик*, politikası,
	conditions générales, condiciones generales, condizioni generali, condições gerais, termos de uso, termos e condições,
	términos y condiciones, termini e condizioni`,

	`bedingungen, voorwaarden, conditions, retours, términos, condiciones, termini, condizioni, reso, termos, condições, trocas,
	warunki, warunków, zwrot, условия, условиями, умови, koşullar*, şartlar*, podmínky, condiții, syarat, retour`,

	`of terms, key terms, search terms, data conditions, service returns, service conditions, *wetterbedingungen, *arbeitsbedingungen,
	*rahmenbedingungen, *lebensbedingungen`,

	`policy, policies, and, or, of, our, your, my, the, for, on, in, a, to, us, uk, eu, s, new, opens, tab, window, read, view, see, full, more, about,
	learn, here, link, page, pages, use, usage, service, services, sale, sales, purchase, business, website, site, web, app, online,
	general, standard, legal, user, users, customer, customers, consumer, member, membership, subscription, subscriber, booking,
	bookings, order, orders, payment, payments, billing, offer, promo, promotional, rental, trading, store, shop, shipping, delivery,
	deliveries, exchange, exchanges, return, warranty, warranties, guarantee, repairs, replacements, claims, changes, free, easy,
	hassle, day, days, start, make, request, portal, center, centre, hub, help, faq, faqs, info, information, notice, notices, statement,
	agreement, agreements, disclaimer, disclaimers, disclosure, disclosures, copyright, imprint, accessibility, cookie, cookies, data,
	security, safety, trust, compliance, protection, rights, choices, options, settings, preferences, practices, overview, manage,
	california, ca, ccpa, gdpr, hipaa, state, global, children, apply, contact, how, we, get, protect, informativa, sulla, rules, guidelines, complaints, open, external, index, html, htm, php, asp, aspx, pdf, en,
	de, du, des, d, et, y, e, o, i, und, di, del, da, la, le, и, та, ve, dan, și, allgemeine, algemene, vente, utilisation, livraison*,
	échanges, gratuits, légales, uso, venta, compra, contratación, servicio, legales, envío*, cambios, vendita, utilizzo, servizio,
	acquisto, spedizion*, venda, serviço, utilização, korzystania, użytkowania, sprzedaży, zakupów, ogólne, towaru, reklamacje,
	использования, продажи, обслуживания, доставки, оплаты, використання, користування, kullanım, hizmet, satış, üyelik, obchodní,
	všeobecné, užití, použití, generale, utilizare, penggunaan, layanan, verzending, verzenden, politique, produit*`,
)

// Policies returns the kinds of policy that a link's text, or a segment of its path,
// is the name of. A keyword in a headline or in a product's name gives none. The name
// may include a word of the site's own, which is given as lower-case letters.
func (m *Matcher) Policies(label, siteName string) Topic {
	const maxBytes, mostWords, mostTerseWords, longestName = 300, 9, 4, 3
	if len(label) > maxBytes {
		return 0
	}
	english, local := m.Match(label)
	if m.otherScripts != nil {
		local &^= english // of all languages, some have borrowed the English word
	}
	found, said := (english|local)&Policies, policyWords(label)
	if found == 0 || said&otherSense != 0 {
		return 0
	}
	words := strings.FieldsFunc(label, func(r rune) bool { return spelling.Fold(r) == ' ' })
	words = distinct(words) // an aria-label repeats the text
	switch length := lengthInWords(words); {
	case length > mostWords:
		return 0
	case said&saysPolicy != 0 && english == 0:
		return found
	case local&Policies != 0 && said&everyday == 0:
		// We know few companions in other languages, so the label's length must tell.
		if length > mostTerseWords {
			return 0
		}
		return found
	}
	strangers := 0
	for _, word := range words {
		if !m.belongsInPolicyName(word, siteName) {
			strangers++
		}
	}
	if strangers == 0 || strangers <= longestName && said&saysPolicy != 0 {
		return found
	}
	return 0
}

func (m *Matcher) belongsInPolicyName(word, siteName string) bool {
	english, local := m.Match(word)
	first, _ := utf8.DecodeRuneInString(word)
	namesSite := len(word) > 2 && strings.Contains(siteName, strings.ToLower(word))
	return (english|local)&Policies != 0 || policyWords(word)&companion != 0 || unicode.IsDigit(first) || namesSite
}

// lengthInWords leaves out articles and other very short words, and counts a word for
// every few characters of a script without spaces.
func lengthInWords(words []string) (length int) {
	const charactersPerWord = 5
	for _, word := range words {
		first, _ := utf8.DecodeRuneInString(word)
		switch n := utf8.RuneCountInString(word); {
		case spelling.IsUnspaced(first):
			length += 1 + n/charactersPerWord
		case n > 2 || spelling.IsHangul(first):
			length++
		}
	}
	return length
}

func distinct(words []string) (kept []string) {
	for _, word := range words {
		if !slices.Contains(kept, word) {
			kept = append(kept, word)
		}
	}
	return kept
}
