package facts

import (
	"cmp"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/texts"
)

// This file turns the records in a tool's text into JSON, so that one reader tells whose each value is.

// mostRecordBytes is how much of a text is searched for records.
const mostRecordBytes = 64 << 10

// recordsIn returns the records in a text, if it has any, and the text around them.
func recordsIn(text string) (records jsonspan.Value, rest string) {
	head := texts.Head(strings.TrimSpace(text), mostRecordBytes)
	for _, convert := range []func(string) (object, rest string){fromXML, fromLiteral, fromTable} {
		if object, rest := convert(head); object != "" {
			if records = parseLeading(object); records.Exists() {
				return records, rest + object[records.Span().End:]
			}
		}
	}
	return jsonspan.Value{}, text
}

// pythonToken matches what Python spells otherwise than JSON does, and JSON's strings so that nothing in them is.
var pythonToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|True|False|None`)
})

// fromLiteral reads JSON, or what Python prints for a dict or a list, after at most a short lead-in.
func fromLiteral(text string) (object, rest string) {
	const longestLead = 200
	start, end := strings.IndexAny(texts.Head(text, longestLead), "{["), strings.LastIndexAny(text, "}]")+1
	if start < 0 || end < start || !texts.ContainsAny(text[start:end], `":`, `':`) { // a footnote or a list of words
		return "", ""
	}
	return pythonToken().ReplaceAllStringFunc(text[start:end], func(token string) string {
		if texts.IsLetter(token[0]) {
			return strings.ToLower(strings.Replace(token, "None", "null", 1))
		}
		body := strings.ReplaceAll(token[1:len(token)-1], `\'`, "'")
		if value, rest, ok := texts.Unquote(`"` + body + `"`); ok && rest == "" {
			body = value
		}
		return jsonspan.Quote(body)
	}), text[:start] + "\n" + text[end:]
}

// fromTable reads the first table whose header names an id, with bars, tabs, commas or semicolons between cells.
func fromTable(text string) (object, rest string) {
	const latestHeader = 20
	lines := strings.Split(text, "\n")
	for i, line := range lines[:min(len(lines), latestHeader)] {
		for _, separator := range "|\t,;" {
			header := cellsOf(line, separator)
			if len(header) < 2 || slices.ContainsFunc(header, func(title string) bool { return strings.ContainsAny(title, texts.Digits+":") }) {
				continue
			}
			var rows []string
			end := i + 1
			for ; end < len(lines) && strings.TrimSpace(lines[end]) != ""; end++ {
				if strings.Trim(lines[end], "-=+|: \r") == "" {
					continue
				}
				cells := cellsOf(lines[end], separator)
				if len(cells) != len(header) {
					break
				}
				for n := range cells {
					cells[n] = jsonspan.Quote(strings.ToLower(header[n])) + ":" + jsonspan.Quote(cells[n])
				}
				rows = append(rows, "{"+strings.Join(cells, ",")+"}")
			}
			if _, ok := identify(parseLeading(cmp.Or(rows...)), nil, jsonspan.Value{}); ok {
				return "[" + strings.Join(rows, ",") + "]", strings.Join(slices.Delete(lines, i+1, end), "\n")
			}
		}
	}
	return "", ""
}

func cellsOf(line string, separator rune) []string {
	if !strings.ContainsRune(line, separator) {
		return nil
	}
	reader := csv.NewReader(strings.NewReader(strings.Trim(line, "| \r")))
	reader.Comma, reader.LazyQuotes = separator, true
	cells, _ := reader.Read() // a line that is no row has no cells
	for i := range cells {
		cells[i] = strings.Trim(cells[i], " *`")
	}
	return cells
}

// element is any element of an XML document.
type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Children   []element  `xml:",any"`
	Text       string     `xml:",chardata"`
}

// fromXML reads a text that is all elements. Tags around running text are left to be read as text.
func fromXML(text string) (object, rest string) {
	if !strings.HasPrefix(text, "<") {
		return "", ""
	}
	var root element
	for decoder := xml.NewDecoder(strings.NewReader(text)); ; {
		var e element
		if err := decoder.Decode(&e); errors.Is(err, io.EOF) {
			break
		} else if err != nil || len(e.Children)+len(e.Attributes) == 0 || strings.TrimSpace(e.Text) != "" {
			return "", ""
		}
		root.Children = append(root.Children, e)
	}
	return root.json(), text[strings.LastIndexByte(text, '>')+1:]
}

func (e element) json() string {
	var members []string
	text := strings.TrimSpace(e.Text)
	for _, a := range e.Attributes {
		if members = append(members, jsonspan.Quote(a.Name.Local)+":"+jsonspan.Quote(a.Value)); a.Name.Local == "currency" && text != "" {
			text += " " + a.Value // <total currency="USD">77.00</total>
		}
	}
	if len(e.Children) == 0 && text != "" {
		return jsonspan.Quote(text)
	}
	byName := map[string][]string{}
	for _, child := range e.Children {
		byName[child.XMLName.Local] = append(byName[child.XMLName.Local], child.json())
	}
	for _, child := range e.Children {
		name, same := child.XMLName.Local, byName[child.XMLName.Local]
		switch list := "[" + strings.Join(same, ",") + "]"; {
		case len(same) == 1:
			members = append(members, jsonspan.Quote(name)+":"+same[0])
		case len(same) == len(e.Children)+len(e.Attributes) && e.XMLName.Local != "": // <orders> is the list of its <order>s
			return list
		case len(same) > 1:
			members = append(members, jsonspan.Quote(name)+":"+list)
		}
		delete(byName, name)
	}
	return "{" + strings.Join(members, ",") + "}"
}
