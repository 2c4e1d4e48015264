// The page of one session.

function sessionPage(session) {
  const { rows, requests, findings } = detailOf(session);
  const table = rowsTable(rows, { findings, sources: session.by_source });
  const growth = growthCard(session, table.go);
  const bySubagents = requests.length - session.steps;
  const theirs = bySubagents > 1 ? `steps ${session.steps + 1} to ${requests.length}` : `step ${requests.length}`;
  const steps = plural(session.steps, "step") + (bySubagents ? `, and ${theirs} by subagents` : "");
  const facts = [session.title, dayOf(session.updated), session.format, session.model, steps, session.parent && "a subagent's log"];
  const listed = rows.filter(isResult).length;
  const cut = session.cut ? ` --top left in this page ${exact(listed)} of ${plural(session.result_count, "result")}, and only the largest of the rest.` : "";
  const content = [
    intro(session.name ?? session.source, facts, session),
    sessionFigures(session, requests),
    growth.element,
    sourcesCard(session.by_source, "Count", isAmong(rows), table.go),
    findingsCard(session, table.go, growth.showRequest),
    mapCard(session, table.go),
    card("Results and other blocks", `Choose a row to read it, with credentials masked.${cut}`, table.element),
    html("p.method", countingNote(session, requests)),
  ];
  return { content, reveal: table.reveal };
}

// intro heads a page with what to do first, and what dominates.
const intro = (title, facts, { first, first_step, headline, doubt }) => html("div.intro",
  html("h1", { tabindex: -1 }, title),
  html("p.facts", facts.filter(Boolean).join(" · ")),
  doubt && html("p.doubt", doubt),
  html("div.first", html("p", first_step), first?.command && copyable(first.command)),
  html("p.lead", headline));

// sourcesCard ranks the sources of a context, or of several. One that has rows leads to them, and so does each of a shell's programs.
function sourcesCard(sources, counted, hasRows, showRows) {
  const [total, mostPrograms] = [sum(sources, (source) => source.tokens), 6];
  const program = (part) => html("button.link", { click: () => showRows({ source: programKey(part) }) }, `${part.program} ${tokens(part.tokens)}`);
  const name = (source) => [
    hasRows(source)
      ? html("button.link.line", { click: () => showRows({ source: sourceKey(source) }) }, sourceLabel(source))
      : html("div.line", sourceLabel(source)),
    source.programs && html("p.programs", programsOf(source).slice(0, mostPrograms).map(program)),
    source.advice && html("p.advice", source.advice),
  ];
  return card("Sources", "What the context holds now, and what each source has cost in all.", sortableTable({
    name: "sources",
    rows: () => sources,
    noun: "source",
    firstRows: 8,
    sortBy: firstSort(sources, (source) => source.dollars, "Tokens", "Sent in all"),
    columns: [
      sizeColumn("Tokens", sources, (source) => source.tokens, (source) => source.kind),
      numberColumn("Share", (source) => source.tokens, (n) => percent(n, total), "short.minor"),
      { title: "Source", value: sourceLabel, cell: name, classes: "wide" },
      numberColumn(counted, (source) => source.count, exact, "minor"),
      ...costColumns(sources, (source) => source.resent_tokens ?? 0, (source) => source.dollars),
    ],
  }).element);
}

function isAmong(rows) {
  const listed = new Set(rows.map(sourceKey));
  return (source) => listed.has(sourceKey(source));
}

function sessionFigures(session, requests) {
  const { cost, window } = session;
  return html("div.figures",
    figure("Context now", tokens(session.tokens), session.recorded ? "tokens, from recorded usage" : `tokens (${session.count_method})`),
    figure("Peak", tokens(session.peak_tokens), window ? `${percent(session.peak_tokens, window)} of the ${tokens(window)} window` : "the window is not known"),
    figure("Total input", tokens(session.total_input_tokens), `over ${plural(requests.length, "request")}`),
    costFigure(cost));
}

function costFigure(cost) {
  if (!cost) return figure("Cost", "–", "no price is known");
  const unpriced = cost.unpriced_requests && `${plural(cost.unpriced_requests, "request")} without a price`;
  return figure("Cost", dollars(cost.dollars) || "$0", unpriced || `${dollars(cost.uncached_dollars) || "$0"} without the cache`);
}

function countingNote(session, requests) {
  const method = { estimate: "winnow's offline counter", chars4: "characters divided by four", api: "the provider's counting API" }[session.count_method];
  const totals = requests.some((request) => request.recorded) ? " Requests are as the provider recorded them, where it did." : "";
  return `Results are counted by ${method}${session.count_caveat ? ` (${session.count_caveat})` : ""}.${totals} Costs are at list prices.`;
}
