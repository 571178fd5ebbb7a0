package content

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// hints are what a tag, a role or the words of a class say of an element.
type hints uint64

const (
	furniture hints = 1 << iota // stands around the content on any page
	suspect                     // furniture, if it is mostly links or says little
	masthead                    // the top of the site, or of an article
	aside
	comments
	related // suggests other pages
	byline
	mainLandmark
	article
	articleBody
	post    // one message of a thread
	profile // of a message's author
	reviews
	contents // a table of them
	callout  // a note within the text, though it may be an aside
	heads    // is the title of something
	panel    // opened by a tab
	folded   // opened by a click
	opener   // opens what is folded
	tabBar
	unseen     // hidden by a class of a common style sheet
	spoken     // shown only to screen readers
	unspoken   // hidden from screen readers
	responsive // shown on some screens
	gutter     // the line numbers of code
	codeLine
	struck
	field
	checkbox
	priced // a price, in any currency
	layout
	colophon  // the foot of the site, or of an article
	filters   // narrow or sort a list
	quotation // of another post
	question
	answer
)

func (h hints) has(some hints) bool { return h&some != 0 }

// wordHints holds the words that have a meaning anywhere in a class or an id. Two
// words in a row are looked up as one, so "readmore" also stands for "read-more".
var wordHints = index(map[hints]string{
	furniture: `breadcrumb breadcrumbs crumbs cookie cookies cookiebot consent gdpr onetrust cmplz
		share sharing sharedaddy sharethis addtoany socialshare sociallinks socialicons newsletter
		modal popup lightbox offcanvas drawer minicart flyout toast snackbar
		advert advertisement adsbygoogle adslot adunit adcontainer adwrapper
		pagination pager skiplink skipto backtotop scrolltop announcementbar
		sitefooter pagefooter globalfooter mainfooter colophon copyright
		noprint editsection editlink feedback signature
		avatar formdone formfail formsuccess formerror successmessage
		authorbio authorbox authorinfo aboutauthor authorcard commentform commentrespond`,
	suspect: `nav navbar navigation menu megamenu sidemenu submenu subnav topbar toolbar dropdown footer
		social subscribe subscription signup login search tags taglist categories
		actions controls reactions vote votes voting rating ad ads promo banner widget
		filter filters facet facets sort sorting switcher prev next readmore cta tooltip`,
	masthead:    `header masthead`,
	colophon:    `footer`,
	filters:     `filter filters facet facets refinement refinements sort sorting sortby`,
	priced:      `price`,
	quotation:   `quote`,
	heads:       `title`,
	spoken:      `sronly srtext screenreader visuallyhidden`,
	unseen:      `displaynone`,
	aside:       `sidebar sidenav aside rail`,
	comments:    `comments comment commentlist disqus`,
	related:     `related reco recos recommended recommendation recommendations suggest suggested suggestions crosssells recentlyviewed similar upsell upsells crosssell popular trending recent morestories readnext outbrain taboola`,
	byline:      `byline meta metadata dateline author postinfo`,
	articleBody: `articlebody articlecontent entrycontent postcontent postbody blogcontent storybody markdownbody`,
	reviews:     `reviews review`,
	contents:    `toc tableofcontents onthispage`,
	profile:     `postprofile userextras userdetails usertitle userbanner userinfo authorpane authorinfo userstats postfooter`,
	callout:     `admonition callout note tip warning caution danger footnote footnotes`,
	panel:       `tabpane tabpanel tabbedblock`,
	folded:      `accordion collapse collapsible faq answer toggle expandable spoiler tab tabs`,
	responsive:  `mobile desktop tablet cloned duplicate`,
	gutter:      `gutter lineno linenos linenodiv linenumber linenumbers`,
	struck:      `linethrough strikethrough`,
})

// classHints holds the names that have a meaning only as a whole class.
var classHints = index(map[hints]string{
	unseen:   `hidden hide d-none is-hidden u-hidden w-condition-invisible`,
	spoken:   `show-for-sr a-offscreen offscreen blind`,
	gutter:   `ln lnt`,
	codeLine: `line token-line code-line`,
	tabBar:   `tabbed-labels nav-tabs`,
	question: `question`,
	answer:   `answer`,
	post:     `post message topic-body answer question comment reply`,
})

// isModifier reports whether the rest of a class tells what an element has, not what it is.
func isModifier(word []byte, first bool) bool {
	switch string(word) {
	case "has", "no", "not", "with", "without":
		return true
	case "is", "tag", "category", "text", "bg", "border", "enable", "show":
		return first
	}
	return false
}

var roleHints = index(map[hints]string{
	furniture:    `navigation banner contentinfo search dialog alertdialog menu menubar toolbar tooltip`,
	aside:        `complementary`,
	mainLandmark: `main`,
	article:      `article`,
	callout:      `note doc-footnote doc-endnotes`,
	panel:        `tabpanel`,
	folded:       `region`,
	tabBar:       `tablist`,
	layout:       `presentation none`,
})

func index(lists map[hints]string) map[string]hints {
	words := map[string]hints{}
	for h, list := range lists {
		for word := range strings.FieldsSeq(list) {
			words[word] |= h
		}
	}
	return words
}

func tagHints(tag atom.Atom) hints {
	switch tag {
	case atom.Nav, atom.Dialog, atom.Search:
		return furniture
	case atom.Header:
		return masthead
	case atom.Footer:
		return suspect
	case atom.Aside:
		return aside
	case atom.Main:
		return mainLandmark
	case atom.Article:
		return article
	case atom.Del, atom.S, atom.Strike:
		return struck
	case atom.Input, atom.Select, atom.Textarea:
		return field
	}
	return 0
}

// maxNames bounds, in bytes, how much of a class attribute is read.
const maxNames = 1 << 10

// nameHints reads a class attribute or an id.
func nameHints(names string) (h hints) {
	shownSomewhere := false
	if strings.Contains(names, "inset-0") && strings.Contains(" "+names+" ", " fixed ") { // covers the page
		h = furniture
	}
	for name := range strings.FieldsSeq(names[:min(len(names), maxNames)]) {
		if isShownAtSomeWidth(name) {
			shownSomewhere = true
		} else if !strings.ContainsAny(name, ":[") { // a utility class, such as hover:text-menu
			h |= classHints[name] | hintsOfWords(name)
		}
	}
	if shownSomewhere && h.has(unseen) {
		return h&^unseen | responsive
	}
	return h
}

// isShownAtSomeWidth recognises such classes as md:block and d-lg-flex.
func isShownAtSomeWidth(name string) bool {
	display := name[strings.LastIndexAny(name, ":-")+1:]
	conditional := strings.Contains(name, ":") || strings.HasPrefix(name, "d-") && strings.Count(name, "-") > 1
	return conditional && (display == "block" || display == "flex" || display == "grid" || display == "inline" || display == "cell")
}

// hintsOfWords splits a name at punctuation, digits and capitals.
func hintsOfWords(name string) (h hints) {
	var buffer [64]byte
	letters := buffer[:0]
	before, start := 0, 0 // in letters, of the last word and of this one
	for i := 0; i <= len(name) && len(letters) < len(buffer); i++ {
		var c byte
		if i < len(name) {
			c = name[i]
		}
		isLetter := (c|0x20)-'a' < 26
		capital := isLetter && c < 'a' && i > 0 && name[i-1] >= 'a'
		if (!isLetter || capital) && len(letters) > start {
			word := letters[start:]
			if isModifier(word, start == 0) {
				return h
			}
			h |= wordHints[string(word)] | wordHints[string(letters[before:])]
			before, start = start, len(letters)
		}
		if isLetter {
			letters = append(letters, c|0x20)
		}
	}
	return h
}
