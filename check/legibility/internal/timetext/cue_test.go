package timetext

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

var ctx, now = context.Background(), time.Date(2026, 10, 1, 0, 0, 0, 0, time.UTC)

// kinds names the cues found: Hours, Event, Deadline, Called off.
func kinds(c Cues) string {
	var found string
	for i, span := range []Span{c.Hours, c.Event, c.Deadline, c.CalledOff} {
		if span.Found() {
			found += "HEDC"[i : i+1]
		}
	}
	return found
}

var samples = []struct{ lang, want, text string }{
	{"en", "H", "We are open Monday to Friday, 9:00 to 17:00."},
	{"en", "H", "We are open Tuesdays 9–12"},
	{"", "H", "Mon-Fri 9am-5pm"},
	{"en", "H", "MON – SAT: 8.30 – 18.00"},
	{"en", "H", "Mon through Fri, 8 a.m. to 6 p.m."},
	{"en", "H", "Monday until Friday from 9 to 5"},
	{"en", "H", "Monday\n9:00–17:00\nTuesday\nClosed"},
	{"en", "H", "Sat\n10-4"},
	{"en", "H", "9am to 5pm, Monday to Friday"},
	{"en", "", "Advice every Tuesday at 6pm"},
	{"en", "H", "We open on Saturday at 10am"},
	{"en", "H", "Open daily from 11 am"},
	{"en", "", "Tuesday: 9:00"},
	{"en", "", "Thursday, 6:47 PM"},
	{"en", "H", "Tuesday\n9:00\n17:00"},
	{"en", "", "Our records show that the line failed on Monday from 9:00 to 11:00."},
	{"en", "H", "Drop by on Tuesdays between 9 and 12 o'clock"},
	{"en", "H", "Thursday 10am to noon"},
	{"en", "H", "Monday:\n24hr"},
	{"en", "H", "Sunday: open 24 hours"},
	{"en", "", "We reply Monday to Friday within 24 hours."},
	{"en", "", "Delivery on weekdays, 3-5 business days"},
	{"en", "", "See you on Monday."},
	{"en", "", "We get 2-5 leads every day."},
	{"en", "", "Delivery 7.30am - 6pm, Monday to Saturday"},
	{"en", "H", "For delivery, call us Mon-Fri 9am-5pm"},
	{"en", "", "Order today to get by Mar 17-27"},
	{"en", "", "Skaters during the Ice Festival on Feb. 7, 2026."},
	{"en", "", "She said on Monday at 10:30 that it was over."},
	{"en", "", "Monday, March 3, 2025 10:32 AM"},
	{"en", "", "We sat 3 hours in the sun at 12:00."},
	{"en", "", "Mondays cost 9.50"},
	{"en", "", "Cyber Monday 10-20% on everything"},
	{"en", "", "Call on weekdays: 01-234-5678"},
	{"en", "", "Mondays\nAbout us\nOur story\nThe team\n10:30"},

	{"en", "E", "Join our workshop on 7 November 2026."},
	{"en", "E", "Workshop: Saturday 7 November, 10:00–12:00"},
	{"en", "E", "10:00-12:00 Saturday, the 7th of November: open day"},
	{"en", "E", "Nov. 7-8, 2026\nAnnual conference"},
	{"en", "E", "Registration opens 2026-11-07"},
	{"en", "E", "Webinar on 11/07/26"},
	{"en", "E", "Concert, 7–8 May"},
	{"en", "E", "Join our workshop on 7 March 2026."},
	{"en", "E", "March 7-8, 2026\nAnnual conference"},
	{"en", "E", "The hall was booked long ago. The concert is on 7 November."},
	{"en", "", "How to chair a conference\nMarch 3, 2026"},
	{"en", "", "How to chair a conference\nBy Ann Hale, October 1, 2026"},
	{"en", "", "Conference notes\nMar 3 · 4 min read"},
	{"en", "", "12/11/25 The ten best conferences"},
	{"en", "", "Registration date: 14 October 2026"},
	{"en", "", "The festival was held on 12 May."},
	{"en", "", "The festival of 12 May 1998"},
	{"de", "", "Das Konzert fand am 7. Dezember statt"},
	{"en", "", "Welcome to the workshop."},
	{"en", "", "Our workshop opened in May 1998."},
	{"en", "", "Up to 12 may attend the workshop."},
	{"en", "", "Workshop notes\nUpdated 7 November 2026"},
	{"en", "", "In the event of loss, the terms of 7 November 2026 hold."},
	{"en", "", "Register\nMarch 3, 2020"},
	{"en", "", "Eventually, on 7 November, it rained."},
	{"en", "", "Workshop release 1.2.10, call 01.02.03.04.05"},
	{"en", "", "Konzert am 7. Dezember"},

	{"en", "D", "Deadline: 30 November"},
	{"en", "D", "Deadline\n2026-11-30"},
	{"en", "D", "30 November is the deadline"},
	{"en", "D", "Apply by November 30, 2026"},
	{"en", "D", "Applications close on 30 November."},
	{"en", "D", "Offer ends Sunday"},
	{"en", "D", "SALE ENDS TONIGHT"},
	{"en", "D", "20% off until 31/10"},
	{"en", "D", "Valid until December 2026"},
	{"en", "D", "Ends Friday 30 October"},
	{"en", "D", "Get in before 1 May for a discount"},
	{"en", "ED", "Register by 1 November"},
	{"en", "", "The deadline was 30 November."},
	{"en", "", "Offer valid until 30 November 2019"},
	{"en", "", "We never miss a deadline."},
	{"en", "", "Offer ends soon"},
	{"en", "", "Written by June Hale"},
	{"en", "", "He stayed until 3 March."},

	{"en", "EC", "The concert on 7 November is postponed."},
	{"en", "C", "CANCELED"},
	{"en", "EC", "The concert on 7 November was cancelled."},
	{"en", "", "If your order is cancelled before it leaves our workroom, we give the whole sum back."},
	{"en", "", "Plans can be cancelled at any time. See our cancellation policy."},

	{"de-AT", "H", "Mo.–Fr. 9–17 Uhr"},
	{"DE", "H", "Montag bis Freitag von 9 bis 17 Uhr"},
	{"de", "H", "Geöffnet Mo bis Fr 8:00"},
	{"de", "EC", "Das Konzert am Samstag, den 7. Dezember um 19 Uhr ist abgesagt"},
	{"de", "D", "Angebot gilt bis zum 30.11."},
	{"de", "", "Er sagte am Montag um 10 Uhr, so sei es."},
	{"fr", "H", "Du lundi au vendredi de 9h à 17h30"},
	{"fr", "EC", "L’atelier du 1er décembre est annulé"},
	{"fr_CA", "D", "Offre valable jusqu’au 30 novembre"},
	{"es", "H", "De lunes a viernes de 9 a 14"},
	{"es", "EC", "Taller el 7 de noviembre de 2026: APLAZADO"},
	{"es", "D", "Oferta válida hasta el 30 de noviembre"},
	{"it", "H", "Dal lunedì al venerdì dalle 9 alle 18"},
	{"it", "EC", "Il concerto del 7 novembre è rinviato"},
	{"it", "D", "Scadenza: 30 novembre"},
	{"pt-BR", "H", "Segunda a sexta, das 9h às 18h"},
	{"pt", "EC", "Palestra de 7 de novembro adiada"},
	{"pt", "D", "Promoção até 30/11"},
	{"nl", "H", "ma t/m vr 9.00-17.00 uur"},
	{"nl", "EC", "De lezing van 7 maart is afgelast"},
	{"nl", "D", "Actie geldig t/m 30 oktober"},
	{"pl", "H", "Od poniedziałku do piątku 9:00-17:00"},
	{"pl", "EC", "Koncert 7 listopada odwołany"},
	{"pl", "D", "Promocja trwa do 30 listopada"},
	{"ru", "H", "Пн-Пт с 9:00 до 18:00"},
	{"ru", "EC", "КОНЦЕРТ 7 ноября отменён"},
	{"ru", "D", "Акция до 30 ноября"},
	{"tr", "H", "PAZARTESİ - CUMA 09:00 - 18:00"},
	{"tr", "EC", "7 KASIM 2026 Cumartesi 20:00 konseri ertelendi"},
	{"tr", "D", "Kampanya 30 Kasım'a kadar"},
	{"ar", "H", "من الأحد إلى الخميس ٩:٠٠ - ١٧:٠٠"},
	{"ar", "EC", "تم إلغاء ورشة ٧ نوفمبر"},
	{"ar", "D", "آخر موعد 30 نوفمبر"},
	{"ja", "H", "営業時間：月～金 ９：００～１７：００"},
	{"ja", "EC", "11月7日のセミナーは中止です"},
	{"ja", "D", "セールは11月30日まで"},
	{"ko", "H", "평일 9시~18시"},
	{"ko", "EC", "11월 7일 세미나는 취소되었습니다"},
	{"ko", "D", "11월 30일까지 할인"},
	{"zh-Hans", "H", "周一至周五 9:00-17:00"},
	{"zh", "EC", "11月7日的讲座已取消"},
	{"zh-TW", "D", "優惠至2026年11月30日"},
	{"sv", "H", "Mon-Fri 9:00-17:00"},
}

func TestScan(t *testing.T) {
	for _, s := range samples {
		if got := kinds(Scan(ctx, s.text, s.lang, now)); got != s.want {
			t.Errorf("Scan(%q, %q) finds %q, want %q", s.text, s.lang, got, s.want)
		}
	}
}

func TestScanKeepsTheFirstCue(t *testing.T) {
	const text = "Welcome.\nWe are open Monday to Friday, 9:00 to 17:00, and Saturday 10:00 to 14:00."
	span := Scan(ctx, text, "en", now).Hours
	if got, want := text[span.Start:span.End], "Monday to Friday, 9:00 to 17:00"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// The text is read in stretches, between which the context is looked at.
func TestCueAcrossTwoStretches(t *testing.T) {
	for short := range 12 {
		if got := kinds(Scan(ctx, strings.Repeat(" ", 64<<10-short)+"oak Tuesdays 9-12", "en", now)); got != "H" {
			t.Errorf("%d bytes before the edge: found %q", short, got)
		}
	}
}

func TestScanStopsWithItsContext(t *testing.T) {
	ended, cancel := context.WithCancel(ctx)
	cancel()
	if got := kinds(Scan(ended, "Mon-Fri 9am-5pm", "en", now)); got != "" {
		t.Errorf("found %q after the context ended", got)
	}
}

func TestEveryTermIsFound(t *testing.T) {
	for language, local := range vocabularies {
		if language == "en" {
			local = &english
		}
		for k, terms := range local {
			for term := range strings.SplitSeq(terms, ",") {
				term = strings.TrimSuffix(strings.TrimSpace(term), "*")
				for _, text := range []string{term + " and", strings.ToUpper(term) + ", and", term + "\nand"} {
					if term != "" && lexiconFor(language).skipPlain(text, 0) != 0 {
						t.Errorf("%s: %q is passed over", language, text)
					}
				}
				if got, end := lexiconFor(language).match(term, 0); term != "" && (got != kind(k) || end != len(term)) {
					t.Errorf("%s: %q is read as kind %d up to byte %d, want kind %d", language, term, got, end, k)
				}
			}
		}
	}
}

func TestScanAllocatesNothing(t *testing.T) {
	for _, s := range samples {
		if n := testing.AllocsPerRun(1, func() { Scan(ctx, s.text, s.lang, now) }); n > 0 {
			t.Errorf("Scan(%q, %q) allocates %v times", s.text, s.lang, n)
		}
	}
}

var hostile = map[string]string{
	"digits": "1", "figures": "1.", "ranges": "1-", "days": "Mon ", "months": "May 1", "stems": "webinar", "broken": "\xff\xe3", "dates": "1 May\n",
}

func TestHostileTextGivesNoCue(t *testing.T) {
	for name, unit := range hostile {
		if got := kinds(Scan(ctx, strings.Repeat(unit, 1<<12), "en", now)); got != "" {
			t.Errorf("%s: found %q", name, got)
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, s := range samples {
		f.Add(s.text, s.lang)
	}
	f.Fuzz(func(t *testing.T, text, lang string) {
		c := Scan(ctx, text, lang, now)
		for _, span := range []Span{c.Hours, c.Event, c.Deadline, c.CalledOff} {
			if span.Found() && (span.Start >= span.End || span.End > len(text) || !utf8.ValidString(text[span.Start:span.End]) && utf8.ValidString(text)) {
				t.Errorf("%v is no stretch of %q", span, text)
			}
		}
	})
}

func BenchmarkScan(b *testing.B) {
	run := func(name, unit string) {
		for _, size := range []int{10_000, 100_000} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Scan(ctx, text, "en", now)
				}
			})
		}
	}
	run("prose", "Our small team has made sturdy oak furniture since 1998, and delivers in 3 to 5 days.\n")
	for name, unit := range hostile {
		run(name, unit)
	}
}
