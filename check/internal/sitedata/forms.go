package sitedata

import (
	"context"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/phrase"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/page"
)

// The lists of formWords, in its order.
const (
	businessForm phrase.Set = 1 << iota
	searchForm
	loginForm
	consentForm
	settingsForm
)

// buyWords are what the button of a product says.
const buyWords = `add to cart, add to bag, add to basket, in den warenkorb, au panier, al carrito, al carrello, ao carrinho, in winkelwagen,
	do koszyka, в корзину, カートに, 장바구니, 加入购物车`

var formWords = phrase.Lists(
	buyWords+`, cart add, addtocart, buy*, checkout, check out, book, booking*, reserv*, availability, check in, checkin,
	order now, place order, quote, donate, apply now, register, sign up, signup, create account, enrol*, kaufen, buchen, купить, !a book`,
	`*search*, find, query, keyword*, looking for, filter*, sort*, *suche*, recherch*, busca*, búsqueda, cerca, ricerca, pesquis*, zoek*, szukaj, поиск, найти,
	検索, 검색, 搜索`,
	`login*, log in, signin*, sign in, logon, password*, recover*, einloggen, connexion, iniciar sesión, accedi, войти, ログイン, 로그인, 登录`,
	`cookie*, consent*, accept all, reject all, gdpr, save preferences, allow all, accept, agree, my choices, save choices, analytics, necessary,
	 akzeptieren, einwilligung, accepter, aceptar, accetta`,
	`currency, locale, localization, language, country selector`,
)

// hollowPurpose returns "a search form" or the like for one that does no business, or "".
func hollowPurpose(form page.Form) string {
	const maxFields, maxRead = 30, 200
	said := formWords(form.Submit)
	for _, name := range [...]string{"role", "action", "id", "class", "name", "aria-label"} {
		value, _ := form.Attr(name)
		if name == "action" {
			value = weburl.Path(value)
		}
		said |= formWords(safetext.Clip(value, maxRead))
	}
	var types []string
	var inFields phrase.Set
	for field := range form.Fields() {
		if field.Visible && len(types) < maxFields {
			placeholder, _ := field.Attr("placeholder")
			inFields |= formWords(safetext.Clip(field.Name, maxRead)) | formWords(safetext.Clip(placeholder, maxRead))
			if types = append(types, field.Tag+field.Type); field.Type == "search" || slices.Contains([]string{"q", "s", "k", "term"}, field.Name) {
				inFields |= searchForm
			}
		}
	}
	has := func(kinds ...string) bool {
		return slices.ContainsFunc(types, func(kind string) bool { return slices.Contains(kinds, kind) })
	}
	switch {
	case formWords(form.Submit)&businessForm != 0 || has("textarea", "inputtel", "inputdate", "inputfile"):
		return ""
	case has("inputpassword") && len(types) <= 3 && said&businessForm == 0, said&loginForm != 0 && len(types) <= 3:
		return "a login form"
	case has("inputemail") || said&businessForm != 0:
		return ""
	case (said|inFields)&searchForm != 0:
		return "a search form"
	case (said|inFields)&consentForm != 0 && !has("inputtext"):
		return "a consent form"
	case (said|inFields)&settingsForm != 0 && !has("inputtext"):
		return "a choice of language or currency"
	}
	return ""
}

// searchOf returns the address to which the page's search form sends a GET, and the
// name of its one parameter, or "".
func searchOf(ctx context.Context, site *check.Site) (target, parameter string) {
	p := site.Page(ctx)
	for form := range p.Forms() {
		fields := slices.Collect(form.Fields())
		method, _ := form.Attr("method")
		action, _ := form.Attr("action")
		// Without an action the form is most likely sent by a script.
		if len(fields) != 1 || fields[0].Tag != "input" || action == "" || strings.EqualFold(method, "post") || hollowPurpose(form) != "a search form" {
			continue
		}
		name := fields[0].Name
		if leadsNowhere(action) || name == "" || letters(name) != name {
			continue
		}
		// A search engine's form keeps to the site only through a hidden field.
		if u, err := p.Resolve(action); err == nil && weburl.Normalize(u) == nil && IsOwnDomain(ctx, site, u.Hostname()) {
			u.RawQuery = ""
			return u.String(), name
		}
	}
	return "", ""
}
