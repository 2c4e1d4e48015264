package secret

import (
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// This file has the secrets that their own shape gives away.

// byShape matches a vendor's key, a JWT or a private key block that begins
// with the word text[start:end].
func byShape(text string, start, end int) match {
	word := text[start:end]
	switch {
	case word == "BEGIN":
		return privateKey(text, end)
	case strings.HasPrefix(word, "eyJ"):
		return jwt(text, start)
	case word == "hooks":
		return webhook(text, start, "hooks.slack.com/services/")
	case word == "discord":
		return webhook(text, start, "discord.com/api/webhooks/")
	case len(word) == 20 && texts.WordList("AKIA ASIA ABIA ACCA").Has(word[:4]) && !has(word, texts.IsLower):
		return match{start, end, kindAPIKey}
	case strings.HasPrefix(word, "AIza"), strings.HasPrefix(word, "dapi"), strings.HasPrefix(word, "ATAT"): // Google, Databricks, Atlassian
		return vendorKey(text, start, start+4, 30, isName)
	}
	switch separator := at(text, end); separator {
	case '-', '_':
		if least := vendorKeyLength(text[start : end+1]); least > 0 {
			return vendorKey(text, start, end+1, least, isName)
		}
	case '.':
		if word == "SG" || word == "ya29" || word == "hvs" || word == "hvb" || word == "dp" {
			return vendorKey(text, start, end+1, 40, func(c byte) bool { return isName(c) || c == '.' })
		}
	}
	return match{}
}

// vendorKeyLength returns the fewest characters that follow prefix in a key, or
// 0 if no vendor uses that prefix.
func vendorKeyLength(prefix string) int {
	switch prefix {
	case "sk-", "sk_", "rk_", "whsec_", // Anthropic, OpenAI and their imitators; Stripe
		"xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xapp-", // Slack
		"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "glpat-", "glrt-", "gldt-", "glptt-", "gloas-", "glcbt-", "GOCSPX-", "sq0atp-", "sq0csp-", "NRAK-":
		return 16
	case "hf_", "npm_", "gsk_", "xai-", "pplx-", "r8_", "nvapi-", "tvly-", "lsv2_", "sbp_",
		"shpat_", "shpss_", "dop_", "dckr_", "lin_", "ntn_", "glsa_", "sntrys_", "tskey-",
		"shpca_", "shppa_", "doo_", "dor_", "glc_", "sntryu_", "PMAK-", "figd_", "pscale_", "rubygems_", "xkeysib-", "pul-", "pcsk_", "napi_", "sb_":
		return 30
	case "github_", "pypi-", "AGE-", "ops_":
		return 50
	}
	return 0
}

// vendorKey matches a prefix at start and at least least characters from body
// on, unless they spell a name such as sk-learn-compatible-estimators.
func vendorKey(text string, start, body, least int, class func(byte) bool) match {
	const longestKey = 2048
	end := skip(text[:min(len(text), body+longestKey)], body, class)
	for text[end-1] == '.' {
		end--
	}
	if end-body < least {
		return match{}
	}
	key := text[body:end]
	certain := strings.HasPrefix(key, "ant-api") || strings.HasPrefix(key, "live_")
	if !certain && !hasGeneratedRun(key) || strings.Contains(strings.ToLower(key), "xxxxxxxx") {
		return match{}
	}
	return match{start, end, kindAPIKey}
}

// hasGeneratedRun reports whether s has a stretch that is no word or number.
func hasGeneratedRun(s string) bool {
	for i := 0; i < len(s); i++ {
		end := skip(s, i, texts.IsAlnum)
		run := s[i:end]
		mixed := has(run, texts.IsDigit) && has(run, texts.IsLetter) || capitals(run)*4 > len(run) && has(run, texts.IsLower)
		if len(run) >= 20 || len(run) >= 10 && mixed {
			return true
		}
		i = end
	}
	return false
}

func capitals(s string) (n int) {
	for i := range len(s) {
		if texts.IsUpper(s[i]) {
			n++
		}
	}
	return n
}

// jwt matches three or more dotted base64url parts.
func jwt(text string, start int) match {
	const longestHeader = 4096
	end, parts := skip(text[:min(len(text), start+longestHeader)], start, isName), 1
	for at(text, end) == '.' && isName(at(text, end+1)) {
		end = skip(text, end+1, isName)
		parts++
	}
	if parts < 3 || end-start < 30 {
		return match{}
	}
	return match{start, end, kindToken}
}

// telegramToken matches a bot's number, a colon and its key.
func telegramToken(text string, start, end int) match {
	if end-start < 8 || !strings.HasPrefix(text[end:], ":AA") {
		return match{}
	}
	return vendorKey(text, start, end+1, 34, isName)
}

// webhook matches the path of an address that is its own credential.
func webhook(text string, start int, address string) match {
	if !strings.HasPrefix(text[start:], address) {
		return match{}
	}
	start += len(address)
	return vendorKey(text, start, start, 30, func(c byte) bool { return isName(c) || c == '/' })
}

// privateKey matches the body of a PEM or PGP block whose BEGIN ends at i. A
// block that was cut short, as in a preview, is matched as far as it goes.
func privateKey(text string, i int) match {
	const dashes, longestBlock = "-----", 16 << 10
	labelEnd := skip(text[:min(len(text), i+40)], i, func(c byte) bool { return texts.IsUpper(c) || texts.IsDigit(c) || c == ' ' })
	if !strings.Contains(text[i:labelEnd], "PRIVATE KEY") || !strings.HasPrefix(text[labelEnd:], dashes) {
		return match{}
	}
	start := labelEnd + len(dashes)
	body, _, closed := strings.Cut(text[start:min(len(text), start+longestBlock)], dashes+"END")
	if !closed {
		body = body[:encodedLength(body)]
	}
	if strings.HasPrefix(body, Marker) || len(body) < 8 || !has(body, texts.IsUpper) && !has(body, texts.IsDigit) {
		return match{}
	}
	return match{start, start + len(body), kindPrivateKey}
}

// encodedLength returns the length of the lines of base64 that open s.
func encodedLength(s string) (length int) {
	const shortestLine = 8
	for {
		start := skip(s, length, func(c byte) bool { return c <= ' ' || c == '\\' })
		end := skip(s, start, isBase64)
		if end-start < shortestLine && (at(s, start-1) != '\\' || end == start) {
			return length
		}
		length = end
	}
}
