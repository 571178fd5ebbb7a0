package sniff

import "testing"

func TestIsErrorJSON(t *testing.T) {
	for want, bodies := range map[bool][]string{
		true: {
			`{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"Send a POST."}}`,
			`{"type":"about:blank","title":"Not Found","status":404,"balance":30}`, `{"type":"/problems/gone","title":"Gone","detail":"It moved."}`,
			`{"status":"ok","version":"1.2","uptime":12}`, "\uFEFF {\"ok\": true}\n", `{"message":"Not Found"}`, `{"detail":"Not Found"}`,
			`{"code":"rest_no_route","message":"No route.","data":{"status":404}}`, `{"success":false,"data":{"why":"none"}}`,
			`{"name":"NotFoundError","status_code":"404"}`, `{"errors":[{"title":"Missing"}],"meta":{}}`, `{"code":0,"msg":"ok","data":null}`,
		},
		false: {
			``, `{}`, `[]`, `error`, `{"error":`, `{"name":"Alder","status":"active"}`, `{"version":"1.0"}`, `{"linkset":[]}`,
			`{"success":true,"data":{"name":"Alder"}}`, `{"name":"Alder","errors":[]}`, `{"name":"Alder","tools":[],"errors":{"429":"Slow down"}}`,
		},
	} {
		for _, body := range bodies {
			if IsErrorJSON(body) != want {
				t.Errorf("IsErrorJSON(%s) = %v", body, !want)
			}
		}
	}
}
