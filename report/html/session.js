// The page of one session.

function sessionPage(session) {
  const results = resultsTable(session.results, []);
  const subject = [session.format, session.model, plural(session.steps, "step"), session.parent && "a subagent's log"];
  const unlisted = session.result_count > session.results.length ? ` The first ${exact(session.results.length)} of ${exact(session.result_count)}.` : "";
  return [
    html("div.intro", html("h1", session.source), html("p.facts", subject.filter(Boolean).join(" · ")), html("p.lead", lead(session))),
    sessionFigures(session),
    growthCard(session),
    mapCard(session, (result) => results.show([result])),
    findingsCard(session, results.show),
    session.results.length > 0 && card("Tool results", `Choose a row for its first lines, with credentials masked.${unlisted}`, results.element),
    html("p.method", countingNote(session)),
  ];
}

function lead(session) {
  const total = session.by_kind.tool_result;
  if (!total) return "The context holds no tool results.";
  const sizes = session.results.filter((result) => result.live).map((result) => result.tokens).sort((a, b) => b - a);
  let running = 0;
  const half = 1 + sizes.findIndex((size) => (running += size) >= total / 2);
  const complete = session.results.length === session.result_count && sizes.length > 1;
  return [
    "Tool results are ", html("b", percent(Math.min(total, session.tokens), session.tokens)), " of the context.",
    complete && ` ${half} of ${plural(sizes.length, "result")} ${half === 1 ? "makes" : "make"} up half of them.`,
  ];
}

function sessionFigures(session) {
  const { cost, window, compact_saves_tokens: saving } = session;
  return html("div.figures",
    figure("Context now", tokens(session.tokens), session.recorded ? "tokens, from recorded usage" : `tokens (${session.count_method})`),
    figure("Peak", tokens(session.peak_tokens), window ? `${percent(session.peak_tokens, window)} of the ${tokens(window)} window` : "the window is not known"),
    figure("Total input", tokens(session.total_input_tokens), `over ${plural(session.requests.length, "request")}`),
    costFigure(cost ? [cost] : [], cost?.unpriced_requests && plural(cost.unpriced_requests, "request")),
    savingFigure(saving, session.tokens));
}

function costFigure(costs, unpriced) {
  if (!costs.length) return figure("Cost", "–", "no price is known");
  const note = unpriced ? `${unpriced} without a price` : `${dollars(sum(costs, (cost) => cost.uncached_dollars)) || "$0"} without the cache`;
  return figure("Cost", dollars(sum(costs, (cost) => cost.dollars)) || "$0", note);
}

const savingFigure = (saving, whole) => figure("Compacting would save", saving ? `~${tokens(saving)}` : "0", `${percent(saving, whole)} of the context`);

function countingNote(session) {
  const method = { estimate: "winnow's offline counter", chars4: "characters divided by four", api: "the provider's counting API" }[session.count_method];
  const totals = session.requests.some((request) => request.recorded) ? " Requests are as the provider recorded them, where it did." : "";
  return `Results are counted by ${method}${session.count_caveat ? ` (${session.count_caveat})` : ""}.${totals} Costs are at list prices.`;
}

function findingsCard({ findings, results }, showResults) {
  if (!findings.length) return card("Findings", "None.");
  return card("Findings", "The weightiest first.", html("div.findings", findings.map((finding) => {
    const places = new Set(finding.places.map((place) => `${place.line} ${place.id}`));
    const blamed = results.filter((result) => places.has(`${result.line} ${result.id}`));
    const where = `${finding.step ? `step ${finding.step}, ` : ""}line ${finding.line}${finding.count > 1 ? ` and ${exact(finding.count - 1)} more` : ""}`;
    return html("article.finding",
      html("div", html("h3", finding.rule), html("small", `${tokens(finding.tokens)} tokens`),
        blamed.length ? html("button.link", { click: () => showResults(blamed) }, where) : html("small", where)),
      html("div", html("p", [finding.message, finding.advice].filter(Boolean).join(" ")), html(finding.fix.startsWith("winnow ") ? "code" : "p.fix", finding.fix)));
  })));
}

function resultsTable(rows, moreColumns) {
  const tags = (result) => [result.error && "failed", !result.live && "not live", result.placeholder && "shortened"].filter(Boolean);
  const call = (result) => [
    html("div.line", html("b.narrow", toolName(result)), tags(result).map((tag) => html("span.tag", tag)), shortCall(result, 3)),
    html("div.line.preview", result.preview),
  ];
  return sortableTable({
    rows,
    noun: "result",
    sortBy: firstSort(rows, (result) => result.dollars, "Tokens", "Sent in all"),
    searchText: (result) => [result.tool, result.call, result.id, result.preview, ...tags(result)].join("\n"),
    columns: [
      sizeColumn("Tokens", rows, (result) => result.tokens),
      numberColumn("Step", (result) => result.step, String, "short"),
      { title: "Tool", value: toolName, classes: "minor", width: `${Math.min(22, 4 + most(rows, (result) => toolName(result).length))}ch` },
      { title: "Call", value: (result) => result.call, cell: call, classes: "wide" },
      numberColumn("Resent", (result) => result.resent, (n) => `${exact(n)}×`, "minor"),
      numberColumn("Sent in all", (result) => result.resent_tokens, tokens, "minor"),
      numberColumn("Cost", (result) => result.dollars, dollars, "minor"),
      ...moreColumns,
    ],
    expand: (result) => [
      html("p", [toolName(result), result.call].join(" ")),
      html("pre", result.preview || "(no text)"),
      html("small", [result.id, `line ${result.line}`, plural(result.tokens, "token"), plural(result.bytes, "byte"), `sent ${plural(result.resent, "time")}`, dollars(result.dollars)].filter(Boolean).join(" · ")),
    ],
  });
}
