package reader

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/winnow/winnow/internal/jsonspan"
)

// IDOf stands in for a uuid, which would take several times the memory. It is 0 for none.
func IDOf(v jsonspan.Value) uint64 {
	if text := v.Bytes(); len(text) > 0 {
		return xxhash.Sum64(text)
	}
	return 0
}

// KeepLatest stores a string that record after record repeats. An empty or missing one changes nothing.
func KeepLatest(field *string, v jsonspan.Value) {
	if text := v.Bytes(); len(text) > 0 && string(text) != *field {
		*field = string(text)
	}
}

// ShortestEntry is the size in bytes below which a value says nothing of its format.
const ShortestEntry = 8

// ModelNamedIn returns the model that an object names, at its top or in its metadata or settings.
func ModelNamedIn(v jsonspan.Value) string {
	for _, holder := range [...]jsonspan.Value{v, v.Get("metadata"), v.GetAny("config", "settings", "params", "options"), v.Get("providerData")} {
		name := holder.GetAny("model", "modelId", "model_name", "model_id", "modelName", "modelID")
		if name = name.GetAny("modelId", "id", "name").Or(name); len(name.Bytes()) > 0 {
			return name.Str()
		}
	}
	return ""
}

// Scalar returns a string or a number as text.
func Scalar(v jsonspan.Value) string {
	if v.IsString() || v.IsObject() || v.IsArray() {
		return v.Str()
	}
	return string(v.Or(jsonspan.Value{}).Raw())
}

// TextOpens decodes a string only if its first character could be the opening's.
func TextOpens(text jsonspan.Value, opening string) bool {
	return text.IsString() && (text.Raw()[1] == opening[0] || text.Raw()[1] == '\\') && bytes.HasPrefix(text.Bytes(), []byte(opening))
}

// IsLabel reports whether a key names something that no model reads as text: an id, a time, a signature, a count or a vector.
func IsLabel(key []byte) bool {
	switch string(key) {
	case "role", "type", "model", "status", "usage", "id", "ids", "uuid", "cache_control", "cost", "tokens", "snapshot":
		return true
	}
	for _, ending := range []string{"_id", "Id", "ID", "_ids", "Ids", "Uuid", "_at", "At", "_reason", "Reason"} {
		if bytes.HasSuffix(key, []byte(ending)) {
			return true
		}
	}
	return KeyHas(key, "signature", "timestamp", "logprob", "log_prob", "logits", "embedding", "usage", "token_ids")
}

// KeyHas reports whether one of a key's words, in snake or camel case, starts with one of the given ones.
func KeyHas(key []byte, words ...string) bool {
	for i, c := range key {
		if i > 0 && key[i-1] >= 'a' && c >= 'a' {
			continue
		}
		for _, word := range words {
			if c|0x20 == word[0] && len(key)-i >= len(word) && bytes.EqualFold(key[i:i+len(word)], []byte(word)) {
				return true
			}
		}
	}
	return false
}

// LeafText returns a string's text, or any other value's JSON.
func LeafText(v jsonspan.Value) []byte {
	if v.IsString() {
		return v.Bytes()
	}
	return v.Raw()
}

// Number reads a number, which may be in quotes, and gives 0 for anything else.
func Number(v jsonspan.Value) float64 {
	n, _ := strconv.ParseFloat(string(LeafText(v)), 64) // 0 if it is none
	return n
}

// UnixTime reads a time since 1970 in seconds, or in any thousandth part of them down to nanoseconds.
func UnixTime(n float64) time.Time {
	const latest = 1e11 // seconds: the year 5138
	if !(n > 0 && n < latest*1e9) {
		return time.Time{}
	}
	for n >= latest {
		n /= 1000
	}
	return time.UnixMicro(int64(n * 1e6)).UTC()
}

// AnyTime reads a time as tracing libraries write it: a number, seconds and nanoseconds in a pair, or text that may lack a zone.
func AnyTime(v jsonspan.Value) time.Time {
	if pair := slices.Collect(v.Items()); len(pair) == 2 {
		return UnixTime(Number(pair[0]) + Number(pair[1])/1e9)
	}
	text := strings.Replace(v.Str(), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05"} {
		if at, err := time.Parse(layout, text); err == nil {
			return at
		}
	}
	return UnixTime(Number(v))
}

// TimeOf reads an RFC 3339 timestamp, and gives the zero time for anything else.
func TimeOf(v jsonspan.Value) (at time.Time) {
	if at.UnmarshalText(v.Bytes()) != nil {
		return time.Time{}
	}
	return at
}
