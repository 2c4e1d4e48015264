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

// rowsTable lists rows, of one session or of several. Findings are those that its filter can name.
function rowsTable(rows, { findings = [], rowKey = (row) => row.ref, moreColumns = [] }) {
  const picker = html("select", { "aria-label": "Tool or source", change: () => show({ source: picker.value }) }, sourceOptions(rows));
  const chip = html("button.chip", { click: () => (show({ source: address.get("source") }), picker.focus()) });

  function filtered() {
    const [source, step, finding] = [address.get("source"), address.get("step"), findings[address.get("finding") - 1]];
    const places = finding && new Set(finding.places.map((place) => place.ref));
    picker.value = source;
    chip.hidden = !step && !finding;
    refill(chip, finding ? `Only ${finding.rule}` : `Only what came after request ${step}`, " ✕");
    return rows.filter((row) =>
      (source === "all" || (source ? sourceKey(row) === source : isResult(row))) &&
      (!step || (row.step === Number(step) && (row.live || row.resent > 0) && (row.session.parent || !isSubagents(row)))) &&
      (!places || places.has(row.ref)));
  }

  const table = sortableTable({
    rows: filtered,
    noun: "row",
    key: rowKey,
    tools: [picker, chip],
    summary: describeRows,
    sortBy: firstSort(rows, (row) => row.dollars, "Tokens", "Sent in all"),
    searchText: (row) => [row.name, row.call, row.id, row.text, ...tagsOf(row)].join("\n"),
    columns: [
      sizeColumn("Tokens", rows, (row) => row.tokens, (row) => row.kind),
      numberColumn("Step", (row) => row.step, String, "short.minor"),
      { title: "Source", value: rowName, cell: (row) => html("span", { title: rowName(row) }, rowName(row)), classes: "name.minor" },
      { title: "Content", value: (row) => row.call ?? row.text ?? "", cell: contentCell, classes: "wide" },
      numberColumn("Resent", (row) => row.resent, (n) => `${exact(n)}×`, "minor"),
      ...costColumns(rows, sentTokens, (row) => row.dollars),
      ...moreColumns,
    ],
    expand: openedRow,
  });

  // show replaces the filters with those given, and opens the row if one is named.
  const show = (choices) => table.reset({ source: "", step: "", finding: "", q: "", ...choices });
  const go = (choices) => {
    show(choices);
    table.reveal();
  };
  return { element: table.element, reveal: table.reveal, go };
}

function sourceOptions(rows) {
  const groups = groupsOf(rows, sourceKey).map((same) => ({ ...same[0], count: same.length, tokens: sum(same, (row) => row.tokens) }));
  const options = (label, wanted) => groups.some(wanted) && html("optgroup", { label }, groups.filter(wanted).sort((a, b) => b.tokens - a.tokens)
    .map((group) => html("option", { value: sourceKey(group) }, `${sourceLabel(group)} (${exact(group.count)}, ${tokens(group.tokens)})`)));
  return [
    html("option", { value: "" }, "All tool results"),
    html("option", { value: "all" }, "All sources"),
    options("Tool results", isResult),
    options("Other sources", (group) => !isResult(group)),
  ];
}

function describeRows(rows) {
  const [total, live] = [sum(rows, (row) => row.tokens), sum(rows, (row) => (row.live ? row.tokens : 0))];
  return [
    plural(rows.length, rows.every(isResult) ? "result" : "row"),
    `${tokens(total)} tokens${live < total ? `, ${tokens(live)} of them still in the context` : ""}`,
    `${tokens(sum(rows, sentTokens))} sent in all`,
    dollars(sum(rows, (row) => row.dollars)),
  ].filter(Boolean).join(" · ");
}

const rowName = (row) => (isResult(row) ? toolName(row) : sourceLabel(row));

function tagsOf(row) {
  const place = isSubagents(row) ? "subagent" : !row.live && "not live";
  return [row.error && "failed", place, row.placeholder && "shortened"].filter(Boolean);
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
  const heading = { tool_result: "The result begins", tool_use: `The call of ${row.name}` }[row.kind] ?? "It begins";
  return [
    call && [html("h4", `The call of ${toolName(row)}`), html("pre.call", { tabindex: 0 }, call.text || "(no arguments)")],
    html("h4", heading),
    html("pre.text", { tabindex: 0 }, row.text || "(no text)"),
    isResult(row) && [html("h4", "To read all of it"), copyable(`${row.session.show_command} ${shellWord(row.ref)}`)],
    html("small", facts.filter(Boolean).join(" · ")),
  ];
}
