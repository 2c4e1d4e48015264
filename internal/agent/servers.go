package agent

import "strings"

// MCPServer returns the server that a tool's name says it belongs to, or "".
func MCPServer(tool string) string {
	rest, isMCP := strings.CutPrefix(tool, "mcp__")
	if server, _, _ := strings.Cut(rest, "__"); isMCP {
		return server
	}
	return ""
}

// Share is the part of a client's list that one MCP server or plugin takes.
type Share struct {
	Owner string // "" for the entries that have none
	Bytes int
}

// HasOwners reports whether the texts of an origin are lists that servers or plugins add to.
func HasOwners(origin string) bool {
	return origin == OriginToolList || origin == OriginMCPInstructions || origin == OriginSkillList || origin == OriginAgentList
}

// Owners divides such a list among its servers or plugins, in the order that they first appear.
func Owners(origin, text string) (shares []Share) {
	owner, index := "", map[string]int{}
	for line := range strings.Lines(text) {
		owner = ownerFrom(origin, strings.TrimSpace(line), owner)
		n, seen := index[owner]
		if !seen {
			n, index[owner], shares = len(shares), len(shares), append(shares, Share{Owner: owner})
		}
		shares[n].Bytes += len(line)
	}
	return shares
}

// ownerFrom returns whose entry a line of a list starts, or current if it starts none.
func ownerFrom(origin, line, current string) string {
	switch origin {
	case OriginToolList:
		return MCPServer(line)
	case OriginMCPInstructions:
		// A server's own headings look the same, but its name is one word, or that of a claude.ai connector.
		if name, ok := strings.CutPrefix(line, "## "); ok && len(name) <= longestName && (!strings.Contains(name, " ") || strings.HasPrefix(name, "claude.ai ")) {
			return name
		}
	default:
		if entry, ok := strings.CutPrefix(line, "- "); ok {
			name, _, _ := strings.Cut(entry, " ")
			if plugin, _, named := strings.Cut(strings.TrimSuffix(name, ":"), ":"); named && len(plugin) <= longestName {
				return plugin
			} else if strings.HasSuffix(name, ":") {
				return ""
			}
		}
	}
	return current
}
