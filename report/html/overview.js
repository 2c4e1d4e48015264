// The page that leads to each of several sessions.

function overviewPage(sessions) {
  const folder = commonFolder(sessions.map((session) => session.source));
  const link = (session) => html("a", { href: `#${session.number}`, title: session.source }, html("bdi", session.source.slice(folder.length)));
  const total = (of) => sum(sessions, of);
  const context = total((session) => session.tokens);
  const subagents = total((session) => (session.parent ? 1 : 0));
  const unpriced = total((session) => (!session.cost || session.cost.unpriced_requests ? 1 : 0));
  const methods = [...new Set(sessions.map((session) => session.count_method))].join(", ");
  const results = sessions.flatMap((session) => session.results.map((result) => ({ ...result, session })));
  const sessionColumn = { title: "Session", value: (result) => result.session.source, cell: (result) => link(result.session), classes: "name.path.minor" };
  return [
    html("div.intro", html("h1", folder || "Sessions"), html("p.facts", `results counted by ${methods}`),
      html("p.lead", "Tool results are ", html("b", percent(total((session) => session.by_kind.tool_result), context)), ` of the ${tokens(context)} tokens that these contexts hold.`)),
    html("div.figures",
      figure("Sessions", exact(sessions.length - subagents), subagents ? `and ${plural(subagents, "subagent log")}` : plural(total((session) => session.steps), "step")),
      figure("Highest peak", tokens(most(sessions, (session) => session.peak_tokens)), "tokens"),
      figure("Total input", tokens(total((session) => session.total_input_tokens)), "over all requests"),
      costFigure(sessions.map((session) => session.cost).filter(Boolean), unpriced && plural(unpriced, "session")),
      savingFigure(total((session) => session.compact_saves_tokens), context)),
    card("Sessions", "Choose one to open it.", sessionsTable(sessions, link)),
    results.length > 0 && card("Tools", "Their results in all sessions.", toolsTable(sessions)),
    results.length > 0 && card("Tool results", "The first few of each session.", resultsTable(results, [sessionColumn]).element),
    sessions.some((session) => session.findings.length) && card("Findings", "By rule, in all sessions.", rulesTable(sessions, link)),
  ];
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

function sessionsTable(rows, link) {
  const name = (session) => [html("div.line.path", link(session)), html("div.line.preview", [session.parent && "subagent", session.format, session.model].filter(Boolean).join(" · "))];
  return sortableTable({
    rows,
    noun: "session",
    sortBy: firstSort(rows, (session) => session.cost, "Peak", "Input"),
    searchText: (session) => [session.source, session.format, session.model, ...session.findings.map((finding) => finding.rule)].join("\n"),
    columns: [
      sizeColumn("Peak", rows, (session) => session.peak_tokens),
      { title: "Session", value: (session) => session.source, cell: name, classes: "wide" },
      { title: "Growth", value: (session) => session.peak_tokens - (session.growth[0] ?? 0), cell: (session) => sparkline(session.growth), classes: "number.minor" },
      numberColumn("Now", (session) => session.tokens, tokens, "minor"),
      numberColumn("Steps", (session) => session.steps, exact, "short.minor"),
      numberColumn("Input", (session) => session.total_input_tokens, tokens, "minor"),
      numberColumn("Cost", (session) => session.cost?.dollars, dollars),
      numberColumn("Findings", (session) => session.findings.length, exact, "minor"),
    ],
  }).element;
}

// groupsOf returns the items that share a key, for each key.
function groupsOf(items, key) {
  const groups = new Map();
  for (const item of items) (groups.get(key(item)) ?? groups.set(key(item), []).get(key(item))).push(item);
  return [...groups.values()];
}

function toolsTable(sessions) {
  const rows = groupsOf(sessions.flatMap((session) => session.by_tool), (tool) => tool.tool).map((uses) => ({
    name: toolName(uses[0]),
    sessions: uses.length,
    ...Object.fromEntries(["tokens", "results", "resent_tokens", "dollars"].map((key) => [key, sum(uses, (use) => use[key])])),
  }));
  return sortableTable({
    rows,
    noun: "tool",
    firstRows: 8,
    sortBy: firstSort(rows, (tool) => tool.dollars, "Tokens", "Sent in all"),
    columns: [
      sizeColumn("Tokens", rows, (tool) => tool.tokens),
      { title: "Tool", value: (tool) => tool.name, classes: "wide" },
      numberColumn("Sessions", (tool) => tool.sessions, exact, "minor"),
      numberColumn("Results", (tool) => tool.results, exact, "minor"),
      numberColumn("Sent in all", (tool) => tool.resent_tokens, tokens, "minor"),
      numberColumn("Cost", (tool) => tool.dollars || undefined, dollars),
    ],
  }).element;
}

function rulesTable(sessions, link) {
  const findings = sessions.flatMap((session) => session.findings.map((finding) => ({ ...finding, session }))).sort((a, b) => b.tokens - a.tokens);
  const rows = groupsOf(findings, (finding) => finding.rule).map((same) => ({ ...same[0], sessions: same.length, tokens: sum(same, (finding) => finding.tokens) }));
  return sortableTable({
    rows,
    noun: "rule",
    columns: [
      sizeColumn("Tokens", rows, (rule) => rule.tokens),
      { title: "Rule", value: (rule) => rule.rule, classes: "name" },
      { title: "Worst in", value: (rule) => rule.session.source, cell: (rule) => link(rule.session), classes: "wide.path" },
      numberColumn("Sessions", (rule) => rule.sessions, exact, "minor"),
    ],
  }).element;
}
