package sitekind

import (
	"math/bits"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/readiness/readiness/page"
)

// A sign is what the words of a link or a button say of a site. Signs form a set.
type sign uint16

const (
	cart      sign = 1 << iota // a basket or a checkout
	buy                        // buying or ordering, now
	book                       // booking, applying or asking for a quote
	trial                      // a trial, a demo or the sales team
	pricing                    // a price list
	catalog                    // a shop's ranges and products
	services                   // a firm's pages about its work
	manual                     // the parts of a manual
	api                        // an API
	editorial                  // the sections of a paper, a blog or a forum
	civic                      // the pages of a charity, a school or an office

	signCount = iota
)

func (s sign) index() int { return bits.TrailingZeros16(uint16(s)) }

// labels gives the whole texts of links and buttons that show each sign, in lower
// case. A "…" stands for any further words.
var labels = map[sign]string{
	cart: `cart, cart …, … cart, basket, … basket, bag, shopping bag, my bag, view bag, checkout, warenkorb, panier, mon panier, carrito, cesta,
		carrello, carrinho, winkelwagen, winkelmand, koszyk, корзина, sepet, sepetim, السلة, カート, 장바구니, 购物车, 購物車`,
	buy: `buy, buy now, buy now …, buy it, buy online, buy for …, … tickets, tickets, add to cart, add to basket, add to bag, add to trolley, order now,
		order online, place order, pre order, preorder, shop now, purchase, kaufen, … kaufen, … bestellen, in den warenkorb, acheter, acheter …,
		commander, ajouter au panier, comprar, comprar …, añadir al carrito, acquista, acquista …, aggiungi al carrello, adicionar ao carrinho,
		kopen, bestellen, in winkelwagen, kup teraz, … do koszyka, do koszyka, купить, в корзину, заказать, satın al, sepete ekle, اشتر الآن, أضف إلى السلة,
		カートに入れる, 購入する, 今すぐ購入, 구매하기, 바로구매, 加入购物车, 立即购买, 加入購物車, 立即購買`,
	book: `book now, book online, book a …, book an …, book your …, book today, book my …, booking, bookings, … booking,
		reserve, reserve a …, reserve an …, reserve your …, reserve my …, reserve now, reserve online, find a table, reservation,
		reservations, … reservation, … appointment, appointments, … consultation, schedule a …, schedule an …, schedule service, schedule now,
		schedule online, check availability, … a quote, … free quote, … quote now, get quote, request quote, … estimate, apply now, apply online, apply today,
		apply here, apply for …, start application, submit application, enroll, enrol, enroll …, enrol …, buchen, … buchen, … reservieren,
		termin vereinbaren, … bewerben, angebot anfordern, réserver, réserver …, réservation, … rendez vous, … devis, postuler, reservar, reservar …,
		reservas, … cita, … presupuesto, prenota, prenota …, … preventivo, agendar, agendar …, … orçamento, reserveren, boek nu, afspraak maken,
		offerte aanvragen, zarezerwuj, zarezerwuj …, umów wizytę, забронировать, записаться, rezervasyon, randevu al, احجز, احجز …,
		予約, ご予約, 予約する, お申し込み, 예약, 예약하기, 신청하기, 预订, 立即预订, 预约, 預約`,
	trial: `… free trial, free trial, … trial, start free, start for …, try for …, try free, try it …, … demo, contact sales, … to sales,
		kostenlos testen, essai gratuit, prueba gratis, prova gratis, teste grátis`,
	pricing: `pricing, … pricing, pricing …, prices, our prices, plans, see plans, view plans, compare plans, rates, our rates, fees, preise, tarife, tarifs, prix,
		precios, prezzi, preços, prijzen, tarieven, cennik, цены, тарифы, fiyatlar, الأسعار, 料金, 요금, 价格, 定价`,
	catalog: `shop all, shop all …, shop by …, new arrivals, best sellers, bestsellers, sale, clearance, gift cards, gift card, wishlist, wish list, … returns,
		returns …, shipping, shipping …, track order, track my …, track your …, order status, size guide, store locator, find a store, versand, livraison`,
	services: `services, our services, … services, solutions, what we do, our work, case studies, customers, customer stories, testimonials, industries, features,
		integrations, enterprise, areas we …, service areas, portfolio, our clients, rooms, rooms …, amenities, our menu, treatments, practice areas, catering, private dining,
		leistungen, referenzen, nos services, prestations, servicios, servizi, serviços, diensten, usługi, услуги, hizmetler, خدماتنا, サービス`,
	manual: `installation, install, quickstart, quick start, getting started, tutorial, user guide, reference, api reference, configuration, changelog,
		release notes, contributing, edit this …, edit on …, edit page, view page source, show source, migration guide, troubleshooting`,
	api: `api, apis, api reference, api …, … api, … apis, openapi, graphql, sdk, sdks, developers, developer docs, developer portal, developer documentation, webhooks`,
	editorial: `news, latest news, opinion, sport, sports, politics, world, culture, entertainment, lifestyle, weather, obituaries, recipes, podcasts, latest,
		advertise, advertise …, editorial …, corrections, masthead, write for …, archive, archives, rss, disclosure, affiliate disclosure, forums, new posts, threads,
		nachrichten, politik, meinung, wirtschaft, actualités, politique, économie, noticias, notícias, deportes, esporte, política, opinión, opinião,
		cronaca, nieuws, wiadomości, polityka, новости, политика, haberler, gündem, أخبار, رياضة, ニュース, 政治, 国際, 뉴스, 정치, 新闻, 国际`,
	civic: `donate, donate …, … donation, ways to give, give now, make a gift, volunteer, get involved, our mission, admissions, faculties, faculty, academics,
		campus, alumni, foia, public records, city council, undergraduate, postgraduate, council tax, councillors, bins …, planning applications,
		rathaus, bürgerservice, mairie, ayuntamiento, spenden, faire un don, donar`,
}

// segments gives the parts of a path that show each sign.
var segments = map[sign]string{
	cart:      `cart, basket, checkout, warenkorb, panier, carrito, carrello, koszyk`,
	pricing:   `pricing, prices, preise, tarifs, precios`,
	catalog:   `collections, products, product, product-category, shop, produkt, produit, producto`,
	services:  `services, service, solutions, case-studies, leistungen`,
	api:       `api-reference, api-docs`,
	editorial: `threads, forums, forum, questions`,
	civic:     `donate, admissions`,
}

var labelSigns, segmentSigns = indexed(labels), indexed(segments)

func indexed(lists map[sign]string) func() map[string]sign {
	return sync.OnceValue(func() map[string]sign {
		signs := map[string]sign{}
		for s, list := range lists {
			for entry := range strings.SplitSeq(list, ",") {
				signs[strings.TrimSpace(entry)] |= s
			}
		}
		return signs
	})
}

// A longer text is a headline or a sentence, and labels nothing.
const (
	maxLabelBytes = 48
	maxLabelWords = 5
)

// signsOfLabel looks up the text of a link or a button: whole, or else by its first
// or last words. It runs on every link, so it allocates nothing.
func signsOfLabel(text string) sign {
	if text == "" || len(text) > maxLabelBytes {
		return 0
	}
	var buffer [2 * maxLabelBytes]byte
	var gaps [maxLabelWords]int
	words, n, apart := buffer[:0], 0, false
	for _, r := range text {
		if !unicode.IsLetter(r) {
			apart = len(words) > 0
			continue
		}
		if apart {
			if n == maxLabelWords-1 {
				return 0
			}
			gaps[n], words, apart = len(words), append(words, ' '), false
			n++
		}
		words = utf8.AppendRune(words, unicode.ToLower(r))
	}
	table := labelSigns()
	found := table[string(words)]
	var key [2*maxLabelBytes + len("…")]byte
	for i := min(n, 2) - 1; i >= 0 && found == 0; i-- {
		found = table[string(append(append(key[:0], words[:gaps[i]+1]...), "…"...))] |
			table[string(append(append(key[:0], "…"...), words[gaps[n-1-i]:]...))]
	}
	if found&trial != 0 || found&book != 0 && strings.HasSuffix(string(words), " demo") {
		return trial // "Book a demo" books no service
	}
	return found
}

// signsOfPath looks up the first two segments of a path, of which one may be a language.
func signsOfPath(path string) sign {
	first, rest, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	if len(first) <= len("en-gb") && segmentSigns()[first] == 0 {
		first, _, _ = strings.Cut(rest, "/")
	}
	return segmentSigns()[first]
}

// signOfVerb reads a text that starts with a verb which may also be a noun or have
// another sense, as in "Order a cake". It needs some other proof.
func signOfVerb(text string) (verb string, _ sign) {
	verb, _, _ = strings.Cut(text, " ")
	for _, known := range [...]struct {
		verb string
		sign sign
	}{{"buy", buy}, {"order", buy}, {"book", book}, {"reserve", book}, {"apply", book}} {
		if strings.EqualFold(verb, known.verb) {
			return known.verb, known.sign
		}
	}
	return "", 0
}

// signsOfLink also takes a verb that is the whole name of the page that it leads to.
func signsOfLink(link page.Link) sign {
	if found := signsOfLabel(link.Text); found != 0 {
		return found
	}
	verb, found := signOfVerb(link.Text)
	isAlone := len(link.Text) == len(verb)
	hasOtherSense := verb == "reserve" || verb == "apply" && !isAlone || verb == "book" && isAlone
	if found == 0 || hasOtherSense || !strings.HasSuffix(strings.TrimSuffix(link.Href, "/"), "/"+verb) {
		return 0
	}
	return found
}

// signsOfForm also takes any such verb on the button, but "Apply" only if the form asks
// who is applying: filters and coupons are applied too.
func signsOfForm(form page.Form) sign {
	if found := signsOfLabel(form.Submit); found != 0 {
		return found
	}
	verb, found := signOfVerb(form.Submit)
	if verb != "apply" && !strings.EqualFold(form.Submit, "order by") {
		return found
	}
	for field := range form.Fields() {
		if field.Tag == "textarea" || field.Type == "email" || field.Type == "tel" || field.Type == "file" {
			return found
		}
	}
	return 0
}
