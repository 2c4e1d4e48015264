package jsonspan

import (
	"iter"
	"slices"
	"strconv"
	"unsafe"
)

// Span is a range of bytes in a file, from Start up to End.
type Span struct{ Start, End int64 }

// Len is the number of bytes in the span.
func (s Span) Len() int { return int(s.End - s.Start) }

// Value is a JSON value in parsed input. The zero Value stands for a missing
// one, and every method accepts it, so lookups chain without checks.
type Value struct {
	parser *Parser
	index  uint32
}

func (v Value) node() *node { return &v.parser.nodes[v.index] }

func (v Value) first() byte {
	if v.parser == nil {
		return 0
	}
	return v.parser.src[v.node().start]
}

// Exists reports whether the value is present, even as null.
func (v Value) Exists() bool { return v.parser != nil }

// IsNull reports whether the value is null or missing.
func (v Value) IsNull() bool { return v.parser == nil || v.first() == 'n' }

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return v.first() == '"' }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return v.first() == '[' }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return v.first() == '{' }

// Bool reports whether the value is true.
func (v Value) Bool() bool { return v.first() == 't' }

// Raw returns the value as written. It shares the parser's input.
func (v Value) Raw() []byte {
	if v.parser == nil {
		return nil
	}
	n := v.node()
	return v.parser.src[n.start:n.end:n.end]
}

// Span returns where the value stands in its file.
func (v Value) Span() Span {
	if v.parser == nil {
		return Span{}
	}
	n := v.node()
	return Span{v.parser.base + int64(n.start), v.parser.base + int64(n.end)}
}

// MemberSpan is Span, extended back over the key if the value has one.
func (v Value) MemberSpan() Span {
	span := v.Span()
	if v.parser != nil && v.node().key > 0 {
		span.Start = v.parser.base + int64(v.node().key) - 1
	}
	return span
}

// Bytes returns a string's decoded text, and nil for other values. It may
// share the parser's input; use it to switch on a tag without allocating.
func (v Value) Bytes() []byte {
	if !v.IsString() {
		return nil
	}
	n := v.node()
	body := v.parser.src[n.start+1 : n.end-1 : n.end-1]
	if n.form == escapedText {
		return decoded(body)
	}
	return body
}

// Str returns a copy of a string's text, and "" for other values.
func (v Value) Str() string {
	text := v.Bytes()
	if len(text) > 0 && v.node().form == escapedText { // decoding made a copy already
		return unsafe.String(&text[0], len(text))
	}
	return string(text)
}

// Is reports whether the value is the given string.
func (v Value) Is(text string) bool { return v.IsString() && string(v.Bytes()) == text }

// AppendText appends a string's decoded text to dst.
func (v Value) AppendText(dst []byte) []byte {
	if !v.IsString() {
		return dst
	}
	raw := v.Raw()
	if v.node().form != escapedText {
		return append(dst, raw[1:len(raw)-1]...)
	}
	return appendDecoded(dst, raw[1:len(raw)-1])
}

// Int returns the whole part of a number, which may be in quotes, and 0 for other values.
func (v Value) Int() int {
	const largest = 1 << 50 // leaves room to add up any number of them
	number := v.Raw()
	if v.IsString() {
		number = v.Bytes()
	}
	if len(number) == 0 || number[0] != '-' && number[0]-'0' > 9 {
		return 0
	}
	n, err := strconv.Atoi(string(number))
	if err != nil {
		f, _ := strconv.ParseFloat(string(number), 64) // out of range gives ±Inf, which is clamped
		return int(max(-largest, min(f, largest)))
	}
	return max(-largest, min(n, largest))
}

// Get returns an object's member, or with several keys a member of a member.
// Of duplicate keys the last wins, as it does for the providers.
func (v Value) Get(keys ...string) Value {
	for _, key := range keys {
		if v.parser == nil {
			break
		}
		p, object, tag := v.parser, v.node(), tagOf(key)
		if object.keys&bitOf(tag) == 0 {
			return Value{}
		}
		nodes, found := p.nodes[:object.next], uint32(0)
		for i := v.index + 1; i < uint32(len(nodes)); {
			n := &nodes[i]
			if n.keyTag == tag && string(p.key(n)) == key {
				if found = i; object.form != sameTags {
					break
				}
			}
			// Most members are scalars, and a predicted branch gets past one without waiting for the load.
			i++
			if n.next != i {
				i = n.next
			}
		}
		if found == 0 {
			return Value{}
		}
		v = p.visit(found)
	}
	return v
}

// Or returns v, or other where v is null or missing.
func (v Value) Or(other Value) Value {
	if v.IsNull() {
		return other
	}
	return v
}

// Len counts an array's items or an object's members.
func (v Value) Len() int {
	if v.parser == nil {
		return 0
	}
	count := 0
	for i, end := v.index+1, v.node().next; i < end; i = v.parser.nodes[i].next {
		if n := &v.parser.nodes[i]; n.form == run {
			count += int(n.key)
		} else {
			count++
		}
	}
	return count
}

// First returns an array's first item.
func (v Value) First() Value {
	if !v.IsArray() || v.node().next == v.index+1 {
		return Value{}
	}
	return v.parser.visit(v.index + 1)
}

// Items iterates over an array, and over nothing for other values.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.IsArray() {
			return
		}
		for at := (cursor{array: v.parser, next: v.index + 1, end: v.node().next}); at.more() && yield(at.take()); {
			continue
		}
	}
}

// cursor is a place among an array's items.
type cursor struct {
	array     *Parser
	next, end uint32  // among its nodes
	run       *Parser // the index of the run that the cursor is in, if any
	nextInRun uint32
}

func (c *cursor) more() bool { return c.next < c.end || c.run != nil }

func (c *cursor) take() Value {
	if c.run == nil {
		i := c.next
		n := &c.array.nodes[i]
		if c.next = n.next; n.form != run {
			return c.array.visit(i)
		}
		c.run, c.nextInRun = c.array.indexRun(n), 0
	}
	item := Value{c.run, c.nextInRun}
	if c.nextInRun = item.node().next; int(c.nextInRun) == len(c.run.nodes) {
		c.run = nil
	}
	return item
}

// Members iterates over an object, and over nothing for other values. Keys may
// share the parser's input.
func (v Value) Members() iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		if !v.IsObject() {
			return
		}
		p := v.parser
		for i, end := v.index+1, v.node().next; i < end && yield(p.key(&p.nodes[i]), p.visit(i)); {
			i = p.nodes[i].next
		}
	}
}

// DuplicateKey returns the first key, on the way from v to the byte at any of
// the sorted offsets, that its object holds twice. Readers disagree on which
// one counts, so an edit behind such a key may go unseen.
func (v Value) DuplicateKey(offsets ...int64) (string, bool) {
	within := func(child Value) []int64 {
		first, _ := slices.BinarySearch(offsets, child.Span().Start)
		end, _ := slices.BinarySearch(offsets, child.Span().End)
		return offsets[first:end]
	}
	for item := range v.Items() {
		if inside := within(item); len(inside) > 0 {
			if key, found := item.DuplicateKey(inside...); found {
				return key, true
			}
		}
	}
	for key, member := range v.Members() {
		inside := within(member)
		if len(inside) == 0 {
			continue
		}
		for otherKey, other := range v.Members() {
			if string(otherKey) == string(key) && other.Span() != member.Span() {
				return string(key), true
			}
		}
		if key, found := member.DuplicateKey(inside...); found {
			return key, true
		}
	}
	return "", false
}

func (p *Parser) key(n *node) []byte {
	key := p.src[n.key:n.keyEnd]
	if n.escapedKey {
		key = decoded(key)
	}
	return key
}

// visit returns the value of a node, indexing it first if that was put off.
func (p *Parser) visit(i uint32) Value {
	if p.nodes[i].form != unindexed {
		return Value{p, i}
	}
	return p.index(p.nodes[i])
}

// child returns a parser for a part of the input. Nothing that it reads can fail, since the first pass validated it.
func (p *Parser) child(nodes uint32) *Parser {
	return &Parser{src: p.src, base: p.base, nodes: make([]node, 0, nodes)}
}

func (p *Parser) index(n node) Value {
	child := p.child(min((n.end-n.start)/16+1, 32))
	child.value(int(n.start), 0, n.key, n.keyEnd, n.escapedKey)
	return Value{parser: child}
}

func (p *Parser) indexRun(n *node) *Parser {
	child := p.child(max(n.key, 32))
	for i := int(n.start); i < int(n.end); {
		child.first = len(child.nodes)
		comma := SkipSpace(p.src, child.value(i, 0, 0, 0, false))
		i = SkipSpace(p.src, comma+1)
	}
	return child
}
