// The context as nested boxes: kind, then source, then result or block.

const mostBoxes = 120; // among one box's children; the rest share a box that opens too

// A view says what a box's area is.
const mapViews = [
  { name: "Context now", ofKind: (s, kind) => s.by_kind[kind], ofRow: (row) => (row.live ? row.tokens : 0), ofSource: (source) => source.tokens },
  {
    name: "All requests",
    ofKind: (s, kind) => sum(detailOf(s).requests, (request) => Math.max(0, request.by_kind[kind] ?? 0)),
    ofRow: sentTokens,
    ofSource: (source) => source.resent_tokens,
  },
];

function mapTree(session, view) {
  const leaf = (row) => ({ name: shortCall(row, 1) || `Step ${row.step}`, size: view.ofRow(row), kind: row.kind, row });
  const listed = groupsOf(detailOf(session).rows, sourceKey).map((same) => branch(same[0].name || "(no call)", same[0].kind, same.map(leaf)));
  const unlogged = session.by_source.filter((source) => source.kind === "unlogged").map((source) => ({ ...source, size: view.ofSource(source) }));
  return branch("Everything", "", kinds.map((kind) => {
    const [size, sources] = [view.ofKind(session, kind), [...listed, ...unlogged].filter((node) => node.kind === kind && node.size > 0)];
    const rest = { name: "Not listed", size: size - sum(sources, (node) => node.size), kind }; // such as what --top left out
    if (sources.length === 1 && rest.size <= 0 && kind !== "tool_result") return { ...sources[0], name: kindNames[kind] };
    return sources.length ? branch(kindNames[kind], kind, [...sources, rest]) : { name: kindNames[kind], kind, size };
  }));
}

function branch(name, kind, nodes) {
  const children = nodes.filter((node) => node.size > 0).sort((a, b) => b.size - a.size);
  return { name, kind, children, size: sum(children, (node) => node.size) };
}

function visibleChildren({ children, kind }) {
  if (children.length <= mostBoxes + 1) return children;
  const rest = branch(`${exact(children.length - mostBoxes)} smaller`, kind, children.slice(mostBoxes));
  return [{ ...rest, closed: true }, ...children.slice(0, mostBoxes)].sort((a, b) => b.size - a.size);
}

// squarify fills a rectangle with strips of boxes, ending each strip before its boxes would get thinner.
function squarify(nodes, width, height) {
  const scale = (width * height) / sum(nodes, (node) => node.size);
  const boxes = [];
  for (let start = 0, x = 0, y = 0; start < nodes.length; ) {
    const upright = width - x >= height - y;
    const side = upright ? height - y : width - x;
    let [end, area, best] = [start, 0, Infinity];
    for (; end < nodes.length; end++) {
      const square = ((area + nodes[end].size * scale) / side) ** 2;
      const thinness = Math.max((nodes[start].size * scale) / square, square / (nodes[end].size * scale));
      if (thinness > best) break;
      [area, best] = [area + nodes[end].size * scale, thinness];
    }
    const depth = area / side;
    for (let along = 0; start < end; start++) {
      const length = (nodes[start].size * scale) / depth;
      boxes.push(upright ? [nodes[start], x, y + along, depth, length] : [nodes[start], x + along, y, length, depth]);
      along += length;
    }
    if (upright) x += depth;
    else y += depth;
  }
  return boxes;
}

function mapCard(session, showRows) {
  const [area, trail, views] = [html("div.map", { pointerleave: hideTooltip }), html("nav.trail"), html("div.switch")];
  let path;

  function choose(view) {
    refill(views, mapViews.map((each) => html("button", { "aria-pressed": each === view, click: () => choose(each) }, each.name)));
    zoom([mapTree(session, view)]);
  }

  function zoom(to) {
    const byKeyboard = area.contains(document.activeElement) || trail.contains(document.activeElement);
    path = to;
    hideTooltip();
    refill(trail, path.map((node, i) => html("button", { click: () => zoom(path.slice(0, i + 1)) }, node.name, " ", html("b", tokens(node.size)))));
    refill(area, area.clientWidth && boxesOf(path, area.clientWidth, area.clientHeight));
    if (byKeyboard) trail.lastChild.focus({ preventScroll: true });
  }

  function boxesOf(above, width, height) {
    const [gap, header] = [2, 22];
    return squarify(visibleChildren(above.at(-1)), width + gap, height + gap).map(([node, x, y, w, h]) => {
      [w, h] = [w - gap, h - gap];
      if (w < 1 || h < 1) return null;
      const here = [...above, node];
      const nests = node.children && !node.closed && (above === path || node.kind === "tool_result") && w > 56 && h > 2 * header;
      const open = () => {
        if (node.children) zoom(here);
        else if (node.row && above === path) showRows({ source: sourceKey(node.row), row: node.row.ref });
        else if (above.length > path.length) zoom(above);
      };
      const describe = (event) => showTooltip(event.clientX, event.clientY, describeBox(node, path[0].size));
      const style = { left: `${x}px`, top: `${y}px`, width: `${w}px`, height: `${h}px`, "--color": node.row?.error ? "var(--failed)" : kindColor(node.kind) };
      return html(`div.box.${nests ? "group" : "leaf"}.${node.closed ? "rest" : ""}`, { style },
        html("button", { click: open, pointermove: describe, tabindex: above === path ? 0 : -1, "aria-label": `${node.name}, ${tokens(node.size)} tokens` },
          w > 44 && h > 19 && [html("span", node.name), (w > 110 || (!nests && h > 38)) && html("b", tokens(node.size))]),
        nests && html("div.inside", boxesOf(here, w - 3 * gap, h - header - 1.5 * gap)));
    });
  }

  choose(mapViews[0]);
  const note = "Choose a box to zoom in, and the smallest to read it. Failed results are red.";
  return card("Map of the tokens", note, html("div.bar", trail, views), onWidth(area, () => zoom(path)));
}

function describeBox({ name, size, row }, whole) {
  return [
    figureLine(row ? rowName(row) : name, `${tokens(size)} · ${percent(size, whole)}`, "title"),
    row?.call && html("p", row.call),
    row && html("p", `Step ${row.step}, sent ${plural(row.resent, "time")}${row.error ? ", failed" : ""}`),
  ];
}
