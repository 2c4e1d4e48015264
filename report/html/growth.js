// The context at each request, stacked by kind.

function growthCard(session, showRows) {
  const { requests, jumps, rows } = detailOf(session);
  const points = requests.slice(0, session.steps).map((request) => growthPoint(request, request.by_kind));
  points.push(growthPoint({ step: lastStep(session) + 1, next: true }, session.by_kind));
  // The numbers of folded steps are missing, so a point's place is not always its step.
  const placeOf = new Map(points.map((point, i) => [point.step, (point.place = i + 1)]));
  for (const jump of jumps) points[(jump.place = placeOf.get(jump.step))].jump = jump;
  const shown = kinds.filter((kind) => points.some((point) => point.parts[kind] > 0));
  const label = "The context at each request. The arrow keys step through it, and Enter lists what a request added.";
  const chart = html("div.growth", { tabindex: 0, role: "application", "aria-label": label });
  const panel = jumpsPanel(points, jumps, rows, showRows);
  const key = (mark, name) => html("span", mark, name);
  const element = card(
    "Context at each request",
    "Every request sends all of it again. Choose a request or a jump to see what was added.",
    onWidth(chart, (width) => drawGrowth(chart, width, { points, shown, limit: session.window, marked: largestJumps(jumps), open: panel.open })),
    html(
      "div.legend",
      shown.toReversed().map((kind) => key(swatch(kindColor(kind)), kindNames[kind])),
      points.some((point) => point.compacted) && key(html("i.mark.compaction"), "Compaction"),
      points.some((point) => point.cache_break) && key(html("i.mark.cache-break"), "Cache break"),
    ),
    panel.element,
  );
  const showRequest = (step) => {
    panel.open(placeOf.get(step));
    panel.opened.focus();
  };
  return { element, showRequest };
}

// Where the estimates run above the recorded size, the parts shrink to fit it.
function growthPoint(request, byKind) {
  const total = sum(kinds, (kind) => byKind[kind]);
  const scale = total / (sum(kinds, (kind) => Math.max(0, byKind[kind] ?? 0)) || 1);
  return { ...request, total, scale, parts: Object.fromEntries(kinds.map((kind) => [kind, Math.max(0, byKind[kind] ?? 0) * scale])) };
}

// columnsOf merges neighbours where there are more points than pixels, keeping the largest, the one that rose most, and every mark.
function columnsOf(points, count) {
  const columns = [];
  points.forEach((point, i) => {
    const column = (columns[Math.floor((i * count) / points.length)] ??= { point, risen: point });
    if (point.total > column.point.total) column.point = point;
    if (point.jump?.tokens > (column.risen.jump?.tokens ?? 0)) column.risen = point;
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

function drawGrowth(chart, width, { points, shown, limit, marked, open }) {
  const height = chart.clientHeight;
  const [left, top, right, bottom] = [42, 28, width - 2, height - 24];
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
    steps.map((step) =>
      svg("text", { x: Math.min(right - 14, x(((step - 0.5) * columns.length) / points.length)), y: height - 6, "text-anchor": "middle" }, exact(points[step - 1].step))),
    layers.reverse(),
    showsLimit && [across(limit, "limit"), svg("text", { x: left + 6, y: y(limit) + 14 }, `window, ${tokens(limit)}`)],
    marks,
    cursor,
    jumpMarks(marked, (i) => Math.floor((i * columns.length) / points.length), columns, x, y, open),
  ));

  let current = -1;
  const columnAt = (event) => Math.floor(((event.clientX - chart.getBoundingClientRect().left - left) * columns.length) / (right - left));
  const point = (column, pageY) => {
    current = Math.max(0, Math.min(columns.length - 1, column));
    fill(cursor, { x: x(current), width: Math.max(1, x(1) - left) }, []);
    showTooltip(chart.getBoundingClientRect().left + x(current + 0.5), pageY, describeRequest(columns[current].risen));
  };
  const openCurrent = () => {
    hideTooltip();
    open(columns[Math.max(0, current)].risen.place);
  };
  chart.onpointermove = (event) => point(columnAt(event), event.clientY);
  chart.onclick = (event) => {
    point(columnAt(event), event.clientY);
    openCurrent();
  };
  chart.onkeydown = (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (move) point(current + move, chart.getBoundingClientRect().top);
    onPress(event, openCurrent);
  };
  chart.onpointerleave = chart.onblur = () => {
    cursor.setAttribute("width", 0);
    hideTooltip();
  };
}

// jumpMarks numbers the largest jumps on the chart. One that would cover a larger one stands beside it.
function jumpMarks(jumps, columnOf, columns, x, y, open) {
  const [radius, reach] = [9, 14]; // a finger gets more room than is drawn
  const placed = [];
  return jumps.map((jump, i) => {
    const at = columnOf(jump.place);
    const [tipX, tipY] = [x(at), y(columns[at].point.total)];
    let [cx, cy] = [tipX - radius, tipY - radius - 4];
    while (placed.some(([px, py]) => Math.hypot(px - cx, py - cy) < 2 * reach)) cx += tipX < x(0) + 6 * reach ? radius : -radius;
    placed.push([cx, cy]);
    const click = (event) => {
      event.stopPropagation();
      hideTooltip();
      open(jump.place + 1);
    };
    return svg("g", { class: "jump-mark", click },
      svg("line", { x1: cx, y1: cy, x2: tipX, y2: tipY }),
      svg("circle", { cx, cy, r: reach, class: "reach" }),
      svg("circle", { cx, cy, r: radius }),
      svg("text", { x: cx, y: cy + 4, "text-anchor": "middle" }, String(i + 1)));
  });
}

function describeRequest(point) {
  return [
    figureLine(requestName(point), tokens(point.total), "title"),
    kindLines(point),
    point.dollars && figureLine("Input cost", dollars(point.dollars)),
    point.jump && html("p", `${signed(point.jump.tokens)} since the one before. New: ${describeSources(point.jump, 3)}.`),
    point.scale < 0.95 && html("p", "Less was recorded than the log holds, so the parts are scaled down."),
    requestNotes(point),
  ];
}
