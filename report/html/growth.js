// The context at each request, stacked by kind.

function growthCard(session) {
  const points = session.requests.filter((request) => !request.subagent).map((request) => growthPoint(request, request.by_kind));
  points.push(growthPoint({ step: points.length + 1, next: true }, session.by_kind));
  for (const result of session.results) {
    const point = result.step <= session.steps && points[result.step];
    if (point && (result.resent || result.live) && result.tokens > (point.gained?.tokens ?? 0)) point.gained = result;
  }
  const shown = kinds.filter((kind) => points.some((point) => point.parts[kind] > 0));
  const chart = html("div.growth", { tabindex: 0, role: "img", "aria-label": "The context at each request. The arrow keys step through it." });
  const key = (mark, name) => html("span", mark, name);
  return card(
    "Context at each request",
    "Every request sends all of it again.",
    onWidth(chart, (width) => drawGrowth(chart, width, points, shown, session.window)),
    html(
      "div.legend",
      shown.toReversed().map((kind) => key(swatch(kindColor(kind)), kindNames[kind])),
      points.some((point) => point.compacted) && key(html("i.mark.compaction"), "Compaction"),
      points.some((point) => point.cache_break) && key(html("i.mark.cache-break"), "Cache break"),
    ),
  );
}

// Where the estimates run above the recorded size, the parts shrink to fit it.
function growthPoint(request, byKind) {
  const total = sum(kinds, (kind) => byKind[kind]);
  const scale = total / (sum(kinds, (kind) => Math.max(0, byKind[kind] ?? 0)) || 1);
  return { ...request, total, scale, parts: Object.fromEntries(kinds.map((kind) => [kind, Math.max(0, byKind[kind] ?? 0) * scale])) };
}

// columnsOf merges neighbours where there are more points than pixels, keeping the largest and every mark.
function columnsOf(points, count) {
  const columns = [];
  points.forEach((point, i) => {
    const column = (columns[Math.floor((i * count) / points.length)] ??= { point });
    if (point.total > column.point.total) column.point = point;
    if (point.gained?.tokens > (column.gained?.tokens ?? 0)) column.gained = point.gained;
    column.compacted ||= point.compacted;
    column.cacheBreak ||= point.cache_break;
  });
  return columns;
}

// ticks returns round numbers up to top, about count of them.
function ticks(top, count) {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(1, top / count)));
  const stride = magnitude * [1, 2, 5, 10].find((n) => n * magnitude >= top / count);
  return Array.from({ length: Math.floor(top / stride) + 1 }, (_, i) => i * stride);
}

function drawGrowth(chart, width, points, shown, limit) {
  const height = chart.clientHeight;
  const [left, top, right, bottom] = [42, 16, width - 2, height - 24];
  const columns = columnsOf(points, Math.min(points.length, Math.max(1, right - left)));
  const peak = Math.max(1, most(points, (point) => point.total));
  const showsLimit = limit < 1.5 * peak;
  const ceiling = 1.04 * Math.max(peak, showsLimit ? limit : 0);
  const x = (column) => left + (column * (right - left)) / columns.length;
  const y = (size) => bottom - (size * (bottom - top)) / ceiling;
  const across = (size, name) => svg("line", { class: name, x1: left, x2: right, y1: y(size), y2: y(size) });

  // Each layer is filled from the axis up, the highest first, so that no seam shows between two.
  const heights = columns.map(() => 0);
  const layers = shown.map((kind) => {
    const edge = columns.map(({ point }, i) => `V${y((heights[i] += point.parts[kind])).toFixed(1)}H${x(i + 1).toFixed(1)}`);
    return svg("path", { class: "layer", d: `M${left} ${bottom}${edge.join("")}V${bottom}Z`, style: { fill: kindColor(kind) } });
  });
  const marks = columns.flatMap((column, i) => [
    column.compacted && svg("path", { class: "compaction", d: `M${x(i)} ${top - 8}V${bottom}` }),
    column.cacheBreak && svg("path", { class: "cache-break", d: `M${x(i + 0.5)} ${y(column.point.total) - 3}l-5 -9h10z` }),
  ]);
  const steps = ticks(points.length, Math.max(2, width / 90)).filter(Boolean);
  const cursor = svg("rect", { class: "cursor", y: top, height: bottom - top, width: 0 });
  refill(chart, svg("svg", { width, height },
    ticks(ceiling, 5).map((size) => [across(size, "grid"), svg("text", { x: left - 8, y: y(size) + 4, "text-anchor": "end" }, tokens(size).replace(".0", ""))]),
    steps.map((step) => svg("text", { x: Math.min(right - 14, x(((step - 0.5) * columns.length) / points.length)), y: height - 6, "text-anchor": "middle" }, exact(step))),
    layers.reverse(),
    showsLimit && [across(limit, "limit"), svg("text", { x: left + 6, y: y(limit) + 14 }, `window, ${tokens(limit)}`)],
    marks,
    jumpLabels(columns, peak, x, y),
    cursor,
  ));

  let current = -1;
  const point = (column, pageY) => {
    current = Math.max(0, Math.min(columns.length - 1, column));
    fill(cursor, { x: x(current), width: Math.max(1, x(1) - left) }, []);
    showTooltip(chart.getBoundingClientRect().left + x(current + 0.5), pageY, describeRequest(columns[current]));
  };
  chart.onpointermove = (event) => point(Math.floor(((event.clientX - chart.getBoundingClientRect().left - left) * columns.length) / (right - left)), event.clientY);
  chart.onkeydown = (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (move) point(current + move, chart.getBoundingClientRect().top);
  };
  chart.onpointerleave = chart.onblur = () => {
    cursor.setAttribute("width", 0);
    hideTooltip();
  };
}

// jumpLabels names the few results that made the context leap, as far as their labels do not overlap.
function jumpLabels(columns, peak, x, y) {
  const [mostLabels, leastShare, letterWidth, longestName] = [3, 0.08, 7.5, 24];
  const labels = [];
  const jumps = columns.map((column, i) => ({ ...column, i })).filter(({ gained }) => gained?.tokens >= leastShare * peak);
  for (const { point, gained, i } of jumps.sort((a, b) => b.gained.tokens - a.gained.tokens)) {
    const text = `${toolName(gained).slice(-longestName)} +${tokens(gained.tokens)}`;
    const end = Math.max(x(i), x(0) + text.length * letterWidth);
    const start = end - text.length * letterWidth;
    if (labels.length === mostLabels || labels.some((label) => label.start < end && start < label.end)) continue;
    labels.push({ start, end, element: svg("text", { class: "jump", x: end, y: y(point.total) - 5, "text-anchor": "end" }, text) });
  }
  return labels.map((label) => label.element);
}

function describeRequest({ point, gained: result, compacted, cacheBreak }) {
  const row = (name, value) => html("div.row", html("span", name), html("b", value));
  return [
    html("div.row.title", html("span", point.next ? "The next request" : `Request ${point.step}`), html("b", tokens(point.total))),
    kinds.toReversed().filter((kind) => point.parts[kind] >= 1).map((kind) => row([swatch(kindColor(kind)), kindNames[kind]], tokens(point.parts[kind]))),
    point.dollars && row("Input cost", dollars(point.dollars)),
    result && html("p", `New: ${tokens(result.tokens)} from ${toolName(result)} ${shortCall(result, 1)}`),
    point.scale < 0.95 && html("p", "Less was recorded than the log holds, so the parts are scaled down."),
    compacted && html("p", "The history was compacted before it."),
    cacheBreak && html("p", "It paid again for much that had been cached."),
  ];
}
