// The table of results and other blocks, with its filters by source, step and finding.

// resultRow gives a result the keys of any other block.
const resultRow = (session, result) => ({ ...result, kind: "tool_result", name: result.tool, text: result.preview, session });

// detailOf parses the rest of a session's data, once.
function detailOf(session) {
  if (!session.detail) {
    const { results, blocks, ...rest } = JSON.parse(session.element.nextElementSibling.textContent);
    const rows = [...results.map((result) => resultRow(session, result)), ...(blocks ?? []).map((block) => ({ ...block, session }))];
    session.detail = { ...rest, rows, byRef: new Map(rows.map((row) => [row.ref, row])) };
  }
  return session.detail;
}

const sentTokens = (row) => row.tokens * row.resent;
const isResult = (row) => row.kind === "tool_result";

const lastStep = (session) => detailOf(session).requests[session.steps - 1]?.step ?? 0;

// A subagent's steps are numbered after the session's own, and its first prompt has the last of those.
const isSubagents = ({ session, step, live, resent }) => Boolean(session.parent) || step > lastStep(session) || (step === lastStep(session) && !live && resent > 0);

// rowsTable lists rows, of one session or of several. Findings and sources are those that its filters can name.
function rowsTable(rows, { findings = [], sources, rowKey = (row) => row.ref, moreColumns = [] }) {
  const picker = html("select", { "aria-label": "Tool or source", change: () => show({ source: picker.value }) }, sourceOptions(rows));
  const chip = html("button.chip", { click: () => (show({ source: address.get("source") }), picker.focus()) });
  const searchText = (row) => [row.name, row.call, row.id, row.text, ...tagsOf(row)].join("\n");

  function filtered() {
    const [source, step, finding] = [address.get("source"), address.get("step"), findings[address.get("finding") - 1]];
    const places = finding && new Set(finding.places.map((place) => place.ref));
    picker.value = source;
    chip.hidden = !step && !finding;
    refill(chip, finding ? `Only ${finding.rule}` : `Only what came after request ${step}`, " ✕");
    return rows.filter((row) =>
      (source === "all" || (source ? [sourceKey(row), programKey(row)].includes(source) : isResult(row))) &&
      (!step || (row.step === Number(step) && (row.live || row.resent > 0) && (row.session.parent || !isSubagents(row)))) &&
      (!places || places.has(row.ref)));
  }

  // A whole source has the figures that its own line has, whatever --top left out and a fork copied.
  function summary(matching) {
    const isWhole = ["step", "finding", "q"].every((choice) => !address.get(choice));
    const [chosen, all] = [address.get("source"), sources.flatMap((source) => [source, ...programsOf(source)])];
    const source = isWhole && all.find((each) => (programKey(each) ?? sourceKey(each)) === chosen);
    return describeRows(matching, source || {});
  }

  // The row that a link names outranks the link's filters.
  const wanted = address.get("row");
  const linked = rows.find((row) => rowKey(row) === wanted);
  if (linked && !(filtered().includes(linked) && searchText(linked).toLowerCase().includes(address.get("q").trim().toLowerCase()))) {
    address.set({ source: isResult(linked) ? "" : "all", step: "", finding: "", q: "" });
  }
  const missing = wanted && !linked &&
    html("p.doubt", { role: "alert" }, `The link names ${wanted}, which is not in this page. It may be of another report, or --top may have left it out.`);

  const table = sortableTable({
    rows: filtered,
    noun: "row",
    key: rowKey,
    tools: [picker, chip],
    summary,
    sortBy: firstSort(rows, (row) => row.dollars, "Tokens", "Sent in all"),
    searchText,
    columns: [
      sizeColumn("Tokens", rows, (row) => row.tokens, (row) => row.kind),
      numberColumn("Step", (row) => row.step, String, "short.minor"),
      { title: "Source", value: rowName, cell: (row) => html("span", { title: rowName(row) }, rowName(row)), classes: "name.minor" },
      { title: "Content", value: (row) => row.call ?? row.text ?? "", cell: contentCell, classes: "wide" },
      numberColumn("Resent", (row) => row.resent, (n) => `${exact(n)}×`, "extra"),
      ...costColumns(rows, sentTokens, (row) => row.dollars),
      ...moreColumns,
    ],
    expand: openedRow,
  });

  // show replaces the filters with those given, and opens the row if one is named.
  const show = (choices) => {
    if (missing) missing.remove();
    table.reset({ source: "", step: "", finding: "", q: "", ...choices });
  };
  const go = (choices) => {
    show(choices);
    table.reveal();
  };
  if (missing) table.element.prepend(missing);
  return { element: table.element, reveal: table.reveal, go };
}

function sourceOptions(rows) {
  const options = (label, same, key, name) => same.length > 0 && html("optgroup", { label }, groupsOf(same, key)
    .map((group) => [sum(group, (row) => row.tokens), html("option", { value: key(group[0]) }, `${name(group[0])} (${exact(group.length)})`)])
    .sort(([a], [b]) => b - a).map(([, option]) => option));
  return [
    html("option", { value: "" }, "All tool results"),
    html("option", { value: "all" }, "All sources"),
    options("Tool results", rows.filter(isResult), sourceKey, sourceLabel),
    options("Shell results by program", rows.filter(programKey), programKey, (row) => `${row.program} (${row.name})`),
    options("Other sources", rows.filter((row) => !isResult(row)), sourceKey, sourceLabel),
  ];
}

// describeRows adds up rows, but takes the figures that their source has.
function describeRows(rows, source) {
  const gone = sum(rows, (row) => (row.live ? 0 : row.tokens));
  return [
    `${tokens(source.tokens ?? sum(rows, (row) => (row.live ? row.tokens : 0)))} tokens in the context${gone ? `, and ${tokens(gone)} no longer` : ""}`,
    plural(rows.length, rows.every(isResult) ? "result" : "row"),
    `${tokens(source.resent_tokens ?? sum(rows, sentTokens))} sent in all`,
    dollars(source.dollars ?? sum(rows, (row) => row.dollars)),
  ].filter(Boolean).join(" · ");
}

const rowName = (row) => (isResult(row) ? toolName(row) : sourceLabel(row));

function tagsOf(row) {
  const liveness = row.live ? isSubagents(row) && "live" : "not live";
  return [row.error && "failed", isSubagents(row) && "subagent", liveness, row.placeholder && "shortened"].filter(Boolean);
}

const contentCell = (row) => [
  html("div.line", html("b.narrow", rowName(row)), tagsOf(row).map((tag) => html("span.tag", tag)), shortCall(row, narrow.matches ? 1 : 3)),
  html("div.line.preview", row.text?.slice(0, 300)),
];

function openedRow(row) {
  const call = row.call_ref && detailOf(row.session).byRef.get(row.call_ref);
  const facts = [
    `${isSubagents(row) ? "a subagent's " : ""}step ${row.step}`, `line ${row.line}`, row.id, plural(row.tokens, "token"),
    row.bytes && plural(row.bytes, "byte"), `sent ${plural(row.resent, "time")}`, dollars(row.dollars),
  ];
  const heading = { tool_result: "The result begins", tool_use: `The call of ${row.name}` }[row.kind] ?? (row.call ? `${row.call} begins` : "It begins");
  return [
    call && [html("h4", `The call of ${toolName(row)}`), html("pre.call", { tabindex: 0 }, call.text || "(no arguments)")],
    html("h4", heading),
    html("pre.text", { tabindex: 0 }, row.text || "(no text)"),
    isResult(row) && row.session.show_command && [html("h4", "To read all of it"), copyable(`${row.session.show_command} ${shellWord(row.ref)}`)],
    html("small", facts.filter(Boolean).join(" · ")),
    address.page() === "" && sessions.length > 1 && html("small", sessionLink(row.session, row)),
  ];
}
