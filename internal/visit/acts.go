package visit

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// actingNames are path segments, parameters and their values that change something
// when fetched. They are in lower case, without separators.
var actingNames = strings.Fields(`
	cart basket shoppingcart shoppingbag shopcart mycart viewcart cartview removeitem undoitem emptycart ordernow
	checkout checkouts order placeorder reorder orderagain cancelorder buy buynow purchase pay paynow
	subscribe optout delete deletecookies markread upvote downvote
	warenkorb kasse bestellen abmelden panier commander deconnexion carrito carrinho carrello winkelwagen uitloggen koszyk wyloguj`)

// A short name also acts by its start or end, as Cart-AddProduct and user_logout do. A long one is a headline.
var (
	actingStarts = strings.Fields("addto removefrom cartadd cartremove subscribeto addsubscription removesubscription")
	actingEnds   = strings.Fields("logout logoff signout unsubscribe")
)

func namesAct(name string) bool {
	const longest = len("newsletterunsubscribe")
	return len(name) <= longest && !strings.HasPrefix(name, "howto") && (slices.Contains(actingNames, name) ||
		slices.ContainsFunc(actingStarts, func(start string) bool { return strings.HasPrefix(name, start) }) ||
		slices.ContainsFunc(actingEnds, func(end string) bool { return strings.HasSuffix(name, end) }))
}

// actingParameters act whatever their value. A nonce guards a request that does.
var actingParameters = strings.Fields("wpnonce nonce csrf csrftoken sesskey formkey")

// verbParameters hold the name of an action, and actingVerbs act only there.
var (
	verbParameters = strings.Fields("action act do op cmd task mode route page eddaction wcajax")
	actingVerbs    = strings.Fields("add remove cancel confirm approve vote like trash")
)

// heldThings are acted on by one of actingVerbs later in the path, as in /orders/12/cancel.
var heldThings = strings.Fields("bag wishlist compare favorites orders booking bookings subscription subscriptions newsletter account")

// manuals hold pages about actions, as /docs/checkout and help.shop.example/order are.
var manuals = strings.Fields("docs doc documentation reference guide guides manual help faq wiki")

// namingSections are followed by the name of a product or a topic, which may be a basket.
var namingSections = strings.Fields("product products collections tag tags category articles")

// CouldAct reports whether fetching u might change something: fill a cart, place an
// order, subscribe, log out. Such a link is never followed, whatever robots.txt says.
func CouldAct(u *url.URL) bool {
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if name = bare(name); name != "" && parameterActs(name, value) {
			return true
		}
	}
	if label, _, _ := strings.Cut(u.Host, "."); slices.Contains(manuals, label) {
		return false
	}
	previous, holdsThing := "", false
	for segment := range strings.SplitSeq(u.Path, "/") {
		stem, _, _ := strings.Cut(segment, ".")
		name := bare(stem)
		isName := slices.Contains(namingSections, previous) && !strings.HasPrefix(name, "addto")
		switch previous = name; {
		case isName:
		case slices.Contains(manuals, name):
			return false
		case namesAct(name), holdsThing && slices.Contains(actingVerbs, name):
			return true
		case slices.Contains(heldThings, name):
			holdsThing = true
		}
	}
	return false
}

func parameterActs(name, value string) bool {
	if slices.Contains(verbParameters, name) {
		value, _ = url.QueryUnescape(value)
		return slices.ContainsFunc(strings.Split(value, "/"), func(verb string) bool {
			return namesAct(bare(verb)) || slices.Contains(actingVerbs, bare(verb))
		})
	}
	// ?order=asc only sorts.
	return name != "order" && namesAct(name) || slices.Contains(actingParameters, name)
}

func bare(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
