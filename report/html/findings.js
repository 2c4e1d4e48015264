// Findings, each with its fix.

const placeName = (place) => `${place.step ? `step ${place.step}, ` : ""}line ${place.line}`;

// findingArticle shows a command only if it is not among those that the page has shown, and adds it to them.
function findingArticle(finding, shownCommands, facts, opening) {
  const { fix = "", would_have_saved_tokens: saved, would_have_saved_dollars: savedDollars } = finding;
  const isCommand = fix.startsWith("winnow ");
  const isNew = isCommand && !shownCommands.has(fix) && shownCommands.add(fix);
  return html("article.finding",
    html("div", html("h3", finding.rule), facts),
    html("div",
      html("p", opening, [finding.message, !isCommand && fix, finding.advice].filter(Boolean).join(" ")),
      saved && html("p.saving", `That would have saved ${tokens(saved)} tokens of input`,
        savedDollars && ` and ${dollars(savedDollars)}`, finding.sessions > 1 && " in all", "."),
      finding.settings && copyable(finding.settings),
      isNew && copyable(fix)));
}

// findingsCard links a finding to its rows, or else to its requests in the chart.
function findingsCard(session, showRows, showRequest) {
  const { findings, byRef } = detailOf(session);

  function places(finding, number) {
    const more = finding.count > 1 ? ` and ${exact(finding.count - 1)} more` : "";
    if (byRef.has(finding.ref)) {
      const listed = finding.places.filter((place) => byRef.has(place.ref)).length;
      const choose = () => showRows({ finding: number, source: "all", row: finding.ref });
      const cut = listed < finding.count && html("small", `${exact(listed)} of them are in this page`);
      return [html("button.link", { click: choose }, placeName(finding), more), cut];
    }
    const link = (place) => (!finding.ref && place.step > 0 && place.step <= lastStep(session)
      ? html("button.link", { click: () => showRequest(place.step) }, placeName(place))
      : html("small", placeName(place)));
    return [link(finding), more && html("details", html("summary", more.trim()), finding.places.slice(1).map(link))];
  }

  const commands = new Set([session.first.command]);
  return card("Findings", findings.length ? `The weightiest first. ${commandNote}` : "None.", html("div.findings",
    findings.map((finding, i) => findingArticle(finding, commands, [html("small", `${tokens(finding.tokens)} tokens`), places(finding, i + 1)]))));
}

const commandNote = "Run a command from the folder where this report was made.";
