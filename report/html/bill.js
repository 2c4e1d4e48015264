// The page of analyze --by: a row for each group, which opens to its sessions and its sources.

const bill = JSON.parse(document.querySelector("script.bill").textContent);
const isPriced = bill.total.dollars > 0;
const weightOf = (part) => (isPriced ? part.dollars : part.input_tokens);
const billColor = (kind) => kindColor({ output: "assistant", search: "tool_result" }[kind] ?? (kind in kindNames ? kind : "other"));

// An unpriced request never looks free.
const costOf = (group) => (group.unpriced_requests ? (group.dollars ? `${dollars(group.dollars)}+` : "unknown") : dollars(group.dollars) || "$0");

// drivers draws a group's sources by kind, on the scale of the weightiest group, and names the first of them.
function drivers(group, full) {
  const sources = group.sources ?? [];
  const parts = groupsOf(sources, (source) => source.kind).sort(([a], [b]) => kinds.indexOf(b.kind) - kinds.indexOf(a.kind)).map((same) =>
    html("i", { style: { width: `${(100 * sum(same, weightOf)) / full}%`, background: billColor(same[0].kind) } }));
  const named = sources.slice(0, 3).map((source) => `${sourceLabel(source)} ${percent(weightOf(source), weightOf(group))}`);
  return [html("div.stack", parts), html("div.line.preview", named.join(", "))];
}

function partsList(title, parts, group, name) {
  const shown = 10;
  const line = (part) => html("div.row", html("span", name(part)),
    html("b", `${percent(weightOf(part), weightOf(group))} · ${isPriced ? dollars(part.dollars) || "$0" : tokens(part.input_tokens)}`));
  return parts && html("div", html("h4", title), parts.slice(0, shown).map(line),
    parts.length > shown && html("details", html("summary", `${parts.length - shown} more`), parts.slice(shown).map(line)));
}

const partsOf = (group) => html("div.parts",
  bill.by !== "session" && partsList("Sessions", group.sessions, group, (session) => [session.name ?? session.source, html("small", " ", session.title)]),
  partsList("Sources", group.sources, group, (source) => [swatch(billColor(source.kind)), sourceLabel(source)]));

function billTable() {
  const full = most(bill.groups, weightOf) || 1;
  const title = bill.key_title[0].toUpperCase() + bill.key_title.slice(1);
  return sortableTable({
    rows: () => [...bill.groups],
    noun: bill.by,
    key: (group) => group.key,
    firstRows: 100,
    sortBy: ["day", "week", "month"].includes(bill.by) ? title : isPriced ? "Cost" : "Input",
    columns: [
      { title, value: (group) => group.key, cell: (group) => html("bdi", { title: group.key }, group.key), classes: `path.key.${bill.by}` },
      numberColumn("Requests", (group) => group.requests, exact, "minor"),
      numberColumn("Input", (group) => group.input_tokens, tokens, "minor"),
      numberColumn("Output", (group) => group.output_tokens, tokens, "minor"),
      { title: "Cost", value: (group) => group.dollars, cell: (group) => html("b", costOf(group)), classes: "number" },
      { title: "What drove it", value: weightOf, cell: (group) => drivers(group, full), classes: "wide" },
    ],
    expand: partsOf,
  });
}

function drawBill() {
  const table = bill.groups.length > 0 && billTable();
  refill(billPage,
    html("h1", bill.title),
    html("p.facts", bill.facts.join(" · ")),
    bill.dearest && html("div.first", html("p", bill.dearest)),
    html("p.lead", bill.summary.join(" ")),
    table && card(`By ${bill.by}`, `Choose a row to see what is behind it. ${bill.note ?? ""}`, table.element),
    bill.total.sources && card("In all", "", partsOf(bill.total)));
  if (table && address.get("row")) table.reveal();
}

const billPage = html("main");
document.title = `${bill.title} · winnow`;
document.body.append(topBar(), billPage);
addEventListener("hashchange", drawBill);
drawBill();
