package keyword

var polish = language{
	tags:    "pl pol",
	pricing: `cennik*, ceny, plany, taryfy, taryfa, opłaty, pakiety, abonamenty, stawki`,
	action: `rezerw*, zarezerwuj*, kup, kupuj, kupić, zamów, zamawiam, koszyk, koszyka, koszyku, do kasy, subskrybuj, prenumer*, zaprenumeruj,
		zapisz się, zarejestruj*, rejestracja, załóż konto, rozpocznij, zacznij, wypróbuj, kontakt*, skontaktuj*,
		wycen*, umów się, umów wizytę, pobierz, do pobrania, !rezerwat*`,
	terms:         `regulamin*, warunki, warunków, zasady korzystania`,
	privacy:       `prywatnoś*, rodo, ochrona danych, danych osobowych, dane osobowe`,
	refund:        `zwrot, zwroty, zwrotu, zwrotów, odstąpieni*, reklamacj*`,
	cancellation:  `anulowani*, anulacj*, rezygnacj*`,
	accreditation: `akredyt*, certyfik*, licencj*, !creative commons`,
}

var czech = language{
	tags:    "cs ces cze cz",
	pricing: `ceník*, ceny, tarify, předplatné`,
	action: `rezerv*, koupit, objednat, objednejte, košík, košíku, pokladna, odebírat, registr*, zaregistr*, vyzkoušet, vyzkoušejte,
		kontakt*, poptávk*, stáhnout, ke stažení`,
	terms:         `podmínky, podmínek, vop`,
	privacy:       `soukromí, osobních údajů, osobní údaje, gdpr`,
	refund:        `vrácení, reklamac*, reklamační, odstoupení`,
	cancellation:  `storno*, zrušení`,
	accreditation: `akredit*, certifik*, licenc*`,
}

var russian = language{
	tags: "ru rus",
	pricing: `цены, цена, прайс*, тариф*, стоимость, расценки, прейскурант*,
		ceny, tseny, ceni, tseni, czeny, prais*, prays*, prajs*, tarify, tarifi, stoimost, rascenki, rastsenki`,
	action: `брониров*, заброниру*, забронировать, бронь, купить, заказать, оформить заказ, корзин*, подписаться, подписка,
		регистрация, зарегистрир*, записаться, онлайн запись, начать, попробовать, контакт*, связаться, свяжитесь,
		обратная связь, оставить заявку, рассчитать стоимость, скачать,
		bronirov*, zabronirov*, kupit, zakazat, korzina, podpiska, registraci*, registratsi*, kontakt*,
		obratnaya svyaz, skachat`,
	terms: `условия, пользовательское соглашение, пользовательского соглашения,
		пользовательским соглашением, условиями, оферт*, правила пользования, правила использования, правила продажи,
		usloviya, uslovija, usloviia, soglashenie, oferta, oferty`,
	privacy: `конфиденциальност*, персональных данных, персональные данные, приватност*,
		konfiden*, personalnyh dannyh, personalnykh dannykh, personalnyx dannyx, personalnye dannye`,
	refund:        `возврат*, возмещени*, vozvrat*`,
	cancellation:  `отмена, отмены, аннуляци*, аннулировани*, otmena, otmeny`,
	accreditation: `аккредит*, сертифи*, лиценз*, !подарочный сертификат, !подарочные сертификаты, !лицензионное соглашение`,
}

var ukrainian = language{
	tags:    "uk ukr ua",
	pricing: `ціни, прайс*, тариф*, вартість, ciny, tsiny, cini, tsini, prais*, taryfy, vartist`,
	action: `бронюва*, забронюва*, купити, придбати, замовити, кошик*, підписатися, реєстрація, зареєструва*, записатися,
		почати, спробувати, контакт*, завантажити, kupyty, zamovyty, koshyk, kontakt*`,
	terms:         `умови, угода користувача, оферт*, правила користування, umovy, umovi, oferta`,
	privacy:       `конфіденційн*, персональних даних, приватності, konfiden*`,
	refund:        `повернення, відшкодування, povernennya, povernennia`,
	cancellation:  `скасування, ануляці*, skasuvannya, skasuvannia`,
	accreditation: `акредит*, сертифі*, ліценз*, !подарунковий сертифікат, !подарункові сертифікати`,
}
