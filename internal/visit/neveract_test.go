package visit

import (
	"net/url"
	"strings"
	"testing"
)

func TestNeverActLetsDocumentsThrough(t *testing.T) {
	for refused, refs := range map[bool]string{
		true:  "/logout /cart/clear.json /cart/add.js?id=1 /a.md?add-to-cart=1",
		false: "/terms /checkout.md /order/openapi.json /skills/checkout/SKILL.md /checkout/mcp /cart/logo.png?v=2 /.well-known/oauth-protected-resource/order",
	} {
		for ref := range strings.FieldsSeq(refs) {
			if u, _ := url.Parse("https://shop.example" + ref); (NeverAct(u) != nil) != refused {
				t.Errorf("%s: refused is %v", ref, !refused)
			}
		}
	}
}
