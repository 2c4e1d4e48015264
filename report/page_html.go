package report

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"io"
	"strings"
)

// htmlAssets is the pages' style and the parts of their scripts.
//
//go:embed html
var htmlAssets embed.FS

// The policy lets nothing load and only the page's own script run, whatever the data holds.
const htmlHead = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src '%s'; style-src '%s'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="winnow, schema 1">
<title>winnow report</title>
<style>%s</style>
<script type="module">%s</script>
</head>
<body data-sort="%s">
<noscript>This report is drawn by its own script. Allow it, or run winnow analyze --format markdown.</noscript>
`

// htmlPage draws itself. A transcript's text gets there only as JSON, and the script sets it only as text.
type htmlPage struct {
	w       io.Writer
	sort    string   // what its tables rank by at first
	scripts []string // its own, which follow those that every page has
	started bool
}

// add writes a block of data. The encoder escapes <, > and &, so that nothing in the data can end its element.
func (p *htmlPage) add(class string, data any) error {
	var text bytes.Buffer
	if !p.started {
		style, script := htmlAsset("page.css"), htmlAsset("dom.js", "words.js", "address.js", "table.js")+htmlAsset(p.scripts...)
		fmt.Fprintf(&text, htmlHead, policyHash(script), policyHash(style), style, script, p.sort)
		p.started = true
	}
	fmt.Fprintf(&text, `<script type="application/json" class=%q>`, class)
	if err := newJSONEncoder(&text).Encode(data); err != nil {
		return err
	}
	_, err := p.w.Write(append(bytes.TrimSpace(text.Bytes()), "</script>\n"...))
	return err
}

func (p *htmlPage) close() (err error) {
	if p.started {
		_, err = io.WriteString(p.w, "</body>\n</html>\n")
	}
	return err
}

func htmlAsset(names ...string) string {
	var joined strings.Builder
	for _, name := range names {
		text, err := htmlAssets.ReadFile("html/" + name)
		if err != nil {
			panic(err) // a mistyped name in this file
		}
		joined.Write(bytes.ReplaceAll(text, []byte("\r"), nil)) // a browser drops these before it checks the hash
	}
	return joined.String()
}

func policyHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
