package wall

import (
	"net/http"
	"strings"

	"github.com/readiness/readiness/internal/format/sniff"
	"github.com/readiness/readiness/internal/text/phrase"
)

// Unbranded is the Vendor of a wall that names none.
const Unbranded = "the site's firewall"

// The lists of wallWords, in its order.
const (
	demand  phrase.Set = 1 << iota // to prove oneself human
	denial                         // of access
	stock                          // a web server's own words for a 403
	title                          // what vendors call their walls
	subject                        // anything else that a wall speaks of
)

var wallWords = phrase.Lists(
	`you are human, you are a human, you re human, you re a human, you are a real person, you re a real person, are you human, are you a human,
	you are a person, you re a person, you are a real visitor, you re a real visitor, you are a real user, you re a real user, that you are a bot,
	solve this captcha, complete this captcha, complete the challenge, aren t a robot, aren t a bot, not an automated, are you a robot, are you a bot, not a robot, not a bot, robot or human, i am human, i m human, human verification, bot verification,
	prove your humanity, checking your browser, verifying your browser, checking if the site connection is secure, press and hold, press hold,
	your request is being verified, complete the security check, complete the captcha, solve the captcha, enter the characters, type the characters,
	complete the check, complete the puzzle, solve the puzzle, slide to verify, checking your connection, enable javascript and cookies to continue,
	ein mensch sind, kein roboter, êtes humain, êtes un humain, pas un robot, eres humano, es humano, un ser humano, eres un robot,
	soy un robot, essere umano, sei umano, sei un robot, sono un robot, é humano, é um robô, sou um robô, een mens bent, geen robot,
	jesteś człowiekiem, jesteś robotem, jestem robotem, не робот, вы человек, robot olmadığınızı, insan olduğunuzu, لست روبوت*, أنك إنسان,
	ロボットではありません, 人間であること, 로봇이 아닙, 사람인지 확인, 人机验证, 不是机器人, 您是真人`,

	`access denied, access is denied, access blocked, access has been denied, access has been blocked, access to this page has been denied,
	access to this site has been, access to this website has been, request blocked, request was blocked, request has been blocked,
	request rejected, request was rejected, request denied, you have been blocked, you ve been blocked, you are blocked, ip has been blocked,
	address has been blocked, address is blocked, bot detected, bots are not allowed, automated access is, unusual traffic,
	been banned, not allowed to access, not permitted to access, denied access, blocked your, automated requests are, automated clients are,
	automated traffic is, automated activity, by automated, access is temporarily, access is restricted, access restricted,
	bots are not permitted, bots are blocked, no bots allowed, zugriff verweigert, accès refusé, acceso denegado, accesso negato, acesso negado, toegang geweigerd, odmowa dostępu, доступ запрещен,
	доступ ограничен, erişim engellendi, アクセスが拒否, 접근이 거부, 访问被拒绝, 拒绝访问`,

	`403 forbidden, access forbidden, have permission to access, have permission to view`,

	`just a moment, attention required, pardon our interruption, client challenge, security checkpoint, security check, one more step,
	robot challenge screen, sucuri website firewall, you are being redirected, ddos guard`,

	`human*, robot*, bot, bots, automat*, captcha, verif*, browser*, javascript, cookies, security, secure, firewall, block*, access*,
	forbidden, permission, request*, traffic, suspicious, unusual, ip, network, connection, vpn, reference, id, error, mistake,
	administrator, owner, support, try again, continue, proceed, wait, moment, seconds, redirect*, puzzle, challenge, checkbox, box,
	button, submit, sorry, apolog*, banned, denied, protect*, abuse, privacy, terms, sicherheit*, weiter, fortfahren, zugriff*, sécurité, continuer, navigateur,
	accès, seguridad, continuar, navegador, acceso, sicurezza, continua*, segurança, проверк*, продолж*, доступ*, браузер*, 確認, 验证, 확인`,
)

// couldBeUnbranded reports whether a body that holds no vendor's marker is worth parsing.
func couldBeUnbranded(body string) bool {
	const mostLinks = 12
	return strings.Count(body, "</a>") < mostLinks && sniff.IsHTML(body)
}

// unbranded recognises a page that is little more than a demand to prove oneself human
// or a denial of access. A server's stock page for a 403 says no more than its status.
func (r reply) unbranded() (Sign, bool) {
	if !r.isShort() || r.hasNavigation() {
		return Sign{}, false
	}
	said, onSubject, offSubject := weighSentences(r.page.Text())
	said |= wallWords(r.shortTitle())
	sign := Sign{Vendor: Unbranded}
	switch {
	case said&demand != 0:
		sign.Marker = "a demand to prove oneself human"
	case said&denial != 0, said&stock != 0 && r.status == http.StatusOK:
		sign.Marker = "a denial of access"
	default:
		return Sign{}, false
	}
	// Beside its own words a wall may have the site's name.
	const nameWords = 5
	if offSubject > max(nameWords, onSubject/2) || r.asksForMoreThanProof() || !sniff.IsHTML(r.body) {
		return Sign{}, false
	}
	return sign, true
}

// weighSentences counts the words in the sentences that are on a wall's subject, and in the others.
func weighSentences(text string) (said phrase.Set, onSubject, offSubject int) {
	for sentence := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(".!?。\n", r) }) {
		found, words := wallWords(sentence), len(strings.Fields(sentence))
		if said |= found; found != 0 {
			onSubject += words
		} else {
			offSubject += words
		}
	}
	return said, onSubject, offSubject
}

// speaksToTheBlocked reports whether a long text is mostly on a wall's subject.
func (r reply) speaksToTheBlocked() bool {
	const sampleBytes = 4 << 10
	text := r.page.Text()
	_, onSubject, offSubject := weighSentences(text[:min(len(text), sampleBytes)])
	return onSubject > offSubject
}

// asksForMoreThanProof reports whether the page has a form with a purpose of its own.
func (r reply) asksForMoreThanProof() bool {
	typed := 0
	for form := range r.page.Forms() {
		for field := range form.Fields() {
			switch {
			case !field.Visible || field.Type == "checkbox" || field.Type == "radio":
			case field.Tag == "textarea" || field.Type == "email" || field.Type == "password":
				return true
			default:
				typed++
			}
		}
	}
	return typed > 1
}

// shortTitle returns the title if it has few words, as a wall's has and a guide's has not.
func (r reply) shortTitle() string {
	const mostBytes, mostWords = 120, 8
	if text := r.title(); len(text) <= mostBytes && strings.Count(text, " ") < mostWords {
		return text
	}
	return ""
}

// hasWallTitle reports whether the title, or a part of it that a bar or a dash sets
// off, is no more than what a wall is called.
func (r reply) hasWallTitle() bool {
	text := r.shortTitle()
	if wallWords(text)&(demand|denial|title) == 0 {
		return false
	}
	for part := range strings.SplitSeq(strings.ReplaceAll(text, " - ", "|"), "|") {
		if wallWords(part)&(demand|denial|title) != 0 && !isAboutWalls(part) {
			return true
		}
	}
	return false
}

var isAboutWalls = phrase.List("what, why, how, fix*, means, explained, guide, bypass*, error*, troubleshoot*")
