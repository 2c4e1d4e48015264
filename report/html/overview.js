// The page that leads to each of several sessions.

// Up to so many results, the overview reads every session's rows at once.
const mostEagerResults = 10000;

// sessionLink leads to a session's page, and there to a row if one is given.
const sessionLink = (session, row) => html("a",
  { href: `#${session.number}${row ? `?${new URLSearchParams({ row: row.ref })}` : ""}`, title: session.source },
  html("bdi", session.name ?? session.source.slice(commonFolder().length)));

function overviewPage(overview) {
  const { sources, bill, findings } = overview;
  const total = (of) => sum(sessions, of);
  const subagents = total((session) => (session.parent ? 1 : 0));
  const copies = bill.copied_requests ? `, without ${exact(bill.copied_requests)} that forks copied` : "";
  const methods = [...new Set(sessions.map((session) => session.count_method))].join(", ");

  const resultCount = total((session) => session.result_count);
  const listsAll = resultCount <= mostEagerResults || address.get("all");
  const isLinked = (session) => address.get("row").startsWith(`${session.number}:`);
  const rows = sessions.flatMap((session) =>
    (listsAll || isLinked(session) ? detailOf(session).rows : (session.results ?? []).map((result) => resultRow(session, result))));
  const sessionColumn = { title: "Session", value: (row) => row.session.source, cell: (row) => sessionLink(row.session, row), classes: "name.path.minor" };
  const table = rowsTable(rows, { sources, rowKey: (row) => `${row.session.number}:${row.ref}`, moreColumns: [sessionColumn] });
  const listed = rows.filter(isResult).length;
  const listAll = (choices) => {
    address.set({ all: "yes", row: "", q: "", ...choices });
    route().reveal();
  };
  const note = listed === resultCount ? "Of all sessions." : [
    `Only ${exact(listed)} of ${plural(resultCount, "result")} are listed, the first of each session. `,
    !listsAll && html("button.link", { click: () => listAll() }, "List them all"),
  ];

  const content = [
    intro(commonFolder() || "Sessions", [`results counted by ${methods}`], overview),
    html("div.figures",
      figure("Sessions", exact(sessions.length - subagents), subagents ? `and ${plural(subagents, "subagent log")}` : plural(total((s) => s.steps), "step")),
      figure("Highest peak", tokens(most(sessions, (session) => session.peak_tokens)), "tokens"),
      figure("Total input", tokens(bill.total.input_tokens), `over ${plural(bill.total.requests, "request")}${copies}`),
      costFigure(sessions.some((session) => session.cost) && bill.total)),
    card("Sessions", "Choose one to open it.", sessionsTable(sessions, bill)),
    sourcesCard(sources, "Sessions", isAmong(rows), listsAll ? table.go : listAll),
    findings && card("Findings", `In all sessions. ${commandNote}`, recurringFindings(findings, new Set([overview.first.command]))),
    card("Results and other blocks", note, table.element),
  ];
  return { content, reveal: table.reveal };
}

function recurringFindings(recurring, commands) {
  const shown = 5;
  const opening = ({ sessions: count, worst, worst_tokens }) =>
    (count > 1 ? ["Worst in ", sessionLink(sessions[worst - 1]), `, with ${tokens(worst_tokens)}: `] : ["In ", sessionLink(sessions[worst - 1]), ": "]);
  const article = (group) => findingArticle(group, commands,
    [html("small", group.subject), html("small", `${tokens(group.tokens)} tokens in ${plural(group.sessions, "session")}`)], opening(group));
  return html("div.findings",
    recurring.slice(0, shown).map(article),
    recurring.length > shown && html("details", html("summary", `${recurring.length - shown} more`), recurring.slice(shown).map(article)));
}

let folder;

function commonFolder() {
  if (folder !== undefined) return folder;
  folder = sessions[0].source.replace(/[^/\\]*$/, "");
  for (const { source } of sessions) while (!source.startsWith(folder)) folder = folder.replace(/[^/\\]*[/\\]$/, "");
  return folder;
}

function sparkline(points) {
  const top = most(points, (point) => point) || 1;
  const edge = points.map((point, i) => `V${(1 - point / top).toFixed(2)}H${i + 1}`).join("");
  return svg("svg", { class: "sparkline", viewBox: `0 0 ${points.length || 1} 1`, preserveAspectRatio: "none" }, svg("path", { d: `M0 1${edge}V1Z` }));
}

function sessionsTable(rows, bill) {
  const bills = new Map(bill.groups.map((group) => [group.key, group])); // without what a fork copied, so that the rows add up
  const billOf = (session) => bills.get(session.source) ?? { input_tokens: 0 };
  const facts = (session) => [session.parent && "subagent", dayOf(session.updated), session.title, session.format, session.model].filter(Boolean);
  const name = (session) => [html("div.line.path", sessionLink(session)), html("div.line.preview", facts(session).join(" · "))];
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
      { title: "Growth", value: growth, cell: (session) => sparkline(session.growth), classes: "number.extra" },
      numberColumn("Now", (session) => session.tokens, tokens, "minor"),
      numberColumn("Steps", (session) => session.steps, exact, "short.minor"),
      ...costColumns(rows, (session) => billOf(session).input_tokens, (session) => billOf(session).dollars, "Input"),
      numberColumn("Findings", (session) => session.rules.length, exact, "minor"),
    ],
  }).element;
}
