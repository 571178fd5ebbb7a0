package visit

import (
	"net/url"
	"strings"
	"testing"
)

func TestCouldAct(t *testing.T) {
	base := &url.URL{Scheme: "https", Host: "shop.example"}
	for want, refs := range map[bool]string{
		true: `/cart /cart/add?id=1 /?add-to-cart=12 /shop/?Add_To_Cart=1 /checkout/ /order/rye /account/log-out /logout.php /de/warenkorb /products/a/buy
			/wp-login.php?action=logout /index.php?route=checkout/cart /x?do=add /x?_wpnonce=ab /newsletter/unsubscribe /docs/x?action=delete
			/blog/unsubscribe /news/logout /wishlist/add/12 /orders/12/cancel /newsletter/confirm?t=1 /shopping-cart
			/store/Cart-AddProduct?pid=1 /Login-Logout /user/subscribeToNewsletter /ucp.php?mode=delete_cookies /forum.php?do=addsubscription /?page=cart`,
		false: `/ /pricing /products/cart-wheel /products/basket /shop?order=asc /blog/how-to-order /docs/checkout/ /help/order /x?action=view /borders /x?q=cart
			/blog/tag/checkout /how-to-unsubscribe /add-to-cart-button-examples /?page=2 /cli/add /newsletter /cancel //docs.shop.example/api/delete`,
	} {
		for ref := range strings.FieldsSeq(refs) {
			if u, _ := base.Parse(ref); CouldAct(u) != want {
				t.Errorf("CouldAct(%s) is %v", ref, !want)
			}
		}
	}
}
