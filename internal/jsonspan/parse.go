// Package jsonspan validates JSON and indexes where each value stands, in one
// pass and without decoding anything.
//
// It exists because transcripts are edited by byte position and read by the
// gigabyte: a general decoder loses the positions, and a path library rescans
// every child once for each level above it.
package jsonspan

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"unicode/utf16"
	"unsafe"
)

const (
	// maxDepth is the deepest nesting that Parse accepts.
	maxDepth = 1000
	// MaxSize is the longest single value that Parse accepts, in bytes.
	MaxSize = math.MaxInt32

	// maxMembers is the most members that Parse accepts in one object.
	maxMembers = 1_000_000

	// After eagerNodes values, an array's further items and the containers from lazyDepth down
	// are validated, but indexed only when they are visited. So a huge document needs a small index.
	eagerNodes = 1 << 15
	lazyDepth  = 2
	// runSize is about how many bytes of such items share one node.
	runSize = 16 << 10
)

// SyntaxError says where and why the input is not JSON.
type SyntaxError struct {
	Offset    int64
	Cause     string
	Truncated bool // the input ended inside the value
	OverLimit bool // it may be JSON, but is nested too deeply or has too many members
}

func (e *SyntaxError) Error() string { return e.Cause }

type node struct {
	key, keyEnd uint32 // the member's name without its quotes; both 0 in an array
	start, end  uint32
	next        uint32 // the node after this one and its descendants
	keyTag      uint16 // see tagOf
	escapedKey  bool
	form        form
	keys        uint64 // of an object, the bitOf each of its members
}

// form is what is unusual about a node, if anything.
type form uint8

const (
	escapedText form = iota + 1 // a string with an escape in it
	unindexed                   // a container whose children have no nodes yet
	sameTags                    // an object in which two members may have one tag, and so one key
	run                         // several items of an array, which have no nodes yet; key is their number
)

// tagOf tells most keys apart, so that a search compares few of them in full.
func tagOf[Text string | []byte](key Text) uint16 {
	if len(key) == 0 {
		return 0
	}
	return uint16(len(key))<<11 ^ uint16(key[0])<<6 ^ uint16(key[len(key)-1])
}

// bitOf lets a search skip most objects that lack a key.
func bitOf(tag uint16) uint64 { return 1 << (tag * 0x9e37 >> 10) }

// Parser holds one parsed value. Reusing it saves allocation and invalidates
// the Values that it returned before. The zero Parser is ready.
type Parser struct {
	src   []byte
	base  int64
	nodes []node
	first int // the node of the value that is being parsed
	muted int // above zero while inside a container that is not being indexed
	err   *SyntaxError
	// surrogates says that some string escapes half of a pair, alone or not.
	surrogates bool
}

// Parse reads src, which must hold exactly one value. Base is the position of
// src in its file: spans and errors are given in the file's terms.
func Parse(src []byte, base int64) (Value, error) {
	return new(Parser).Parse(src, base)
}

// ParseString is Parse for text that is a string. The value shares its memory, so Raw must not be changed.
func ParseString(text string) (Value, error) {
	return Parse(unsafe.Slice(unsafe.StringData(text), len(text)), 0)
}

// Parse is like the function Parse, but reuses the parser's memory.
func (p *Parser) Parse(src []byte, base int64) (Value, error) {
	v, err := p.ParseFirst(src, base)
	if err != nil {
		return Value{}, err
	}
	if rest := SkipSpace(src, int(v.node().end)); rest < len(src) {
		p.unexpected(rest, "the end")
		return Value{}, p.err
	}
	return v, nil
}

// ParseFirst reads the value that src starts with and ignores what follows.
func (p *Parser) ParseFirst(src []byte, base int64) (Value, *SyntaxError) {
	p.Reset(src, base)
	if p.nodes == nil && len(src) > 0 && src[0] != '"' {
		p.nodes = make([]node, 0, min(len(src)/16+1, 16))
	}
	return p.ParseAt(SkipSpace(src, 0))
}

// Reset gives the parser new input for ParseAt.
func (p *Parser) Reset(src []byte, base int64) {
	*p = Parser{src: src[:min(len(src), MaxSize)], base: base, nodes: p.nodes[:0]}
}

// ParseAt reads the value at a position of the input. The values that it returned since Reset stay valid.
func (p *Parser) ParseAt(i int) (Value, *SyntaxError) {
	p.first, p.muted = len(p.nodes), 0
	if p.value(i, 0, 0, 0, false) < 0 {
		p.nodes = p.nodes[:p.first]
		return Value{}, p.err
	}
	return Value{p, uint32(p.first)}, nil
}

// SkipSpace returns the position of the first byte from i on that is not JSON white space.
func SkipSpace(src []byte, i int) int {
	for i < len(src) && src[i] <= ' ' && IsSpace(src[i]) {
		i++
	}
	return i
}

// IsSpace reports whether c is JSON white space.
func IsSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' }

// value and the scanners below return the position after what they read, or -1 with p.err set.
// The last three arguments are the node's fields for a member's name.
func (p *Parser) value(i, depth int, key, keyEnd uint32, escapedKey bool) int {
	if i >= len(p.src) {
		return p.unexpected(i, "a value")
	}
	end, escaped := 0, false
	switch p.src[i] {
	case '"':
		if end, escaped = skipBlocks(p.src, i+1); end < len(p.src) && p.src[end] == '"' {
			end++
		} else {
			end, escaped = p.restOfString(end, escaped)
		}
	case '{', '[':
		return p.container(i, depth, key, keyEnd, escapedKey)
	case 't':
		end = p.literal(i, "true")
	case 'f':
		end = p.literal(i, "false")
	case 'n':
		end = p.literal(i, "null")
	default:
		end = p.number(i)
	}
	if p.muted == 0 {
		n := p.addNode(i, key, keyEnd, escapedKey)
		if n.end = uint32(end); escaped {
			n.form = escapedText
		}
	}
	return end
}

// addNode sets the fields in place, since copying a node that was just written field by field stalls the processor.
func (p *Parser) addNode(start int, key, keyEnd uint32, escapedKey bool) *node {
	p.nodes = append(p.nodes, node{})
	n := &p.nodes[len(p.nodes)-1]
	n.key, n.keyEnd, n.escapedKey, n.start, n.next = key, keyEnd, escapedKey, uint32(start), uint32(len(p.nodes))
	return n
}

func (p *Parser) container(i, depth int, key, keyEnd uint32, escapedKey bool) int {
	if depth >= maxDepth {
		return p.overLimit(i, fmt.Sprintf("nested deeper than %d levels", maxDepth))
	}
	if p.muted > 0 {
		return p.children(i, depth)
	}
	at := len(p.nodes)
	n := p.addNode(i, key, keyEnd, escapedKey)
	if indexed := at - p.first; indexed > eagerNodes && (depth >= lazyDepth || keyEnd == 0 || indexed > maxMembers) {
		n.form, p.muted = unindexed, 1
	}
	end := p.children(i, depth)
	p.muted = 0
	p.nodes[at].end, p.nodes[at].next = uint32(end), uint32(len(p.nodes))
	return end
}

func (p *Parser) children(i, depth int) int {
	src := p.src
	object := len(p.nodes) - 1                  // unless it is muted
	isObject, closer := src[i] == '{', src[i]+2 // in ASCII each closer is two after its opener
	if i = SkipSpace(src, i+1); i < len(src) && src[i] == closer {
		return i + 1
	}
	for count := 0; ; count++ {
		switch {
		case isObject && count == maxMembers:
			return p.overLimit(i, fmt.Sprintf("an object has more than %d members", maxMembers))
		case isObject:
			if i >= len(src) || src[i] != '"' {
				return p.unexpected(i, "a key in double quotes")
			}
			key, end, escaped := i+1, nextSpecial(src, i+1)+1, false
			if end > len(src) || src[end-1] != '"' {
				if end, escaped = p.restOfString(end-1, false); end < 0 {
					return -1
				}
			}
			if i = SkipSpace(src, end); i >= len(src) || src[i] != ':' {
				return p.unexpected(i, "a colon")
			}
			at := len(p.nodes)
			if i = p.value(SkipSpace(src, i+1), depth+1, uint32(key), uint32(end-1), escaped); at < len(p.nodes) {
				if i < 0 {
					return -1
				}
				tag, keys := tagOf(p.key(&p.nodes[at])), &p.nodes[object].keys
				if p.nodes[at].keyTag = tag; *keys&bitOf(tag) != 0 {
					p.noteSameTags(object, at, count)
				}
				*keys |= bitOf(tag)
			}
		case count > 0 && p.muted == 0 && len(p.nodes)-p.first > eagerNodes:
			i = p.run(i, depth+1)
		default:
			i = p.value(i, depth+1, 0, 0, false)
		}
		if i < 0 {
			return -1
		}
		switch i = SkipSpace(src, i); {
		case i < len(src) && src[i] == ',':
			i = SkipSpace(src, i+1)
		case i < len(src) && src[i] == closer:
			return i + 1
		default:
			return p.unexpected(i, fmt.Sprintf("a comma or %c", closer))
		}
	}
}

// noteSameTags marks an object if its latest member has the tag of an earlier one, or if there are too many to look.
func (p *Parser) noteSameTags(object, latest, earlier int) {
	const mostCompared = 40
	same := earlier > mostCompared
	for i := object + 1; i < latest && !same; i = int(p.nodes[i].next) {
		same = p.nodes[i].keyTag == p.nodes[latest].keyTag
	}
	if same {
		p.nodes[object].form = sameTags
	}
}

// run validates some items of an array, and gives them one node.
func (p *Parser) run(start, depth int) (end int) {
	n := p.addNode(start, 0, 0, false)
	n.form, p.muted = run, 1
	for i := start; ; i = SkipSpace(p.src, i+1) {
		if end = p.value(i, depth, 0, 0, false); end < 0 {
			return -1
		}
		n.key++
		if i = SkipSpace(p.src, end); end-start >= runSize || i == len(p.src) || p.src[i] != ',' {
			n.end, p.muted = uint32(end), 0
			return end
		}
	}
}

// restOfString reads on from a place in a string that is not inside an escape. Escaped says whether one came before.
func (p *Parser) restOfString(i int, escaped bool) (int, bool) {
	src := p.src
	for {
		switch i = nextSpecial(src, i); {
		case i >= len(src):
			return p.unexpected(i, "the end of a string"), false
		case src[i] == '"':
			return i + 1, escaped
		case src[i] == '\n' || src[i] == '\r':
			return p.fail(i, "the line ends inside a string"), false
		case src[i] != '\\':
			return p.fail(i, fmt.Sprintf("raw control character %q in a string", src[i])), false
		case i+1 < len(src) && unescaped[src[i+1]] != 0:
			i += 2
		default:
			if i = p.unicodeEscape(i); i < 0 {
				return -1, false
			}
		}
		if escaped = true; i < len(src) && src[i] != '\\' {
			i, _ = skipBlocks(src, i)
		}
	}
}

// nextSpecial finds the next quote, backslash or control character, eight bytes at a time.
func nextSpecial(src []byte, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(src); i += 8 {
		w := binary.LittleEndian.Uint64(src[i:])
		// Flipping bit 1 turns a quote into 0x20 and keeps control characters
		// below it, so one comparison finds both.
		if found := ((w ^ ones*0x02 - ones*0x21) | (w ^ ones*'\\' - ones)) &^ w & highs; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(src) && src[i] != '"' && src[i] != '\\' && src[i] >= ' ' {
		i++
	}
	return i
}

func (p *Parser) unicodeEscape(i int) int {
	if i+1 >= len(p.src) || p.src[i+1] != 'u' {
		return p.unexpected(i+1, "an escape after the backslash")
	}
	for j := i + 2; j < i+6; j++ {
		if j >= len(p.src) || hexDigit(p.src[j]) < 0 {
			return p.unexpected(j, `four hex digits after \u`)
		}
	}
	p.surrogates = p.surrogates || utf16.IsSurrogate(hex4(p.src[i+2:]))
	return i + 6
}

func (p *Parser) literal(i int, word string) int {
	for j := range len(word) {
		if i+j >= len(p.src) || p.src[i+j] != word[j] {
			return p.unexpected(i+j, word)
		}
	}
	return i + len(word)
}

func (p *Parser) number(i int) int {
	at := func(a, b byte) bool { return i >= 0 && i < len(p.src) && (p.src[i] == a || p.src[i] == b) }
	if at('-', '-') {
		i++
	}
	if at('0', '0') {
		i++
	} else {
		i = p.digits(i, "a value")
	}
	if at('.', '.') {
		i = p.digits(i+1, "a digit")
	}
	if at('e', 'E') {
		i++
		if at('+', '-') {
			i++
		}
		i = p.digits(i, "a digit")
	}
	return i
}

func (p *Parser) digits(i int, wanted string) int {
	start := i
	for i < len(p.src) && p.src[i]-'0' <= 9 {
		i++
	}
	if i == start {
		return p.unexpected(i, wanted)
	}
	return i
}

func (p *Parser) unexpected(i int, wanted string) int {
	if i < len(p.src) {
		return p.fail(i, fmt.Sprintf("expected %s, found %+q", wanted, p.src[i:i+1]))
	}
	p.fail(len(p.src), "the JSON is truncated: it ends before "+wanted)
	p.err.Truncated = true
	return -1
}

func (p *Parser) overLimit(i int, cause string) int {
	p.fail(i, cause)
	p.err.OverLimit = true
	return -1
}

func (p *Parser) fail(i int, cause string) int {
	p.err = &SyntaxError{Offset: p.base + int64(i), Cause: cause}
	return -1
}
