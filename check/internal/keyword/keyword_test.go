package keyword

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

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
				if got, _ := For(lang).Match(text); got != want {
					t.Errorf("For(%q).Match(%q): english = %07b, want %07b", lang, text, got, want)
				}
			}
		}
	}
}

// Each row is a language's links for the seven topics in order, then links
// about none. "|" parts the links.
var localLinks = map[string][topics + 1]string{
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
			want := Topic(1) << i & allTopics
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
		"de": Privacy, " DE_ch ": Privacy, "deu": Privacy, "de, en": Privacy, "en": 0, "fr": 0, "": 0, "default": 0, "-": 0,
	} {
		if _, got := For(lang).Match("Datenschutz"); got != want {
			t.Errorf("For(%q): local = %07b, want %07b", lang, got, want)
		}
	}
	if !Knows("EN-gb") || !Knows("pt_BR") || Knows("") || Knows("sw") || Knows("english") {
		t.Error("Knows is wrong about a language")
	}
	if For("de") != For("de-DE") {
		t.Error("a language is compiled twice")
	}
}

func TestEveryKeywordFitsAndMatches(t *testing.T) {
	for _, l := range languages {
		a := compile(l, spelling.Fold)
		if len(a.classes) >= math.MaxUint8 || len(a.moves) > 1<<(32-topicBits) {
			t.Fatalf("%s: %d classes and %d moves do not fit", l.tags, len(a.classes), len(a.moves))
		}
		for keyword, topic := range l.keywords() {
			word := strings.Trim(keyword, "*")
			if word == "" || strings.Contains(word, "*") {
				t.Errorf("%s: malformed keyword %q", l.tags, keyword)
			}
			if got := a.run(word); topic <= allTopics && got&topic == 0 {
				t.Errorf("%s: %q gives %07b, want %07b", l.tags, word, got, topic)
			}
		}
	}
}

// slowMatch is the definition that the automaton must agree with.
func slowMatch(l *language, fold func(rune) rune, text string) Topic {
	normal := func(s string) string {
		s = strings.Map(fold, s)
		for strings.Contains(s, "  ") {
			s = strings.ReplaceAll(s, "  ", " ")
		}
		return s
	}
	text = normal(" " + text + " ")
	var found Topic
	for keyword, topic := range l.keywords() {
		if strings.Contains(text, normal(bounded(keyword))) {
			found |= topic
		}
	}
	return found &^ (found >> topics) & allTopics
}

func checkAgainstSlowMatch(t *testing.T, l *language, text string) {
	t.Helper()
	english, local := For(l.tags).Match(text)
	if want := slowMatch(&englishWords, spelling.FoldCase, text); english != want {
		t.Errorf("%q: english = %07b, want %07b", text, english, want)
	}
	if want := slowMatch(l, spelling.Fold, text); local != want {
		t.Errorf("%s: %q: local = %07b, want %07b", l.tags, text, local, want)
	}
}

func TestAgreesWithSubstringSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, l := range languages {
		pieces := []string{}
		for _, source := range []*language{l, &englishWords} {
			for keyword := range source.keywords() {
				word := []rune(strings.Trim(keyword, "*"))
				pieces = append(pieces, string(word), string(word[:len(word)/2]))
			}
		}
		for range 10 {
			text := ""
			for range 4 {
				text += pieces[random.IntN(len(pieces))] + []string{"", " ", "--", "\u00AD"}[random.IntN(4)]
			}
			checkAgainstSlowMatch(t, l, text)
		}
	}
}

func TestMatchDoesNotAllocate(t *testing.T) {
	m := For("vi")
	if n := testing.AllocsPerRun(10, func() { m.Match("Điều khoản & Privacy 利用規約 ＡＢ “x”") }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzMatch(f *testing.F) {
	for i, text := range []string{"Datenschutz & AGB", "/sign--up", "الشُّرُوط", "料金\xff"} {
		f.Add(uint8(i), text)
	}
	f.Fuzz(func(t *testing.T, lang uint8, text string) {
		checkAgainstSlowMatch(t, languages[int(lang)%len(languages)], text)
	})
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
	b.Run("en", func(b *testing.B) {
		for b.Loop() {
			compile(&englishWords, spelling.FoldCase)
		}
	})
	b.Run("de", func(b *testing.B) {
		for b.Loop() {
			compile(&german, spelling.Fold)
		}
	})
}
