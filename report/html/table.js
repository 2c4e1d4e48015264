// A table that sorts and filters all of its rows, and draws only the first of them.

// A column has a title, a value to sort by, and perhaps a cell to show in its place and a width.
// Its classes say how it is set: number, wide, or minor to be left out on a narrow screen.
function sortableTable({ rows, columns, sortBy, noun, searchText, expand, firstRows = 15 }) {
  const moreRows = 200;
  columns = columns.filter((column) => rows.some((row) => column.value(row) !== undefined));
  let sorted = columns.find((column) => column.title === sortBy) ?? columns[0];
  let [descending, shown, query, only] = [true, firstRows, "", null];
  const [body, footer] = [html("tbody"), html("div.more")];
  const heads = columns.map((column) => html(`th.${column.classes}`, { scope: "col", style: { width: column.width ?? "" } }, html("button", { click: () => sort(column) }, column.title)));
  const search = searchText && html("input", { type: "search", placeholder: `Filter ${noun}s`, "aria-label": `Filter ${noun}s`, input: () => filter(search.value) });

  function sort(column) {
    [descending, sorted] = [column === sorted ? !descending : column.classes.includes("number"), column];
    draw();
  }

  function filter(text, rowsOnly = null) {
    [search.value, query, only, shown] = [text, text.trim().toLowerCase(), rowsOnly, firstRows];
    draw();
  }

  function draw() {
    const order = (a, b) => (typeof a === "string" ? a.localeCompare(b) : (a ?? 0) - (b ?? 0));
    const matching = (only ?? rows.filter((row) => !query || searchText(row).toLowerCase().includes(query)))
      .toSorted((a, b) => (descending ? -1 : 1) * order(sorted.value(a), sorted.value(b)));
    heads.forEach((head, i) => head.setAttribute("aria-sort", columns[i] !== sorted ? "none" : descending ? "descending" : "ascending"));
    refill(body, matching.slice(0, shown).map(drawRow));
    const more = () => {
      shown += moreRows;
      draw();
    };
    refill(footer,
      matching.length > shown && html("button", { click: more }, `Show ${Math.min(moreRows, matching.length - shown)} more`),
      only && html("button", { click: () => filter("") }, "Show all"),
      rows.length > Math.min(shown, matching.length) && `${exact(Math.min(shown, matching.length))} of ${plural(only ? rows.length : matching.length, noun)}`);
  }

  function drawRow(row) {
    const line = html("tr", columns.map((column) => html(`td.${column.classes}`, column.cell ? column.cell(row) : String(column.value(row)))));
    if (!expand) return line;
    let detail;
    const toggle = () => {
      detail ??= html("tr.detail", html("td", { colspan: heads.filter((head) => head.offsetWidth).length }, expand(row)));
      if (detail.isConnected) detail.remove();
      else line.after(detail);
      line.setAttribute("aria-expanded", detail.isConnected);
    };
    return fill(line, { tabindex: 0, "aria-expanded": false, click: toggle, keydown: (event) => event.key === "Enter" && toggle() }, []);
  }

  draw();
  const element = html("div.table", search, html("table", html("thead", html("tr", heads)), body), footer);
  // show narrows the table to some of its rows, and opens the first.
  const show = (some) => {
    filter("", some);
    body.firstChild.click();
    body.firstChild.focus({ preventScroll: true });
    element.scrollIntoView({ block: "center" });
  };
  return { element, show };
}

const numberColumn = (title, value, word = exact, classes = "") => ({ title, value, cell: (row) => word(value(row)), classes: `number.${classes}` });

// sizeColumn is a number of tokens with a bar beside it.
function sizeColumn(title, rows, value) {
  const largest = most(rows, value) || 1;
  return { title, value, cell: (row) => [meter(value(row) / largest), html("b", tokens(value(row)))], classes: "number.size" };
}

// firstSort is the column to rank by, after the report's --sort.
function firstSort(rows, cost, bySize, bySent) {
  if (document.body.dataset.sort !== "cost") return bySize;
  return rows.some(cost) ? "Cost" : bySent;
}
