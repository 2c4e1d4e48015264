// The kinds of context by their JSON keys, from the bottom of a stack to its top.
const kindNames = {
  unlogged: "Not in the log",
  system: "System prompt",
  tools: "Tool definitions",
  framing: "Framing",
  summary: "Summary",
  injected: "Added by the client",
  user: "User",
  assistant: "Assistant",
  thinking: "Thinking",
  other: "Other",
  tool_use: "Tool calls",
  tool_result: "Tool results",
};
const kinds = Object.keys(kindNames);
const kindColor = (kind) => `var(--${kind})`;

const sum = (items, of) => items.reduce((total, item) => total + (of(item) ?? 0), 0);
const most = (items, of) => items.reduce((top, item) => Math.max(top, of(item) ?? 0), 0);

// groupsOf returns the items that share a key, for each key.
function groupsOf(items, key) {
  const groups = new Map();
  for (const item of items) (groups.get(key(item)) ?? groups.set(key(item), []).get(key(item))).push(item);
  return [...groups.values()];
}

function tokens(n) {
  if (n < 1000) return String(Math.round(n));
  if (n < 99950) return `${(n / 1e3).toFixed(1)}k`;
  if (n < 999500) return `${Math.round(n / 1e3)}k`;
  return n < 999.95e6 ? `${(n / 1e6).toFixed(1)}M` : `${(n / 1e9).toFixed(1)}B`;
}

function dollars(amount) {
  if (!amount) return "";
  if (amount < 0.0005) return "<$0.001";
  return `$${amount.toFixed(amount < 0.0095 ? 3 : amount < 1000 ? 2 : 0)}`;
}

function percent(part, whole) {
  const share = (100 * part) / (whole || 1);
  return part > 0 && share < 0.5 ? "<1%" : `${Math.round(share)}%`;
}

const exact = (n) => n.toLocaleString("en-US");
const plural = (n, noun) => `${exact(n)} ${noun}${n === 1 ? "" : "s"}`;
const dayOf = (time) => time && new Date(time).toLocaleDateString("en-CA"); // 2026-03-01
const toolName = (item) => item.tool || "(no call)";

const sourceKey = ({ kind, name }) => `${kind}:${name}`;
const programKey = ({ name, program }) => program && `program:${name}:${program}`;
const programsOf = ({ name, programs = [] }) => programs.map((part) => ({ ...part, name, program: part.name }));

// sourceLabel names a source among those of other kinds.
function sourceLabel({ kind, name }) {
  if (kind === "tool_result") return name ? `${name} results` : "results with no call";
  if (kind === "system" && name !== "system prompt") return `${name} (system)`;
  if (kind === "unlogged" && name !== "not in the log") return `${name} (not in the log)`;
  return name + ({ tool_use: " arguments", tools: " definitions" }[kind] ?? "");
}

const shellWord = (text) => (/^[\w.,:/=-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`);

// shortCall cuts a path that opens a call down to its last parts, which tell most.
function shortCall({ call = "", id = "" }, parts) {
  const [path] = call.match(/^(?:[A-Za-z]:)?[\w.@~/\\-]+(?= |$)/) ?? [""];
  const names = path.split(/[/\\]/);
  if (names.length <= parts + 1) return call || id;
  return `${parts > 1 ? "…/" : ""}${names.slice(-parts).join("/")}${call.slice(path.length)}`;
}
