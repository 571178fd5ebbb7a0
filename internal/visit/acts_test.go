package visit

import (
	"net/url"
	"strings"
	"testing"
)

func TestCouldAct(t *testing.T) {
	for want, refs := range map[bool]string{
		true: `/cart /cart/add?id=1 /?add-to-cart=12 /shop/?Add_To_Cart=1 /checkout/ /order/rye /account/log-out /logout.php /de/warenkorb /products/a/buy
			/wp-login.php?action=logout /index.php?route=checkout/cart /x?do=add /x?_wpnonce=ab /newsletter/unsubscribe /docs/x?action=delete`,
		false: `/ /pricing /products/cart-wheel /products/basket /shop?order=asc /blog/how-to-order /docs/checkout/ /help/order /x?action=view /borders /x?q=cart`,
	} {
		for ref := range strings.FieldsSeq(refs) {
			if u, _ := url.Parse("https://shop.example" + ref); CouldAct(u) != want {
				t.Errorf("CouldAct(%s) is %v", ref, !want)
			}
		}
	}
}
