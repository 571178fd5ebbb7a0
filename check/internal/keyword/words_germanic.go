package keyword

var german = language{
	tags:    "de deu ger gsw",
	respell: []string{"ä", "ae", "ö", "oe", "ü", "ue"},
	pricing: `*preise, preisliste*, preisübersicht*, preismodell*, preisplan, preispläne, preisgestaltung, *tarife,
		tarifübersicht*, konditionen, gebühren, abos, abonnements`,
	action: `buchen, buchung*, onlinebuchung*, terminbuchung*, zimmerbuchung*, *reservier*, kaufen, einkaufen, bestellen,
		kasse, warenkorb, abonnier*, anmelden, *anmeldung, registrier*, loslegen, jetzt starten, kostenlos starten,
		jetzt testen, kostenlos testen, gratis testen, kontakt*, *anfrage, *anfragen, angebot anfordern, angebot einholen,
		kostenvoranschlag, termin vereinbaren, terminvereinbarung, herunterladen`,
	terms:         `agb, agbs, *bedingungen, nutzungshinweise, nutzungsbestimmungen`,
	privacy:       `*datenschutz*, privatsphäre*, dsgvo`,
	refund:        `*rückgabe*, *erstattung*, retoure*, rücksendung*, widerruf*, umtausch*, geld zurück, !berichterstattung`,
	cancellation:  `storno*, stornier*, kündigung*, kündigen, *rücktrittsbedingungen, rücktrittsrecht, annullierung*`,
	accreditation: `*akkreditier*, *zertifi*, lizenziert*, lizenzierung*, *zulassung*, zugelassen*, staatlich anerkannt*`,
}

var dutch = language{
	tags:    "nl nld dut",
	pricing: `*prijzen, prijslijst*, prijsoverzicht, *tarieven, abonnementen, pakketten`,
	action: `boek nu, nu boeken, boek direct, direct boeken, online boeken, boek een, boek je, boek uw, boeking*, reserveer*,
		reserver*, koop nu, kopen, bestel, bestellen, afrekenen, winkelwagen*, winkelmand*, abonneer*, abonneren,
		aanmelden, meld je aan, inschrijven, schrijf je in, registreer*, registreren, aan de slag, probeer gratis,
		gratis proberen, offerte*, afspraak*, contact*`,
	terms:         `*voorwaarden`,
	privacy:       `privacy*, *gegevensbescherming, persoonsgegevens`,
	refund:        `retour*, terugbetal*, restitutie*, herroeping*, ruilen, geld terug`,
	cancellation:  `annuler*, annuleer*, opzeg*`,
	accreditation: `*accrediteerd*, accreditatie*, *certificeerd*, certificer*, certificaat, keurmerk*, vergunning*, erkend*`,
}

var swedish = language{
	tags:    "sv swe",
	pricing: `*priser, prislista*, prisplan*, abonnemang`,
	action: `boka, bokning*, reservera, köp, köpa, beställ, kassa, kassan, varukorg*, prenumerera, registrera*, kom igång,
		prova gratis, kontakt*, offert*, ladda ner, ladda ned`,
	terms:         `*villkor, *villkoren`,
	privacy:       `integritet*, personuppgift*, dataskydd*, sekretess*`,
	refund:        `retur, returer, returpolicy, returrätt, återbetalning*, ångerrätt*, öppet köp`,
	cancellation:  `avbok*, avbeställ*, uppsägning*`,
	accreditation: `ackredit*, *certifier*, auktoriser*, legitimerad*`,
}

var danish = language{
	tags:    "da dan dk",
	respell: []string{"æ", "ae", "ø", "oe", "å", "aa"},
	pricing: `*priser, prisliste*, abonnementer, takster`,
	action: `bestil, bestilling*, reserver*, køb, kassen, indkøbskurv*, abonner, tilmeld*, opret konto, kom i gang,
		prøv gratis, kontakt*, få tilbud, få et tilbud`,
	terms:         `*betingelser, *vilkår`,
	privacy:       `privatliv*, persondata*, databeskyttelse*`,
	refund:        `retur, returnering*, returret, returpolitik, refusion*, fortrydelse*`,
	cancellation:  `afbestil*, annullering*, opsigelse*`,
	accreditation: `akkredit*, *certificer*, autoriser*`,
}

var norwegian = language{
	tags:    "no nb nn nor nob nno",
	respell: []string{"æ", "ae", "ø", "oe", "å", "aa"},
	pricing: `*priser, prisliste*, abonnementer`,
	action: `bestill, bestilling*, reserver*, kjøp, kassen, handlekurv*, abonner, registrer*, meld deg på, kom i gang,
		prøv gratis, kontakt*, få tilbud, last ned`,
	terms:         `*betingelser, *vilkår`,
	privacy:       `personvern*`,
	refund:        `retur, returer, returrett, refusjon*, angrerett*, åpent kjøp`,
	cancellation:  `avbestill*, kansellering*, oppsigelse*`,
	accreditation: `akkredit*, *sertifiser*, autoriser*`,
}
