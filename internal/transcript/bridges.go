package transcript

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/source"
)

// A bridge is a short message in the assistant's name that winnow puts where an edit would leave a user's turn straight after
// another or after a result, which some servers refuse. It is read as injected text and is no step. No strategy plans one:
// every edit that adds or removes messages keeps the bridges that are still needed, and only those.
//
// Where an edit takes out all that told the history's format, one bridge also names that. Failing a place for one, its text ends a reply:
// one that winnow adds, or else the first that stays.

// BridgeOrigin is the origin of a bridge's block.
const BridgeOrigin = "winnow's filler turn"

const (
	// BridgeOpening is how every bridge starts.
	BridgeOpening = "(Some steps "
	bridgeEnding  = "are left out here.)"
	plainBridge   = BridgeOpening + bridgeEnding
	beforeFormat  = BridgeOpening + "of this "
	afterFormat   = " history " + bridgeEnding
)

// ParseBridge reports whether text is a bridge's, and returns the format that it names, if any.
func ParseBridge(text string) (format string, ok bool) {
	format, opens := strings.CutPrefix(text, beforeFormat)
	if format, ends := strings.CutSuffix(format, afterFormat); opens && ends {
		return format, true
	}
	return "", text == plainBridge
}

// IsBridge reports whether the block is a bridge.
func (b *Block) IsBridge() bool { return b.Origin == BridgeOrigin }

// ReadBridge takes the last block, whose text is or ends with a bridge's. Alone says that it is all of a step that has just opened.
func (b *Builder) ReadBridge(alone bool) {
	last := len(b.Blocks) - 1
	block := &b.Blocks[last]
	if !alone || !strings.HasPrefix(b.Text(last), BridgeOpening) {
		b.Replace(last, b.Source.Value(block.Body), beforeBridge{block.Shape})
		return
	}
	b.Steps = b.Steps[:len(b.Steps)-1]
	b.EndStep()
	block.Kind, block.Origin, block.Step, block.Fixed = Injected, BridgeOrigin, len(b.Steps), true
	b.Messages[block.Message].Role = User
}

// beforeBridge is the shape of a text without the bridge that it ends with.
type beforeBridge struct{ Shape }

func (s beforeBridge) Decode(body jsonspan.Value, c *Content) {
	s.Shape.Decode(body, c)
	if at := bytes.LastIndex(c.Text, []byte(" "+BridgeOpening)); at >= 0 {
		c.Text, c.Frame = c.Text[:at], append(c.Frame, c.Text[at:]...)
	}
}

// BridgeTokens is the size of a bridge, or 0 if edits of this history add none.
func (t *Transcript) BridgeTokens() int {
	if !t.mustAlternate() {
		return 0
	}
	return t.Count(plainBridge) + t.Model.Framing.Message
}

// turn is a message as a server's chat template sees it.
type turn struct {
	message int // None for an insert
	insert  int // how many inserts come before it
	before  int // the message that a bridge ahead of it goes before
	// opens and ends are User, Assistant or ToolResult.
	opens, ends Kind
	isBridge    bool
	afterCut    bool // something was removed or added just before it
	lostNotice  int  // an injected block that was removed just before it, or None
}

// clashes reports whether a turn cannot follow another without a bridge.
func (next turn) clashes(previous turn) bool { return next.opens == User && previous.ends != Assistant }

// turns lists the messages that a plan leaves, with every bridge and without system messages. The plan's inserts are in order.
func (t *Transcript) turns(p *Plan) (turns []turn) {
	inserted, afterCut, lostNotice, previous := 0, false, None, None
	insertBefore := func(message int) {
		for ; inserted < len(p.Inserts) && p.Inserts[inserted].Before == message; inserted++ {
			role := p.Inserts[inserted].Role
			turns = append(turns, turn{message: None, insert: inserted, before: message, opens: role, ends: role, afterCut: true, lostNotice: None})
			afterCut, lostNotice = true, None
		}
	}
	for i, b := range t.LiveBlocks() {
		if b.Message != previous {
			insertBefore(b.Message)
			previous = b.Message
		}
		role := t.Messages[b.Message].Role
		kind := role
		if b.Kind == ToolResult && !b.Server {
			kind = ToolResult
		}
		switch last := len(turns) - 1; {
		case b.IsBridge():
			turns = append(turns, turn{message: b.Message, opens: Assistant, ends: Assistant, isBridge: true})
		case p.Removed[i]:
			if afterCut = true; b.Kind == Injected {
				lostNotice = i
			}
		case role == System:
		case last >= 0 && turns[last].message == b.Message:
			turns[last].ends, afterCut, lostNotice = kind, false, None
		default:
			turns = append(turns, turn{message: b.Message, insert: inserted, before: b.Message, opens: kind, ends: kind, afterCut: afterCut, lostNotice: lostNotice})
			afterCut, lostNotice = false, None
		}
	}
	insertBefore(None)
	return turns
}

// mustAlternate reports whether the provider wants turns to alternate, or they did and the server may be one that does.
func (t *Transcript) mustAlternate() bool {
	vendor := t.Model.Vendor
	takesAnyOrder := t.Model.Name != "" && (vendor == model.Anthropic || vendor == model.OpenAI && !strings.Contains(t.Model.Name, "oss"))
	if t.Rules.Alternating || !t.Rules.AnyServer || takesAnyOrder {
		return t.Rules.Alternating
	}
	turns := t.turns(&Plan{})
	for i := 1; i < len(turns); i++ {
		if turns[i].clashes(turns[i-1]) {
			return false
		}
	}
	return true
}

// LosesFormat reports whether only a bridge could tell the format of what a plan leaves. Where calls are plain text, their results' headers tell it.
func (t *Transcript) LosesFormat(p *Plan) bool {
	return t.Rules.ToldByCalls && !slices.ContainsFunc(t.Live, func(i int) bool {
		b := &t.Blocks[i]
		if t.Rules.OptionalResults {
			return b.Kind == ToolResult && !b.KnownByText && !p.Removed[i]
		}
		return b.Kind == ToolUse && !p.Removed[i]
	})
}

func (t *Transcript) namingBridge() string { return beforeFormat + t.Format + afterFormat }

// NameFormat returns the edit that ends the first reply with the name of the history's format, if there is a reply.
func (t *Transcript) NameFormat() []source.Splice {
	for i, b := range t.LiveBlocks() {
		if b.Kind == Assistant && !b.Fixed && t.Messages[b.Message].End == i+1 {
			return []source.Splice{source.Insertion(b.Body.End-int64(len(`"`)), " "+t.namingBridge())}
		}
	}
	return nil
}

// withBridges returns the plan with the bridges that its output needs, and without the others.
func (t *Transcript) withBridges(p Plan) Plan {
	if len(p.Removed)+len(p.Inserts) == 0 || t.Rules.SavedByClient() {
		return p
	}
	alternate, unnamed := t.mustAlternate(), t.LosesFormat(&p)
	if !alternate && !unnamed && !slices.ContainsFunc(t.Live, func(i int) bool { return t.Blocks[i].IsBridge() }) {
		return p
	}
	p.Removed, p.Rewrites, p.Inserts = maps.Clone(p.Removed), maps.Clone(p.Rewrites), t.inOrder(p.Inserts)
	var inserts []Insert
	copied, previous, old := 0, turn{ends: Assistant}, None // old is a bridge's block since the previous turn
	for _, next := range t.turns(&p) {
		if next.isBridge {
			old = t.Messages[next.message].First
			p.Remove(old)
			continue
		}
		text := plainBridge
		if unnamed {
			text = t.namingBridge()
		}
		switch {
		case alternate && previous.ends == Assistant && next.opens == Assistant && next.lostNotice != None: // it was all that parted two replies
			delete(p.Removed, next.lostNotice)
		case !next.clashes(previous):
		case old != None:
			if delete(p.Removed, old); unnamed && t.Text(old) != text {
				p.Rewrite(old, Rewrite{Text: text})
			}
			unnamed = false
		case next.afterCut && (alternate || unnamed):
			inserts = append(append(inserts, p.Inserts[copied:next.insert]...), Insert{Before: next.before, Role: Assistant, Text: text})
			copied, unnamed = next.insert, false
		}
		previous, old = next, None
	}
	p.Inserts = append(inserts, p.Inserts[copied:]...)
	if reply := slices.IndexFunc(p.Inserts, func(insert Insert) bool { return insert.Role == Assistant }); unnamed && reply >= 0 {
		p.Inserts[reply].Text += " " + t.namingBridge()
	}
	return p
}

// inOrder sorts inserts as they will be sent.
func (t *Transcript) inOrder(inserts []Insert) (sorted []Insert) {
	byMessage := InsertsByMessage(inserts)
	for _, b := range t.LiveBlocks() {
		sorted = append(sorted, byMessage[b.Message]...)
		delete(byMessage, b.Message)
	}
	return append(sorted, byMessage[None]...)
}
