package synth

import (
	"fmt"
	"strings"
)

const (
	hexDigits     = "0123456789abcdef"
	alphanumerics = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	// remembered is how far back, in paths or names, a call reaches for one that a result showed.
	remembered = 200
)

var (
	nouns = strings.Fields(`account address batch bin budget cache carrier cart catalog channel charge client config
		coupon crate cursor customer deadline depot driver event export fleet forecast gateway handler index invoice
		item job label ledger limit manifest message metric order pallet parcel payment permit policy price queue quota
		rate receipt record refund region report request route schedule session shelf shipment slot stock supplier
		tariff tenant ticket token total vehicle warehouse weight window worker zone`)
	verbs = strings.Fields(`apply assign build cancel check close compute decode dispatch encode fetch find flush load
		lock merge open parse publish refresh release reserve resolve retry save scan split sync update validate`)
	troubles = []string{
		"context deadline exceeded", "connection refused", "no rows in result set", "permission denied",
		"unexpected end of input", "duplicate key value violates unique constraint", "index out of range",
	}
)

func (s *session) pick(words []string) string { return words[s.IntN(len(words))] }

func (s *session) random(alphabet string, length int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = alphabet[s.IntN(len(alphabet))]
	}
	return string(text)
}

func (s *session) uuid() string {
	h := s.random(hexDigits, 30)
	return h[:8] + "-" + h[8:12] + "-4" + h[12:15] + "-a" + h[15:18] + "-" + h[18:]
}

func title(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

func (s *session) name() string {
	return remember(&s.recentNames, s.pick(verbs)+title(s.pick(nouns))+title(s.pick(nouns)))
}

func (s *session) path() string {
	return remember(&s.recentPaths, "internal/"+s.pick(nouns)+"/"+s.pick(verbs)+"_"+s.pick(nouns)+".go")
}

func remember(recent *[]string, value string) string {
	*recent = append((*recent)[max(0, len(*recent)-remembered):], value)
	return value
}

func (s *session) knownName() string {
	if len(s.recentNames) == 0 {
		return s.name()
	}
	return s.pick(s.recentNames)
}

func (s *session) knownPath() string {
	if len(s.recentPaths) == 0 {
		s.path()
	}
	return project + "/" + s.pick(s.recentPaths)
}

// fill joins lines until they come to size bytes.
func fill(size int, line func() string) string {
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(line())
		text.WriteByte('\n')
	}
	return text.String()
}

func (s *session) prose(size int) string {
	return strings.TrimSpace(fill(size, func() string {
		noun, other, verb := s.pick(nouns), s.pick(nouns), s.pick(verbs)
		switch s.IntN(4) {
		case 0:
			return fmt.Sprintf("The %s is wrong whenever we %s the %s twice — that points to `%s`.", noun, verb, other, s.knownName())
		case 1:
			return fmt.Sprintf("Let's %s each %s first, and leave the %s as it is for now.", verb, noun, other)
		case 2:
			return fmt.Sprintf("It looks as if %s has no test for an empty %s.", s.knownPath(), noun)
		}
		return fmt.Sprintf("If the %s fails to %s, the caller should see why, so that the %s isn't lost.", noun, verb, other)
	}))
}

// source is Go code, a few statements at a time.
func (s *session) source(size int) string {
	return fill(size, func() string {
		noun, other := s.pick(nouns), s.pick(nouns)
		switch s.IntN(6) {
		case 0:
			return fmt.Sprintf("\treturn nil\n}\n\n// %[1]s returns the %[2]s of a %[3]s, if it has one.\n"+
				"func (s *Service) %[1]s(ctx context.Context, %[3]s *%[4]s) error {",
				s.name(), noun, other, title(other))
		case 1:
			return fmt.Sprintf("\t%[1]s, err := s.%[2]s(ctx, %[3]s.ID)\n\tif err != nil {\n\t\treturn fmt.Errorf(\"reading the %[1]s: %%w\", err)\n\t}", noun,
				s.knownName(), other)
		case 2:
			return fmt.Sprintf("\tfor _, %[1]s := range %[2]s.%[3]ss {\n\t\ttotals[%[1]s.Key] += %[1]s.Count\n\t}", noun, other, title(noun))
		case 3:
			return fmt.Sprintf("\tif len(%s.%s) > %d {\n\t\ts.log.Warn(\"too many\", \"%[1]s\", %[1]s.ID)\n\t}", noun, title(other), s.IntN(500))
		case 4:
			return fmt.Sprintf("\t// The %s must %s before its %s does.", noun, s.pick(verbs), other)
		}
		return fmt.Sprintf("\t%s.%s = %s(%s)", noun, title(other), s.knownName(), other)
	})
}

func (s *session) testLine() string {
	if s.chance(0.05) {
		return fmt.Sprintf("--- FAIL: Test%s (0.%02ds)\n    %s:%d: got %d, want %d", title(s.name()), s.IntN(100), s.path(), 1+s.IntN(400), s.IntN(5000),
			s.IntN(5000))
	}
	return fmt.Sprintf("=== RUN   Test%[1]s\n--- PASS: Test%[1]s (0.%02[2]ds)", title(s.name()), s.IntN(100))
}

func (s *session) logLine() string {
	level, ending := "INFO", "status=200"
	if s.chance(0.04) {
		level, ending = "ERROR", fmt.Sprintf("status=503 error=%q", s.pick(troubles))
	}
	return fmt.Sprintf("2026-11-30T14:%02d:%02d.%03dZ %-5s %s %s trace=%s took=%dms %s",
		s.IntN(60), s.IntN(60), s.IntN(1000), level, s.pick(verbs), s.pick(nouns), s.random(hexDigits, 16), s.IntN(900), ending)
}

func (s *session) listingLine() string {
	return fmt.Sprintf("-rw-r--r--  1 dev dev %6d Nov %2d %02d:%02d %s", s.IntN(40_000), 1+s.IntN(30), s.IntN(24), s.IntN(60), s.path())
}

func (s *session) recordLine() string {
	return fmt.Sprintf(`{"id":%q,"kind":%q,"amount":"%d.%02d","owner":{"%s_id":%d},"active":%t}`,
		s.uuid(), s.pick(nouns), s.IntN(2000), s.IntN(100), s.pick(nouns), s.IntN(1e6), s.chance(0.8))
}
