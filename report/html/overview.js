// The page that leads to each of several sessions.

// Up to so many results, the overview reads every session's rows at once.
const mostEagerResults = 10000;

function overviewPage(sessions, { headline, doubt, sources, bill, rules, recurring }) {
  const folder = commonFolder(sessions.map((session) => session.source));
  const link = (session) => html("a", { href: `#${session.number}`, title: session.source }, html("bdi", session.source.slice(folder.length)));
  const total = (of) => sum(sessions, of);
  const subagents = total((session) => (session.parent ? 1 : 0));
  const copies = bill.copied_requests ? `, without ${exact(bill.copied_requests)} that forks copied` : "";
  const methods = [...new Set(sessions.map((session) => session.count_method))].join(", ");

  const resultCount = total((session) => session.result_count);
  const listsAll = resultCount <= mostEagerResults || address.get("all");
  const rows = sessions.flatMap((session) => (listsAll ? detailOf(session).rows : (session.results ?? []).map((result) => resultRow(session, result))));
  const sessionColumn = { title: "Session", value: (row) => row.session.source, cell: (row) => link(row.session), classes: "name.path.minor" };
  const table = rowsTable(rows, { rowKey: (row) => `${row.session.number}:${row.ref}`, moreColumns: [sessionColumn] });
  const listed = rows.filter(isResult).length;
  const listAll = () => {
    address.set({ all: "yes" });
    route().reveal();
  };
  const note = listed === resultCount ? "Of all sessions." : [
    `Only ${exact(listed)} of ${plural(resultCount, "result")} are listed, the first of each session. `,
    !listsAll && html("button.link", { click: listAll }, "List them all"),
  ];

  const content = [
    intro(folder || "Sessions", [`results counted by ${methods}`], [headline], doubt),
    html("div.figures",
      figure("Sessions", exact(sessions.length - subagents), subagents ? `and ${plural(subagents, "subagent log")}` : plural(total((s) => s.steps), "step")),
      figure("Highest peak", tokens(most(sessions, (session) => session.peak_tokens)), "tokens"),
      figure("Total input", tokens(bill.total.input_tokens), `over ${plural(bill.total.requests, "request")}${copies}`),
      costFigure(sessions.some((session) => session.cost) && bill.total),
      savingFigure(sessions)),
    card("Sessions", "Choose one to open it.", sessionsTable(sessions, bill, link)),
    sourcesCard(sources ?? [], "Sessions", rows, table.go),
    recurring && card("What recurs", `Findings that several sessions share. ${commandNote}`, recurringFindings(recurring, (r) => link(sessions[r.session - 1]))),
    rules && card("Findings", "By rule, in all sessions.", rulesTable(rules, (rule) => link(sessions[rule.session - 1]))),
    resultCount > 0 && card("Tools", "Their results in all sessions, live or not.", toolsTable(sessions, table.go)),
    card("Results and other blocks", note, table.element),
  ];
  return { content, reveal: table.reveal };
}

function recurringFindings(recurring, link) {
  const shown = 5;
  const article = (group) => findingArticle(group.worst,
    [html("small", group.worst.subject), html("small", `${tokens(group.tokens)} tokens in ${plural(group.sessions, "session")}`)],
    ["Worst in ", link(group), ": "]);
  return html("div.findings",
    recurring.slice(0, shown).map(article),
    recurring.length > shown && html("details", html("summary", `${recurring.length - shown} more`), recurring.slice(shown).map(article)));
}

function commonFolder(sources) {
  let folder = sources[0].replace(/[^/\\]*$/, "");
  for (const source of sources) while (!source.startsWith(folder)) folder = folder.replace(/[^/\\]*[/\\]$/, "");
  return folder;
}

function sparkline(points) {
  const top = most(points, (point) => point) || 1;
  const edge = points.map((point, i) => `V${(1 - point / top).toFixed(2)}H${i + 1}`).join("");
  return svg("svg", { class: "sparkline", viewBox: `0 0 ${points.length || 1} 1`, preserveAspectRatio: "none" }, svg("path", { d: `M0 1${edge}V1Z` }));
}

function sessionsTable(rows, bill, link) {
  const bills = new Map(bill.groups.map((group) => [group.key, group])); // without what a fork copied, so that the rows add up
  const billOf = (session) => bills.get(session.source) ?? { input_tokens: 0 };
  const facts = (session) => [session.parent && "subagent", dayOf(session.updated), session.title, session.format, session.model].filter(Boolean);
  const name = (session) => [html("div.line.path", link(session)), html("div.line.preview", facts(session).join(" · "))];
  const growth = (session) => session.peak_tokens - (session.growth[0] ?? 0);
  return sortableTable({
    name: "sessions",
    rows: () => rows,
    noun: "session",
    sortBy: firstSort(rows, (session) => session.cost?.dollars, "Peak", "Input"),
    searchText: (session) => [session.source, ...facts(session), ...session.rules].join("\n"),
    columns: [
      sizeColumn("Peak", rows, (session) => session.peak_tokens),
      { title: "Session", value: (session) => session.source, cell: name, classes: "wide" },
      { title: "Growth", value: growth, cell: (session) => sparkline(session.growth), classes: "number.minor" },
      numberColumn("Now", (session) => session.tokens, tokens, "minor"),
      numberColumn("Steps", (session) => session.steps, exact, "short.minor"),
      ...costColumns(rows, (session) => billOf(session).input_tokens, (session) => billOf(session).dollars, "Input"),
      numberColumn("Findings", (session) => session.rules.length, exact, "minor"),
    ],
  }).element;
}

function toolsTable(sessions, showRows) {
  const rows = groupsOf(sessions.flatMap((session) => session.by_tool), (tool) => tool.tool).map((uses) => ({
    tool: uses[0].tool,
    sessions: uses.length,
    ...Object.fromEntries(["tokens", "results", "resent_tokens", "dollars"].map((key) => [key, sum(uses, (use) => use[key])])),
  }));
  const name = (tool) => html("button.link.line", { click: () => showRows({ source: sourceKey({ kind: "tool_result", name: tool.tool }) }) }, toolName(tool));
  return sortableTable({
    name: "tools",
    rows: () => rows,
    noun: "tool",
    firstRows: 8,
    sortBy: firstSort(rows, (tool) => tool.dollars, "Tokens", "Sent in all"),
    columns: [
      sizeColumn("Tokens", rows, (tool) => tool.tokens),
      { title: "Tool", value: toolName, cell: name, classes: "wide" },
      numberColumn("Sessions", (tool) => tool.sessions, exact, "minor"),
      numberColumn("Results", (tool) => tool.results, exact, "minor"),
      ...costColumns(rows, (tool) => tool.resent_tokens, (tool) => tool.dollars),
    ],
  }).element;
}

function rulesTable(rows, link) {
  return sortableTable({
    name: "rules",
    rows: () => rows,
    noun: "rule",
    columns: [
      sizeColumn("Tokens", rows, (rule) => rule.tokens),
      { title: "Rule", value: (rule) => rule.worst.rule, classes: "name" },
      { title: "Worst in", value: (rule) => rule.source, cell: link, classes: "wide.path" },
      numberColumn("Sessions", (rule) => rule.sessions, exact, "minor"),
    ],
  }).element;
}
