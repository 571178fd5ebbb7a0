package keyword

import (
	"fmt"
	"strings"
	"testing"

	"github.com/readiness/readiness/internal/text/phrase"
	"github.com/readiness/readiness/internal/text/spelling"
)

func TestEnglish(t *testing.T) {
	for want, texts := range map[Topic][]string{
		Pricing: {"Pricing", "/en/plans.html", "Room RATES", "/our_prices/", "tariffs", "ＰＲＩＣＩＮＧ", "料金pricingです", "pri\u00ADcing"},
		Action: {
			"Online booking", "/sign-up", "signup", "Sign \n Up", "sign\u00A0up", "/get_started", "Start trial", "Contacts", "Reserved",
			"Get a quote", "/downloads/x.zip", "On the App Store", "Google Play", "Buy→", "/checkout", "subscribe", "sign sign up",
		},
		Terms:                 {"Terms of use", "/legal/tos", "Conditions", "ToS"},
		Terms | Privacy:       {"Terms & Privacy", "/terms-privacy"},
		Refund:                {"Refund", "refunds", "Returns", "/return-policy"},
		Refund | Cancellation: {"Refunds/cancellations", "cancellation and refund policy"},
		Accreditation:         {"Our accreditation", "Certified organic", "State licence", "Licensed by the board"},
		0: {
			"", "-", "pirates", "price", "plan", "planshet", "Facebook", "unsubscribe", "photos", "tost", "Return to top", "midterms",
			"privacypolicy", "sign in", "design upgrades", "Start free trial", "check out", "cancel", "réserver", "re\u0301server", "ratés",
			"terms2", "Gift certificates", "MIT License", "\xff\xfe",
		},
	} {
		for _, text := range texts {
			for _, lang := range []string{"en", "", "fr", "ja"} {
				if got, _ := For(lang).Match(text); got&scored != want {
					t.Errorf("For(%q).Match(%q): english = %07b, want %07b", lang, text, got, want)
				}
			}
		}
	}
}

// Each row is a language's links for the seven topics in order, then links
// about none. "|" parts the links.
var localLinks = map[string][8]string{
	"de-AT": {"Preise|/zimmerpreise|/preisuebersicht|/preisubersicht", "Jetzt buchen|Tischreservierung|/kontaktformular", "AGB|Allgemeine Geschäftsbedingungen|/nutzungsbedingungen", "Datenschutzerklärung|Daten\u00ADschutz|/datenschutzerklaerung.html|Privatsphäre", "Rückgaberecht|/rueckgabe|Ru\u0308ckgabe|Widerrufsbelehrung", "Stornierung|Verträge hier kündigen", "Zertifizierung", "/ueber-uns|Buchenholz|Verkaufen|Ankündigung|Berichterstattung|Tagbuch"},
	"fr":    {"Nos tarifs|/prix", "Réserver|S'inscrire|/telecharger|Prendre rendez-vous", "CGV|Conditions générales", "Politique de confidentialité|/donnees-personnelles", "Livraison et retours|Remboursement", "Politique d’annulation", "Organisme agréé", "Retour en haut|Tous droits réservés|Grand Prix|Devise"},
	"ES":    {"Precios|/planes", "Reservar|Contáctanos|Regístrate", "Términos y condiciones|/terminos", "/politica-de-privacidad", "Devoluciones|/politica-de-devolucion", "Política de cancelación", "Acreditación", "Derechos reservados|Aprecio|Descargo de responsabilidad"},
	"it":    {"Listino prezzi", "Prenota ora|Contattaci", "Termini e condizioni", "Informativa sulla riservatezza", "Resi e rimborsi|Diritto di recesso", "Politica di cancellazione", "Certificazioni", "Residenze|Chi siamo|Ordina per"},
	"pt_BR": {"Preços|/precos", "Fale conosco|Cadastre-se|/orcamento", "Termos de uso", "Política de Privacidade", "Trocas e devoluções|/devolucao", "Cancelamento", "Certificações", "Direitos reservados|Acredite|Termostato"},
	"nl":    {"Tarieven|/prijzen", "Boek nu|Offerte aanvragen", "Algemene voorwaarden|/leveringsvoorwaarden", "Privacybeleid|/privacyverklaring", "Retourneren", "Annuleren", "Gecertificeerd", "Boeken|Verkopen|Over ons"},
	"pl":    {"Cennik", "Zarezerwuj|Zamów|/zaloz-konto", "Regulamin sklepu", "Polityka prywatności|/polityka-prywatnosci", "Zwroty i reklamacje", "Anulowanie", "Certyfikaty", "Oceny|Koszykówka|Kupon|Rezerwat przyrody"},
	"ru":    {"Цены|ПРАЙС-ЛИСТ|/tseny/", "Забронировать|Контакты|/kontakty", "Пользовательское соглашение|Публичная оферта", "Политика конфиденциальности|/politika-konfidentsialnosti", "Обмен и возврат|/vozvrat-tovara", "Правила отмены", "Лицензии", "Сцены|О нас|Подарочный сертификат"},
	"tr":    {"FİYATLAR|Fiyatlandırma", "İletişim|ILETISIM|SATIN AL|/uye-ol", "Kullanım Koşulları|/kullanim-kosullari", "GİZLİLİK|KVKK", "İade|İADE|I\u0307ade", "İptal", "Sertifikalarımız", "İndirim|Hakkımızda|Yemek tarifleri"},
	"ar":    {"الأسعار|الاسعار|أسعارنا", "احجز الآن|اتصل بنا|للحجز", "الشروط والأحكام|الشُّرُوط", "سياسة الخصوصية|الخصوصيه|الخصـــوصية", "الاستبدال والاسترجاع", "سياسة الإلغاء", "الاعتمادات", "من نحن|مشروط"},
	"ja":    {"ご利用料金|料金プラン", "お問い合わせ|ご予約はこちら|/otoiawase/", "利用規約|/kiyaku.html", "プライバシーポリシー|個人情報保護方針", "返品について", "キャンセルポリシー", "認定事業者", "会社概要|インプラント|スカート"},
	"ko":    {"요금제|가격 안내", "예약하기|회원가입", "이용약관", "개인정보처리방침|개인 정보 보호", "환불정책", "취소 규정", "인증서", "회사소개|소상공인"},
	"zh-TW": {"价格|方案與定價", "联系我们|立即預訂", "服务条款|使用條款", "隐私政策|隱私權|私隱政策", "退换货政策|退款", "取消政策", "资质认证", "关于我们|取消"},
	"sv":    {"Priser", "Boka bord", "Köpvillkor", "Integritetspolicy", "Ångerrätt", "Avbokning", "Certifierad", "Om oss"},
	"da":    {"Priser", "Køb|/koeb", "Handelsbetingelser", "Privatlivspolitik", "Fortrydelsesret", "Afbestilling", "Autoriseret", "Om os"},
	"nb":    {"Prisliste", "Kjøp|/kjop", "Kjøpsvilkår", "Personvernerklæring", "Angrerett", "Avbestilling", "Sertifisert", "Om oss"},
	"cs":    {"Ceník", "Košík", "/obchodni-podminky", "Ochrana osobních údajů", "Vrácení zboží", "Storno", "Certifikáty", "O nás"},
	"uk":    {"Ціни", "Кошик", "Умови", "Політика конфіденційності", "Повернення", "Скасування", "Ліцензії", "Про нас"},
	"id":    {"Harga", "Hubungi kami", "Syarat & ketentuan", "Kebijakan privasi", "Pengembalian dana", "Pembatalan", "Terakreditasi", "Tentang kami"},
	"vi":    {"Bảng giá|/bang-gia", "Liên hệ|/dat-phong", "Điều khoản", "Chính sách bảo mật", "Đổi trả", "Chính sách hủy", "Giấy phép", "Giới thiệu"},
	"ro":    {"Prețuri|Preţuri|/preturi", "Coșul meu|Cumpără", "Termeni și condiții", "Politica de confidențialitate", "Retur produse", "Anulare comandă", "Acreditări", "Despre noi"},
	"hu":    {"Áraink", "Asztalfoglalás", "ÁSZF|Felhasználási feltételek", "Adatkezelési tájékoztató", "Elállási jog", "Lemondás", "Tanúsítványok", "Rólunk"},
	"fi":    {"Hinnasto", "Varaa aika", "Käyttöehdot", "Tietosuojaseloste", "Palautukset", "Peruutus", "Sertifikaatit", "Meistä"},
	"el":    {"Τιμές|ΤΙΜΕΣ", "Επικοινωνία", "Όροι χρήσης|ΟΡΟΙ", "Πολιτική απορρήτου", "Επιστροφές", "Ακυρώσεις", "Πιστοποιήσεις", "Σχετικά"},
	"he-IL": {"מחירון", "צור קשר|להרשמה", "תקנון האתר", "מדיניות הפרטיות", "החזרות", "ביטול עסקה", "הסמכה", "אודות"},
	"th":    {"ตารางราคา", "ติดต่อเรา", "ข้อกำหนดและเงื่อนไข", "นโยบายความเป็นส่วนตัว", "การคืนสินค้า", "นโยบายการยกเลิก", "ใบอนุญาต", "เกี่ยวกับเรา"},
}

func TestLocal(t *testing.T) {
	for lang, row := range localLinks {
		for i, links := range row {
			want := Topic(1) << i & scored
			for link := range strings.SplitSeq(links, "|") {
				if _, got := For(lang).Match(link); got != want {
					t.Errorf("For(%q).Match(%q): local = %07b, want %07b", lang, link, got, want)
				}
			}
		}
	}
}

func TestOnlyTheDeclaredLanguageCounts(t *testing.T) {
	for lang, want := range map[string]Topic{
		"de": Privacy, " DE_ch ": Privacy, "deu": Privacy, "de, en": Privacy, "en": 0, "fr": 0, "sw": 0,
		"": Privacy, "default": Privacy, "-": Privacy, "x-default": Privacy, "und": Privacy,
	} {
		if _, got := For(lang).Match("Datenschutz"); got != want {
			t.Errorf("For(%q): local = %07b, want %07b", lang, got, want)
		}
	}
	if !Knows("EN-gb") || !Knows("pt_BR") || !Knows("") || Knows("sw") {
		t.Error("Knows is wrong about a language")
	}
	if For("de") != For("de-DE") {
		t.Error("a language is compiled twice")
	}
}

func TestEveryKeywordMatchesWhereNoLanguageIsDeclared(t *testing.T) {
	for _, l := range languages {
		for keyword, topic := range l.keywords() {
			word := strings.Trim(keyword, "*")
			if strings.HasPrefix(word, "!") {
				continue
			}
			for _, lang := range []string{l.tags, ""} {
				if _, got := For(lang).Match(word); got&Topic(topic) == 0 || strings.Contains(word, "*") {
					t.Errorf("For(%q): %q gives %07b, want %07b", lang, word, got, topic)
				}
			}
		}
	}
}

const scored = NearPricing - 1

func TestMatchDoesNotAllocate(t *testing.T) {
	m := For("vi")
	if n := testing.AllocsPerRun(10, func() { m.Match("Điều khoản & Privacy 利用規約 ＡＢ “x”") }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkMatch(b *testing.B) {
	for _, c := range [][2]string{
		{"en", "/collections/garden-furniture/oak-bench"}, {"de", "Gartenmöbel und Zubehör aus Eiche"},
		{"ru", "Садовая мебель из дуба"}, {"ja", "オーク材のガーデン家具を見る"},
	} {
		for _, times := range []int{1, 10} {
			m, text := For(c[0]), strings.Repeat(c[1], times)
			b.Run(fmt.Sprintf("%s/x%d", c[0], times), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					m.Match(text)
				}
			})
		}
	}
}

func BenchmarkCompile(b *testing.B) {
	b.Run("de", func(b *testing.B) {
		for b.Loop() {
			phrase.Compile(spelling.Fold, german.keywords())
		}
	})
	for _, otherScripts := range []bool{false, true} {
		b.Run(fmt.Sprint("any/otherScripts=", otherScripts), func(b *testing.B) {
			for b.Loop() {
				compileAll(otherScripts)
			}
		})
	}
}

func TestPlainlyAnotherLanguage(t *testing.T) {
	const (
		english = "We make all of the plates and jugs that you see on this page, and each is dried for a week in the yard with the others."
		spanish = "Somos un taller de la sierra y hacemos a mano los platos y las jarras que ves en esta página, para tu casa y con el barro del río."
		german  = "Wir bauen die Tische und Bänke aus dem Holz, das wir mit der Hand sägen und für den Winter auf dem Hof lagern."
	)
	for _, tc := range []struct {
		lang, text string
		want       bool
	}{
		{"en", english, false}, {"es-MX", spanish, false}, {"de", german, false}, {"en", "AGB Datenschutz Jetzt buchen", false},
		{"en", english + spanish, false}, {"en", "", false}, {"ja", "オーク材のガーデン家具を見る。送料は無料です。お問い合わせはこちらからどうぞ。", false},
		{"en-US", spanish, true}, {"en", german, true}, {"fr", german, true}, {"de", english, true},
		{"en", "Садовая мебель из дуба: столы, скамейки, стулья. Доставка по городу.", true},
		{"zh", "우리는 참나무로 식탁과 의자를 만듭니다. 문의는 언제든지 환영합니다. 배송은 무료입니다.", true},
		{"en", "オーク材のガーデン家具を見る。送料は無料です。お問い合わせはこちらからどうぞ。", true},
	} {
		if got := IsInAnother(tc.lang, tc.text); got != tc.want {
			t.Errorf("%s, %.30q: got %v", tc.lang, tc.text, got)
		}
	}
}

func TestLabelsThatNameAPolicy(t *testing.T) {
	for want, labels := range map[bool]string{
		true: `en:Returns|en:Conditions of sale|en:Terms & Conditions|en:Shipping and Returns|en:Birch Boots Privacy Policy|en:Alder terms|
			en:Your California privacy rights|en:30-day free returns|en:Privacy (opens in a new tab)|en:terms_of_use|en:Read our refund policy|
			en:Cancellations & refunds|en:Birch Boots terms of service|de:Allgemeine Geschäftsbedingungen|de:Widerrufsrecht|
			es:Términos y condiciones|es:Condiciones generales de venta|fr:Conditions générales de vente et d'utilisation|fr:Livraison et retours|
			it:Termini e condizioni d'uso|ru:Условия использования|ja:返品について|pt:Política de trocas e devoluções da nossa loja|pl:Warunki korzystania`,
		false: `en:Skin conditions|en:The champion returns|en:Privacy screen protector|en:Tax returns|en:Glossary of terms|en:Terms of endearment|
			en:Flight cancellations soar|en:Conditions we treat|en:Why the new privacy policy of that company has made so many people angry|
			en:Fed policy tightens conditions|en:Data conditions|en:Service returns|en:He returns|es:Condiciones meteorológicas|de:Wetterbedingungen|fr:Conditions de circulation|
			de:Streit um den Datenschutz bremst neue Pläne der Stadt|ru:Погодные условия|ja:大雪のため明日の市民マラソン大会はキャンセルになりましたと主催者が発表`,
	} {
		for entry := range strings.SplitSeq(labels, "|") {
			lang, label, _ := strings.Cut(strings.TrimSpace(entry), ":")
			if got := For(lang).Policies(label, "alderworks") != 0; got != want {
				t.Errorf("%q names a policy: %v", label, got)
			}
		}
	}
}
