package related

import (
	"strings"
	"sync"
	"unicode/utf8"
)

// glossary has, on each line, a word that coding or support sessions turn on, and then the same
// in German, Spanish, French, Portuguese, Italian, Russian, Chinese, Japanese and Korean.
// It leaves out what is also an English word.
const glossary = `test prueba teste тест 测试 テスト 테스트
error fehler erreur erro errore fallo ошибка ошибки ошибку 错误 报错 エラー 오류
incident vorfall störung ausfall incidente incidencia caída panne инцидент сбой 故障 事故 障害 장애
cause ursache causa причина причину 原因 根因 원인
file datei archivo fichero fichier arquivo файл 文件 ファイル 파일
function funktion función fonction função funzione функция функцию функции 函数 関数 함수
code quellcode código codice код кода 代码 コード 코드
branch rama branche ветка ветку ветки 分支 ブランチ 브랜치
change änderung cambio changement alteração modifica изменения 改动 修改 変更 변경
documentation dokumentation documentación documentação documentazione документацию документация 文档 ドキュメント 문서
database datenbank 数据库 データベース 데이터베이스
connection verbindung conexión conexiones connexion conexão connessione соединение соединений 连接 接続 연결
server servidor serveur сервер サーバー 서버
service dienst servicio serviço servizio сервис 服务 サービス 서비스
deploy bereitstellung despliegue déploiement деплой 部署 デプロイ 배포
log protokoll registro логи 日志 ログ 로그
query abfrage consulta requête запрос 查询 クエリ 쿼리
config einstellung configuración configuração configurazione конфиг настройки 配置 設定 설정
timeout zeitüberschreitung таймаут 超时 タイムアウト
order bestellung pedido commande ordine заказ 订单 注文 주문
refund erstattung rückerstattung reembolso remboursement rimborso возврат 退款 返金 환불
money geld dinero argent dinheiro soldi деньги お金
payment zahlung pago paiement pagamento оплата оплату платёж платеж 支付 付款 支払 決済 결제
invoice rechnung factura facture fatura fattura счёт 发票 請求
replacement ersatz ersatzgerät reemplazo remplacement substituição sostituzione замена замену 换货 交換 교환
delivery lieferung entrega envío livraison consegna доставка доставку 发货 配送 배송
package paket paquete colis pacote pacco посылка посылку 包裹 荷物 택배
account konto cuenta compte аккаунт 账户 账号 アカウント 계정
address adresse dirección endereço indirizzo адрес 地址 住所 주소
reservation buchung reservierung reserva réservation prenotazione бронь бронирование 预订 予約 예약
flight flug vuelo voo volo рейс 航班 フライト 항공편
cancel stornieren cancelar annuler annullare отменить 取消 キャンセル 취소
manager vorgesetzte gerente менеджер 经理 上司`

var englishWords = sync.OnceValue(func() map[string]string {
	words := map[string]string{}
	for line := range strings.Lines(glossary) {
		english, others, _ := strings.Cut(line, " ")
		for other := range strings.FieldsSeq(others) {
			if topics := topicWords(other); len(topics) > 0 { // of a word in a script without spaces, its first pair
				words[topics[0]] = english
			}
		}
	}
	return words
})

// inEnglish returns the glossary's word for one of another language, which may have an ending.
func inEnglish(word string) (english string, found bool) {
	const longestEnding, shortest = 2, 4
	english, found = englishWords()[word]
	if utf8.RuneCountInString(word) == len(word) { // "commander" is no "commande"
		for _, ending := range [...]string{"s", "en"} {
			if base, cut := strings.CutSuffix(word, ending); !found && cut {
				english, found = englishWords()[base]
			}
		}
		return english, found
	}
	for range longestEnding {
		if _, size := utf8.DecodeLastRuneInString(word); !found && utf8.RuneCountInString(word) > shortest {
			word = word[:len(word)-size]
			english, found = englishWords()[word]
		}
	}
	return english, found
}
