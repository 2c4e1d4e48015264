// Why the context changed: the largest jumps, and all the sources of the request that is chosen.

const markedJumps = 3;
const largestJumps = (jumps) => jumps.filter((jump) => jump.tokens > 0).slice(0, markedJumps);
const signed = (n) => (n < 0 ? `−${tokens(-n)}` : `+${tokens(n)}`);

function describeSources({ sources }, count) {
  const rest = sum(sources.slice(count), (source) => source.tokens);
  const named = sources.slice(0, count).map((source) => `${tokens(source.tokens)} ${sourceLabel(source)}`);
  return [...named, rest && `${tokens(rest)} from others`].filter(Boolean).join(", ");
}

// jumpsPanel lists the largest jumps above the one that is open. A point is a request, with the jump that led to it.
function jumpsPanel(points, jumps, rows, showRows) {
  const opened = html("div.change", { tabindex: -1 });
  const buttons = largestJumps(jumps).map((jump, i) => [jump.place + 1, html("button.jump", { click: () => open(jump.place + 1) },
    html("i.badge", String(i + 1)), html("b", signed(jump.tokens)), html("span", `after step ${jump.step}: ${describeSources(jump, 3)}`))]);

  function sourceLine(jump, source) {
    const same = rows.filter((row) => row.step === jump.step && sourceKey(row) === sourceKey(source));
    const largest = same.toSorted((a, b) => b.tokens - a.tokens)[0];
    const label = [swatch(kindColor(source.kind)), sourceLabel(source), same.length > 1 && ` (${exact(source.count)})`];
    const choose = () => showRows({ source: sourceKey(source), step: jump.step, row: largest.ref });
    return figureLine(largest ? html("button.link", { click: choose }, label) : label, signed(source.tokens));
  }

  function draw() {
    const point = points[address.get("request") - 1];
    for (const [place, button] of buttons) button.setAttribute("aria-expanded", place === point?.place);
    opened.hidden = !point;
    if (!point) return;
    const { jump } = point;
    refill(opened,
      figureLine(`${requestName(point)}: ${tokens(point.total)}${jump ? `, after step ${jump.step}` : ""}`, jump && signed(jump.tokens), "title"),
      jump ? jump.sources.map((source) => sourceLine(jump, source)) : kindLines(point),
      jump?.removed_tokens && figureLine("Removed, or overestimated", signed(-jump.removed_tokens)),
      requestNotes(point));
  }

  function open(request) {
    address.set({ request });
    draw();
    opened.scrollIntoView({ block: "nearest" });
  }

  draw();
  return { element: html("div.jumps", buttons.map(([, button]) => button), opened), opened, open };
}

const figureLine = (name, value, classes = "") => html(`div.row.${classes}`, html("span", name), html("b", value));
const requestName = (point) => (point.next ? "The next request" : `Request ${point.step}`);

const kindLines = (point) => kinds.toReversed().filter((kind) => point.parts[kind] >= 1)
  .map((kind) => figureLine([swatch(kindColor(kind)), kindNames[kind]], tokens(point.parts[kind])));

const requestNotes = (point) => [
  point.compacted && html("p", "The history was compacted before it."),
  point.cache_break && html("p", "It paid again for much that had been cached."),
];
