package keyword

var turkish = language{
	tags:    "tr tur",
	pricing: `fiyatlar*, fiyatlandırma*, fiyat listesi, ücretler*, ücretlendirme, tarifeler*, planlar*, paketler*`,
	action: `rezervasyon*, randevu*, satın al, satın alın, hemen al, sipariş ver*, sepet, sepetim, sepete, abone ol*, kayıt ol*,
		kaydol*, üye ol*, hemen başla*, ücretsiz dene*, iletişim*, bize ulaşın, teklif al*, teklif iste*, indir, indirin`,
	terms: `koşullar*, şartlar*, kullanıcı sözleşmesi, üyelik sözleşmesi, satış sözleşmesi, hizmet sözleşmesi,
		kullanım sözleşmesi`,
	privacy:       `gizlilik*, kvkk, kişisel veri*, aydınlatma metni`,
	refund:        `iade*, geri ödeme*, cayma`,
	cancellation:  `iptal*`,
	accreditation: `akredit*, sertifika*, lisanslı, ruhsat*, yetki belge*`,
}

var arabic = language{
	tags:     "ar ara",
	prefixes: []string{"ال", "و", "وال", "لل", "بال"},
	pricing:  `أسعار*, تسعير*, باقات*, خطط, تعرفة, اشتراكات`,
	action: `احجز*, حجز, حجوزات, اشتر, اشتري, شراء, اطلب, سلة التسوق, عربة التسوق, إتمام الطلب, اشترك, اشتراك, سجل الآن,
		إنشاء حساب, حساب جديد, ابدأ, تجربة مجانية, جرب, اتصل, تواصل معنا, اتصال بنا, راسلنا, عرض سعر, تحميل, تنزيل, حمل التطبيق`,
	terms:         `شروط, أحكام, اتفاقية الاستخدام, اتفاقية المستخدم, سياسة الاستخدام`,
	privacy:       `خصوصية, خصوصيتك, حماية البيانات`,
	refund:        `استرجاع, استرداد, إرجاع, استبدال, مرتجعات`,
	cancellation:  `إلغاء`,
	accreditation: `اعتماد*, معتمد*, ترخيص*, تراخيص*, مرخص*`,
}

var indonesian = language{
	tags:    "id ind in",
	pricing: `harga, tarif, biaya, paket`,
	action: `pesan sekarang, pemesanan, reservasi, beli, keranjang, berlangganan, daftar sekarang, pendaftaran,
		mulai sekarang, coba gratis, kontak, hubungi, minta penawaran, unduh*`,
	terms:         `syarat, ketentuan, persyaratan layanan`,
	privacy:       `privasi, data pribadi`,
	refund:        `pengembalian, retur`,
	cancellation:  `pembatalan`,
	accreditation: `*akreditasi, *sertifika*, *lisensi`,
}

var vietnamese = language{
	tags:    "vi vie vn",
	pricing: `bảng giá, giá cả, gói cước, biểu phí, giá dịch vụ`,
	action: `đặt phòng, đặt bàn, đặt lịch, đặt vé, đặt hàng, đặt ngay, mua ngay, giỏ hàng, đăng ký, dùng thử, liên hệ,
		báo giá, tải xuống, tải về, tải ứng dụng`,
	terms:         `điều khoản, điều kiện giao dịch, điều kiện sử dụng, quy định sử dụng`,
	privacy:       `chính sách bảo mật, bảo mật thông tin, riêng tư, dữ liệu cá nhân`,
	refund:        `hoàn tiền, đổi trả, trả hàng, hoàn trả`,
	cancellation:  `chính sách hủy, hủy đơn, hủy phòng, hủy đặt, hoàn hủy`,
	accreditation: `chứng nhận, chứng chỉ, giấy phép, kiểm định`,
}

var japanese = language{
	tags:    "ja jpn jp",
	pricing: `料金, 価格, プラン, 費用, 値段, 運賃, ryokin, ryoukin, kakaku, !プランナ, !プランニング, !プラント, !プランタ, !インプラン`,
	action: `予約, 購入, 注文, カートに, カートを, ショッピングカート, 買い物かご, レジに進, 購読, 申し込, 申込, 会員登録, 新規登録, 無料登録,
		始める, はじめる, 無料体験, トライアル, 無料で試, 問い合わせ, 問合せ, 問合わせ, 問い合せ, 見積, 資料請求, ダウンロード,
		yoyaku, toiawase, otoiawase, mitsumori, moushikomi`,
	terms:         `規約, 利用条件, 約款, 利用規定, 利用規程, kiyaku, riyoukiyaku, riyokiyaku, yakkan`,
	privacy:       `プライバシー, 個人情報, kojinjoho, kojinjouhou`,
	refund:        `返品, 返金, 払い戻, 払戻, henpin, henkin`,
	cancellation:  `キャンセル, 解約, 取消, 取り消し, kaiyaku`,
	accreditation: `認定, 認証, 認可, 免許, 許可番号, ライセンス, !二段階認証, !段階認証, !要素認証`,
}

var korean = language{
	tags:    "ko kor kr",
	pricing: `요금, 가격, 플랜, 이용료, 비용, !플랜트`,
	action: `예약, 예매, 구매하기, 바로구매, 바로 구매, 지금 구매, 주문하기, 장바구니, 결제하기, 구독, 가입, 신청, 시작하기, 무료 체험, 무료체험,
		문의, 연락처, 연락하기, 견적, 다운로드`,
	terms:         `약관, 이용 조건, 이용조건`,
	privacy:       `개인정보, 개인 정보, 프라이버시`,
	refund:        `환불, 반품, 청약철회, 청약 철회`,
	cancellation:  `취소, 해지`,
	accreditation: `인증, 공인, 면허, 허가, 라이선스, !본인인증, !본인 인증, !소상공인, !공인인증서`,
}

var chinese = language{
	tags: "zh zho chi cmn yue cn",
	pricing: `价格, 價格, 定价, 定價, 价目, 價目, 套餐, 资费, 資費, 收费, 收費, 费用, 費用, 费率, 費率, 房价, 房價,
		jiage`,
	action: `预订, 預訂, 预定, 預定, 预约, 預約, 订房, 訂房, 订位, 訂位, 购买, 購買, 订购, 訂購, 下单, 下單, 购物车, 購物車,
		结算, 結算, 结账, 結帳, 订阅, 訂閱, 注册, 註冊, 报名, 報名, 开始使用, 開始使用, 试用, 試用, 联系, 聯繫, 聯絡, 联络,
		询价, 詢價, 报价, 報價, 下载, 下載, lianxi*, xiazai, zhuce, yuding, yuyue, !取消订阅, !取消訂閱`,
	terms:         `条款, 條款, 用户协议, 用戶協議, 服务协议, 服務協議, 使用协议, 使用協議, 使用条件, 使用條件, tiaokuan`,
	privacy:       `隐私, 隱私, 私隱, 私隐, 个人信息保护, 個人資料, 個資, yinsi*`,
	refund:        `退款, 退货, 退貨, 退换, 退換, 退费, 退費, tuikuan, tuihuo`,
	cancellation:  `取消政策, 取消订, 取消訂, 取消预, 取消預, 取消规, 取消規, 取消条, 取消條, 取消及, 取消与, 取消與, 免费取消, 免費取消, 退订, 退訂, 退改`,
	accreditation: `认证, 認證, 认可, 認可, 资质, 資質, 许可证, 許可證, 执照, 執照, 牌照`,
}
