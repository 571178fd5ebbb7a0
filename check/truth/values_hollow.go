package truth

import (
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/jsonld"
)

// hollowness says why a value that is there tells an agent nothing, or returns "".
func hollowness(holder *jsonld.Node, property string, value jsonld.Value) string {
	node := value.Node()
	switch property {
	case "address":
		if node == nil && strings.Trim(value.Text(), " ,.-\n") == "" {
			return "has no content"
		}
	case "contactPoint":
		isDescribed := node != nil && value.Text() == "" && len(node.Types()) > 0
		if isDescribed && !node.Has("email", "telephone", "url", "faxNumber", "streetAddress", "postOfficeBoxNumber") {
			return "gives no way to make contact"
		}
	case "sameAs":
		return profileHollowness(holder.Text("name"), value.Text())
	}
	return ""
}

var (
	// networks are the labels of their hosts before the last, or else the whole host.
	networks = strings.Fields(`facebook twitter x.com instagram linkedin youtube pinterest tiktok threads github vimeo tumblr reddit snapchat
		yelp vk weibo t.me wa.me whatsapp bsky flickr behance dribbble medium.com xing mastodon social`)
	// noProfile holds the paths that lack the name of a profile.
	noProfile  = []string{"", "@", "#", "home", "login", "in", "company", "channel", "user", "c", "pages", "profile.php"}
	sharePaths = []string{"sharer", "sharer.php", "share", "share.php", "sharearticle", "share-offsite", "tweet", "submit", "button"}
)

// profileHollowness judges a sameAs of what is called name, which may be the network itself.
func profileHollowness(name, address string) string {
	u := weburl.ParseFull(address)
	if u == nil {
		return ""
	}
	path := strings.ToLower(strings.Trim(u.Path, "/"))
	if slices.Contains(sharePaths, path[strings.LastIndexByte(path, '/')+1:]) && u.RawQuery != "" || strings.HasPrefix(path, "intent/") && !strings.Contains(u.RawQuery, "screen_name") {
		return "is a link for sharing, not a profile"
	}
	namesNobody := slices.Contains(noProfile, path) && !strings.Contains(u.RawQuery, "id=") && u.Fragment == ""
	host := weburl.Key(u.Hostname())
	if first, rest, _ := strings.Cut(host, "."); len(first) <= len("de") && strings.Contains(rest, ".") { // a country's or a mobile edition
		host = rest
	}
	label, suffix, _ := strings.Cut(host, ".")
	isNetwork := slices.Contains(networks, host) || slices.Contains(networks, label) && !strings.Contains(suffix, ".")
	if namesNobody && isNetwork && !strings.EqualFold(name, label) {
		return "is a network's front page, not a profile"
	}
	return ""
}
