package keyword

var french = language{
	tags:    "fr fra fre",
	pricing: `prix, tarif, tarifs, tarification, grille tarifaire, forfaits, abonnements, formules, !grand prix`,
	action: `réserver, réservez, réservation*, acheter, achetez, commander, commandez, panier, abonner, abonnez,
		inscription, inscrire, inscrivez, créer un compte, commencer, commencez, essai gratuit, essayer, essayez,
		contact*, nous joindre, nous écrire, devis, rendez-vous, télécharg*`,
	terms:   `cgv, cgu, cgvu, conditions, modalités d'utilisation`,
	privacy: `confidentialité, vie privée, données personnelles, protection des données, renseignements personnels, rgpd`,
	refund: `rembours*, retours, politique de retour, conditions de retour, droit de retour, retour gratuit, et retour,
		retour produit*, rétractation`,
	cancellation:  `annulation*, résiliation*, résilier`,
	accreditation: `accrédit*, certifi*, agréé, agréée, agréés, agrément*, homologu*, homologation*, labellisé*`,
}

var spanish = language{
	tags:    "es spa",
	pricing: `precio, precios, tarifa, tarifas, planes, suscripciones`,
	action: `reserva, reservas, reservar, reservación, reservaciones, reserve, comprar, compra ahora, compre, finalizar compra,
		carrito, cesta, pedir, suscríb*, suscripción, regístr*, crear cuenta, crear una cuenta, inscríb*, inscripción,
		empezar, empieza, comenzar, comienza, prueba gratis, prueba gratuita, contáct*, presupuesto, cotiza*, cotice,
		cita previa, descarg*, !registro civil, !descargo`,
	terms:         `términos, condiciones`,
	privacy:       `privacidad, protección de datos, datos personales, tratamiento de datos`,
	refund:        `reembolso*, devolución, devoluciones, desistimiento, arrepentimiento`,
	cancellation:  `cancelación, cancelaciones, anulación, anulaciones`,
	accreditation: `acredit*, certific*, homologa*, colegiad*, licencia, licencias, !certificado de regalo, !creative commons`,
}

var italian = language{
	tags:    "it ita",
	pricing: `prezzi, prezzo, listino*, listini, tariffe, tariffario, piani, abbonamenti`,
	action: `prenot*, acquista, acquistare, compra, comprare, ordina ora, ordina online, carrello, cassa, abbonati, iscriviti,
		iscrizione, registrati, registrazione, inizia ora, inizia subito, inizia gratis, prova gratis, prova gratuita,
		contatt*, preventivo, preventivi, scarica*`,
	terms:         `termini, condizioni`,
	privacy:       `privacy*, riservatezza, dati personali, protezione dei dati, protezione dati, trattamento dei dati, trattamento dati`,
	refund:        `rimbors*, reso, resi, recesso, restituzion*`,
	cancellation:  `cancellazion*, annullament*, disdett*`,
	accreditation: `accreditat*, accreditament*, certifica*, licenza, licenze, !creative commons`,
}

var portuguese = language{
	tags:    "pt por",
	pricing: `preço, preços, preçário, planos, tarifa, tarifas, tarifário*, assinaturas, mensalidades`,
	action: `reserva, reservas, reservar, reserve, agendar, agende, agendamento*, comprar, compre, finalizar compra, carrinho,
		encomendar, assine, assinar, subscrev*, inscreva, inscrever, inscrição, cadastr*, registar, registe, registre,
		criar conta, comece, começar, teste grátis, experimente, contato*, contate, contact*, fale conosco,
		fale connosco, faleconosco, orçamento*, cotação, baixar, baixe, descarregar`,
	terms:         `termos, termo de uso, condições`,
	privacy:       `privacidade, proteção de dados, protecção de dados, dados pessoais, lgpd, rgpd`,
	refund:        `reembolso*, devolução, devoluções, trocas, política de troca, estorno*, arrependimento, livre resolução`,
	cancellation:  `cancelamento*`,
	accreditation: `acreditação, acreditado*, acreditada*, credencia*, certifica*, licenciad*, licenciamento, alvará`,
}
