package secret

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/winnow/winnow/internal/dev/seeded"
)

// noise is the body of every made-up key. Keys are put together at run time so
// that this file sets off no secret scanner.
const noise = "q7Zk2Lm9Xw4Rt8Bv1Nc6Hy3Jd5Fg0PsAe2Ui7Oo9"

// In each case the secret is between « and ».
var secrets = []struct{ kind, text string }{
	{kindAPIKey, "use «sk-ant-api03-" + noise + "» for staging"},
	{kindAPIKey, `{"out":"key:\n«sk-proj-` + noise + `»\n"}`},
	{kindAPIKey, "«ghp_" + noise + "»."},
	{kindAPIKey, "«github_pat_" + noise + "_" + noise + "»"},
	{kindAPIKey, "«AKIA" + "Q7ZK2LM9XW4RT8BV»"},
	{kindAPIKey, "«AIza" + noise[:35] + "»"},
	{kindAPIKey, "«xoxb-" + "1234567890-" + noise[:24] + "»"},
	{kindAPIKey, "«sk_live_" + noise[:24] + "»"},
	{kindAPIKey, "«hf_" + noise[:34] + "»"},
	{kindAPIKey, "«SG." + noise[:22] + "." + noise + "»."},
	{kindAPIKey, "«123456789:AA" + noise[:33] + "»"},
	{kindAPIKey, "https://hooks.slack.com/services/«T01/B02/" + noise[:24] + "»"},
	{kindAPIKey, `{"api_key": "«abc123def456»"}`},
	{kindAPIKey, `{\"apiKey\":\"«abc123def456»\"}`},
	{kindAPIKey, "AWS_SECRET_ACCESS_KEY=«wJ/" + noise[:30] + "+K»"},
	{kindAPIKey, "client_secret: «" + noise + "»"},
	{kindAPIKey, "the API key is «" + noise + "»"},
	{kindToken, "«eyJ" + noise[:17] + ".eyJ" + noise + "." + noise + "»"},
	{kindToken, "curl -H 'Authorization: Bearer «" + noise + "»' host"},
	{kindToken, `"Authorization": "Basic «dXNlcjpwYXNz»"`},
	{kindToken, "token: «9f8e7d6c5b4a»"},
	{kindToken, "GET /cb?access_token=«" + noise + "»&state=1"},
	{kindPassword, "postgres://app:«s3cr@t»@db.internal:5432/app"},
	{kindPassword, "redis://:«swordfish»@cache"},
	{kindPassword, "password=«hunter2»"},
	{kindPassword, "curl -s -u admin:«pw12345» https://example.com"},
	{kindPassword, "curl --user 'admin:«swordfish»' host"},
	{kindPassword, "DB_PASS=«swordfish» ./run"},
	{kindPassword, "password: «swordfish»\nuser: app"},
	{kindPassword, "password: |\n  «Qw3rty99»\nuser: app"},
	{kindPassword, "**Password:** «Tr0ub4dor&3»"},
	{kindPassword, `password = "«correct horse battery staple»"`},
	{kindPassword, `config["password"] = '«swordfish»'`},
	{kindPassword, "My password is «hunter2», thanks"},
	{kindPassword, "my password is «swordfish» and it fails"},
	{kindPassword, "The password for the staging database is «Winter2026!»."},
	{kindPassword, "mysql --password «s3cret» app"},
	{kindPassword, "log in with password «hunter2»"},
	{kindPassword, "数据库密码是«hunter2»。"},
	{kindPrivateKey, "-----BEGIN RSA PRIVATE" + " KEY-----«\n" + noise + "\nAb==\n»-----END RSA PRIVATE KEY-----"},
	{kindPrivateKey, "-----BEGIN PRIVATE" + ` KEY-----«\n` + noise + `\n` + noise + "»… and so on"},
	{kindCard, "paid with «4111111111111111»."},
	{kindCard, "«4111 1111 1111 1111» 12/28"},
	{kindCard, "«5555-5555-5555-4444»"},
	{kindCard, "amex «3782 822463 10005»"},
	{kindCard, `{"card_number": "«6011111111111117»"}`},
	{kindPassword, "cvv «123», thanks"},
	{kindPassword, "The PIN is «4821»."},
	{kindPassword, "db pw=«Sup3rS3cret»"},
	{kindPassword, "mysql -uroot -p«swordfish» -e 'select 1'"},
	{kindPassword, "cd db && /usr/bin/mysqldump -h db -P 3306 -p'«two $words»' shop | gzip >a.gz"},
	{kindPassword, "docker exec db sh -c 'mariadb-dump -p«1234»' > all.sql"},
	{kindPassword, "mysql -u root \\\n  -p«swordfish» shop"},
	{kindPassword, `{"command":"mysql -p«swordfish»","description":"Open it"}`},
	{kindPassword, `{"command":"cd db\nmysql -e \"select 1; -p2\" -p«\"two words\"»\nls"}`},
	{kindPassword, "I ran `mysql -p«swordfish»` and it failed"},
	{kindPassword, `mysql -u root \ -p«swordfish»`},
	{kindPassword, "curl -sSu admin:«swordfish» host"},
	{kindPassword, "mysql -p'«cut sho…»"},
	{kindPassword, "mysql -p«My$ecret»"},
	{kindPassword, "sshpass -p «1234» ssh -p 2222 prod"},
	{kindPassword, `ssh jump "sshpass -p «swordfish»"`},
	{kindPassword, "docker login -u me -p «swordfish» registry.example.com"},
	{kindPassword, "az login --password «Swordfish» --tenant a"},
	{kindPassword, `echo "«swordfish»" | docker login -u me --password-stdin`},
	{kindPassword, "echo «swordfish» | sudo -S make install"},
	{kindPassword, "redis-cli -p 6379 -a «swordfish» ping"},
	{kindPassword, "mongosh -u app -p «swordfish»"},
	{kindPassword, "sqlcmd -S db -U sa -P '«sword fish»'"},
	{kindPassword, "7z x -p«swordfish» a.7z"},
	{kindPassword, "smbclient //nas/share -U ada%«swordfish»"},
	{kindPassword, "openssl rsa -in a.pem -passin pass:«swordfish»"},
	{kindPassword, "htpasswd -bc users ada «swordfish»"},
	{kindPassword, "htpasswd -nb ada «swordfish» > users"},
	{kindPassword, "mysql < a.sql -uroot -p«swordfish»"},
	{kindPassword, "mysqldump shop >a.sql 2>&1 &>log -p«swordfish»"},
	{kindPassword, "mysql -e 'select * from `t`' -p«swordfish»"},
	{kindPassword, "mysql -e \"select 1\nfrom t\" -p«swordfish»"},
	{kindPassword, "mysql -p'«sword`fi\nsh»' shop"},
	{kindPassword, "docker login -u me --password-stdin <<< «swordfish»"},
	{kindPassword, "twine upload -u me -p «swordfish» dist/*"},
	{kindPassword, "security unlock-keychain -p «swordfish» login.keychain"},
	{kindPassword, "gh secret set DB --body «swordfish»"},
	{kindPassword, "openssl enc -aes-256-cbc -k «swordfish» -in a"},
	{kindPassword, `["mysql","-e","select \"a\"","","-p«swordfish»"]`},
	{kindPassword, `[\"mysql\",\"-uroot\",\"-p«swordfish»\"]`},
	{kindPassword, `run(['docker', 'login', '-p', '«swordfish»'])`},
	{kindPassword, `{"command":"mysql","args":["-uroot","-p«swordfish»"]}`},
	{kindPassword, "command: mysql\n" + `args: ["-uroot","-p«swordfish»"]`},
	{kindPassword, "export RABBITMQ_DEFAULT_PASS=«swordfish»"},
	{kindPassword, "SSHPASS=«swordfish» sshpass -e ssh prod"},
	{kindPassword, "PASS=«swordfish»"},
	{kindAPIKey, "STRIPE_KEY=«" + noise + "»"},
	{kindPassword, "- name: DB_PASSWORD\n  value: «swordfish»"},
	{kindPassword, `{"out":"- name: DB_PASSWORD\n  value: «hunter2»\n"}`},
	{kindToken, `{"name":"Cookie","value":"sid=«abc»"}`},
	{kindToken, `{"name": "Authorization", "value": "Basic «dXNlcjpwYXNz»"}`},
	{kindPassword, "CREATE USER app IDENTIFIED BY '«swordfish»';"},
	{kindPassword, "<password>«swordfish»</password>"},
	{kindToken, "curl -H 'Cookie: session=«abc; theme=dark»' host"},
	{kindToken, `{"Cookie": "sid=«abc»"}`},
	{kindToken, `< set-cookie: sid=«"abc"; Path=/»` + "\n< server: x"},
	{kindToken, "curl -b 'sid=«abc»' host"},
	{kindToken, "https://b.s3.amazonaws.com/a?X-Amz-Expires=60&X-Amz-Signature=«9f8e7d6c5b4a»"},
	{kindToken, `https://a.blob.core.windows.net/c?sv=2024\u0026sig=«q7Zk%2Lm9%3D»\u0026sp=r`},
	{kindToken, "https://maps.example.com/?key=«" + noise + "»"},
	{kindToken, "git clone https://«" + noise + "»@example.com/a.git"},
	{kindToken, `{"auth": "«` + noise + `»"}`},
}

var clean = []string{
	"gift_card_7480005", "credit_card_4111111111111111", "4111111111111112", "1234 5678 9012 3452",
	"0.4111111111111111", `{"order_id": 4111111111111111}`, "1766636863000", "2026-06-14 10:22:31",
	"commit 9fceb02d0ae598e95dc970b74767f19372d61af8", "41111111-1111-1111-a456-426614174000",
	"pin 1024 is free", "my order 4471123412341234",
	"max_tokens=4096", "token := lexer.Next()", "token = tokens[0]", "token: 4096", "token_count: 1234567a",
	`"next_page_token": "` + noise + `"`, `eos_token = "<|endoftext|>"`, "Unexpected token 'export'",
	"the password is required", "The password is incorrect.", "my password is not working", "the password is stored in the vault",
	"password: string", "password=password,", "password = getpass()", "Password: cfg.Password,", "password: newPassword",
	"PASSWORD=$DB_PASSWORD", "password=<password>", "password: ********", `"password": "Enter your password"`,
	"if password == other1 {", "PWD=/home/dev/app2", "API_KEY=your-api-key-here", `api_key = os.environ["API_KEY"]`,
	`api_key: "OPENAI_API_KEY"`, "Authorization: Bearer $TOKEN", "Authorization: Bearer token", "Bearer authentication",
	"http://localhost:8080/a@b", "ssh://git@example.com:22/x", "postgres://user:${PASS}@db", "--- PASS: TestLogin2",
	`url := "password="+value+"&x"`, "token := client.EncodeTokenWithExpiration(resp)", `--token '\u003ctoken\u003e'`,
	"sk-learn-compatible-estimators", "task-" + noise, "npm_config_registry_with_a_very_long_name",
	"-----BEGIN PUBLIC KEY-----\n" + noise, "grep for -----BEGIN PRIVATE KEY----- in the tree", "toolu_01" + noise[:22],
	"mkdir -p build/out", "ssh -p 2222 login", "ssh login -p 2222", "psql -p 5432 -U app", "mysql -u root -p shop", "mysql -P3306 -h db",
	"docker run --name mysql -p 3306:3306 mysql", "docker run --name mongo -p27017:27017 mongo", "mysql -e 'select 1' && mkdir -pv out",
	`mysql -p"$DB_PASSWORD" shop`, "mysql -p$(cat password.txt)", "sh -c 'mysql -p$DB_PASS'", "sshpass -e ssh -p 22 prod", "redis-cli -p 6379 ping",
	`echo "$TOKEN" | docker login --password-stdin`, "echo done | sort -S 1G", "docker login -p <password>", "curl -u ada host", "git checkout -b a=b",
	"cookie: req.headers.cookie", "Cookie: session=$SESSION", "the cookie is set", "/search?key=name&code=404", "sig=abcdefgh", "auth: required",
	"mysql < a.sql && mkdir -pv out", "docker login -p <password> registry", "login isn't up\nit's mkdir -p out", "grep login -c <<< words",
	`["docker","run","--name","mysql","-p","3306:3306"]`, `[["which","mysql"],["mkdir","-pv","out"]]`, "FAIL_TO_PASS: test_login2", "PASS=1024",
	"SORT_KEY=username", "PUBLIC_KEY=" + noise, "- name: DB_PASSWORD\n  valueFrom: vault2", "token, value = pair2024",
}

var unmark = strings.NewReplacer("«", "", "»", "")

func TestSecretsAreFoundAndMasked(t *testing.T) {
	for _, c := range secrets {
		before, rest, _ := strings.Cut(c.text, "«")
		_, after, _ := strings.Cut(rest, "»")
		text := unmark.Replace(c.text)
		if got, want := Mask(text), before+Marker+after; got != want {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
		if kind, _ := Find(text); kind != c.kind {
			t.Errorf("Find(%q) = %q, want %q", text, kind, c.kind)
		}
	}
}

func TestCleanTextIsLeftAlone(t *testing.T) {
	for _, text := range clean {
		if got := Mask(text); got != text {
			t.Errorf("Mask(%q) = %q", text, got)
		}
	}
}

func TestNothingIsFoundInMaskedText(t *testing.T) {
	pieces := append([]string{" ", "\n", `"`, `\`, "=", ":", ".", "@", Marker}, clean...)
	for _, c := range secrets {
		pieces = append(pieces, unmark.Replace(c.text))
	}
	piece := rapid.Custom(func(t *rapid.T) string {
		s := rapid.SampledFrom(pieces).Draw(t, "piece")
		return s[:len(s)-rapid.IntRange(0, len(s)).Draw(t, "cut")]
	})
	seeded.Check(t, func(t *rapid.T) {
		masked := Mask(strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), ""))
		if kind, found := Find(masked); found {
			t.Fatalf("%s left in %q", kind, masked)
		}
	})
}

// TestCorpus bounds the rate of matches in real transcripts; -v lists them.
func TestCorpus(t *testing.T) {
	root := os.Getenv("WINNOW_CORPUS")
	if root == "" {
		t.Skip("WINNOW_CORPUS is not set")
	}
	size, distinct := 0, map[string]bool{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		text := string(data)
		size += len(text)
		for m := next(text, 0); m.found(); m = next(text, m.end) {
			if s := text[m.start:m.end]; !distinct[s] {
				distinct[s] = true
				t.Logf("%s: %q «%.40s»", m.kind, text[max(0, m.start-40):m.start], s)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if limit := 10 + 2*size>>20; len(distinct) > limit {
		t.Errorf("%d distinct matches in %d bytes, want at most %d", len(distinct), size, limit)
	}
}

func BenchmarkMaskPreview(b *testing.B) {
	const preview = "2026-06-14T10:22:31Z checkout ERROR upstream timed out after 3000ms (order A-4471)"
	b.SetBytes(int64(len(preview)))
	b.ReportAllocs()
	for b.Loop() {
		Mask(preview)
	}
}
