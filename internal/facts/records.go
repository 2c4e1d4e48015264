package facts

import (
	"encoding/csv"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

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
				return records, rest
			}
		}
	}
	return jsonspan.Value{}, text
}

// fromLiteral reads JSON, or what Python prints for a dict or a list, after at most a short lead-in.
func fromLiteral(text string) (object, rest string) {
	const longestLead = 200
	start := strings.IndexAny(texts.Head(text, longestLead), "{[")
	if start < 0 {
		return "", ""
	}
	var out strings.Builder
	depth := 0
	for i := start; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\'' || c == '"':
			value, n := pythonString(text[i:])
			out.WriteString(jsonspan.Quote(value))
			i += n - 1
		case c == 'T' || c == 'F' || c == 'N': // True, False, None
			word := text[i : len(text)-len(strings.TrimLeftFunc(text[i:], isWordRune))]
			out.WriteString(strings.ToLower(strings.Replace(word, "None", "null", 1)))
			i += len(word) - 1
		case c == '{' || c == '[':
			out.WriteByte(c)
			depth++
		case (c == '}' || c == ']') && depth == 1:
			if !strings.Contains(out.String(), `":`) { // a footnote or a list of words
				return "", ""
			}
			return out.String() + string(c), text[:start] + "\n" + text[i+1:]
		case c == '}' || c == ']':
			out.WriteByte(c)
			depth--
		default:
			out.WriteByte(c)
		}
	}
	return "", ""
}

// pythonString reads the string that text opens with, and returns it with its length in text.
func pythonString(text string) (value string, n int) {
	for n = 1; n < len(text) && text[n] != text[0]; n++ {
		if text[n] == '\\' {
			n++
		}
	}
	body := text[1:min(n, len(text))]
	if value, rest, ok := texts.Unquote(`"` + strings.ReplaceAll(body, `\'`, "'") + `"`); ok && rest == "" {
		return value, n + 1
	}
	return body, n + 1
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
			rows, n := rowsUnder(header, lines[i+1:], separator)
			if len(rows) == 0 {
				continue
			}
			if _, ok := identify(parseLeading(rows[0]), nil, jsonspan.Value{}); ok {
				return "[" + strings.Join(rows, ",") + "]", strings.Join(slices.Delete(lines, i+1, i+1+n), "\n")
			}
		}
	}
	return "", ""
}

// rowsUnder returns an object for each row that fits the header, and how many lines they take.
func rowsUnder(header, lines []string, separator rune) (rows []string, n int) {
	for ; n < len(lines) && strings.TrimSpace(lines[n]) != ""; n++ {
		if strings.Trim(lines[n], "-=+|: \r") == "" {
			continue
		}
		cells := cellsOf(lines[n], separator)
		if len(cells) != len(header) {
			break
		}
		for i := range cells {
			cells[i] = jsonspan.Quote(strings.ToLower(header[i])) + ":" + jsonspan.Quote(cells[i])
		}
		rows = append(rows, "{"+strings.Join(cells, ",")+"}")
	}
	return rows, n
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
	text := strings.TrimSpace(e.Text)
	if len(e.Children) == 0 && text != "" { // <total currency="USD">77.00</total>
		for _, a := range e.Attributes {
			if a.Name.Local == "currency" {
				text += " " + a.Value
			}
		}
		return jsonspan.Quote(text)
	}
	var names, members []string
	byName := map[string][]string{}
	for _, a := range e.Attributes {
		members = append(members, jsonspan.Quote(a.Name.Local)+":"+jsonspan.Quote(a.Value))
	}
	for _, child := range e.Children {
		name := child.XMLName.Local
		if byName[name] = append(byName[name], child.json()); len(byName[name]) == 1 {
			names = append(names, name)
		}
	}
	for _, name := range names {
		value := strings.Join(byName[name], ",")
		if len(byName[name]) > 1 {
			value = "[" + value + "]"
		}
		if e.XMLName.Local != "" && len(names) == 1 && len(members) == 0 && value[0] == '[' { // <orders> is the list of its <order>s
			return value
		}
		members = append(members, jsonspan.Quote(name)+":"+value)
	}
	return "{" + strings.Join(members, ",") + "}"
}
