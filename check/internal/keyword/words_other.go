package keyword

var romanian = language{
	tags:    "ro ron rum",
	pricing: `prețuri*, tarife*, abonamente`,
	action: `rezervă, rezervare, rezervări, cumpără, comandă acum, coșul meu, abonează*, abonare, înscrie*, înregistrare,
		începe acum, contact*, cere ofertă, descarcă`,
	terms:         `termeni, termenii, condiții, condițiile`,
	privacy:       `confidențialitate*, protecția datelor, prelucrarea datelor, date personale`,
	refund:        `retur, retururi, returnare*, rambursare*`,
	cancellation:  `anulare*, reziliere*`,
	accreditation: `acredit*, certific*, licențiat*, autorizat*`,
}

var hungarian = language{
	tags:    "hu hun",
	pricing: `árak, áraink, árlista*, árazás, díjszabás*, díjak, díjcsomagok`,
	action: `*foglalás, foglaljon, foglalj, vásárlás, megrendel*, kosár, kosárba, feliratkoz*, regisztr*, kapcsolat,
		ajánlatkérés, letöltés*`,
	terms:         `ászf, *feltételek, feltételei`,
	privacy:       `adatvédel*, adatkezel*`,
	refund:        `*visszatérítés*, visszaküldés*, elállás*`,
	cancellation:  `lemondás*, felmondás*`,
	accreditation: `akkredit*, tanúsít*`,
}

var finnish = language{
	tags:    "fi fin",
	pricing: `hinnat, *hinnasto*, hinnoittelu`,
	action: `varaa, *varaus, osta, tilaa, ostoskori*, rekisteröidy, aloita, kokeile, ota yhteyttä, yhteystiedot,
		pyydä tarjous, tarjouspyyntö, lataa`,
	terms:         `*ehdot`,
	privacy:       `*tietosuoja*, yksityisyy*, rekisteriseloste`,
	refund:        `palautus, palautukset, palautusehdot, palautusoikeus, hyvitys, hyvitykset`,
	cancellation:  `peruutus*, peruutukset, irtisanomi*`,
	accreditation: `akkredit*, sertifi*, toimilupa*`,
}

var greek = language{
	tags:          "el ell gre gr",
	respell:       []string{"ς", "σ"}, // as a capital sigma is read
	pricing:       `τιμές, τιμοκατάλογ*, τιμολόγηση, χρεώσεις`,
	action:        `κράτηση, κρατήσεις, αγοράστε, καλάθι, εγγραφή, εγγραφείτε, ξεκινήστε, επικοινωνία*, επικοινωνήστε, κατεβάστε`,
	terms:         `όροι, όρους`,
	privacy:       `απόρρητο, απορρήτου, προσωπικά δεδομένα, προσωπικών δεδομένων, προστασία δεδομένων`,
	refund:        `επιστροφές, επιστροφών, επιστροφή χρημάτων, υπαναχώρηση*`,
	cancellation:  `ακύρωση*, ακυρώσε*`,
	accreditation: `πιστοποί*, διαπίστευσ*`,
}

var hebrew = language{
	tags:          "he heb iw",
	prefixes:      []string{"ה", "ו", "ל"},
	pricing:       `מחירים, מחירון, תעריפים, מסלולים`,
	action:        `הזמן, הזמינו, הזמנה, קנה, קנו, רכישה, סל קניות, הרשמה, הירשם, צור קשר, צרו קשר, יצירת קשר, הצעת מחיר, הורדה`,
	terms:         `תקנון, תנאי שימוש, תנאי השימוש`,
	privacy:       `פרטיות`,
	refund:        `החזרות, החזרים, החזר כספי, החזרת מוצר*`,
	cancellation:  `ביטול, ביטולים`,
	accreditation: `הסמכה, מוסמך, רישיון`,
}

var thai = language{
	tags:          "th tha",
	pricing:       `ราคาแพ็กเกจ, ตารางราคา, แผนราคา, อัตราค่าบริการ`,
	action:        `จองเลย, จองห้อง, จองตอนนี้, สั่งซื้อ, ซื้อเลย, ตะกร้า, สมัครสมาชิก, ลงทะเบียน, ติดต่อเรา, ใบเสนอราคา, ดาวน์โหลด`,
	terms:         `ข้อกำหนด, เงื่อนไขการใช้, ข้อตกลงการใช้, ข้อตกลงและเงื่อนไข`,
	privacy:       `ความเป็นส่วนตัว, ข้อมูลส่วนบุคคล`,
	refund:        `คืนเงิน, คืนสินค้า`,
	cancellation:  `การยกเลิก`,
	accreditation: `ใบอนุญาต, ใบรับรอง`,
}
