// A table that sorts and searches all of its rows, and draws only the first of them. Its state is in the address.

// A column has a title, a value to sort by, and perhaps a cell to show in its place.
// Its classes say how it is set: number, wide, minor to be left out on a narrow screen, or extra to be shown only on a wide one.
//
// The table's name opens its keys in the address. Rows are given as a function, which draw calls again.
// Where rows have a key, they open to what expand makes of them.
function sortableTable({ name, rows, columns, sortBy, noun, searchText, tools, summary, key, expand, firstRows = 15 }) {
  const moreRows = 200;
  const own = (choice) => (name ? `${name}-${choice}` : choice);
  const get = (choice) => address.get(own(choice));
  const set = (changes) => address.set(Object.fromEntries(Object.entries(changes).map(([choice, value]) => [own(choice), value])));
  const slug = (column) => column.title.toLowerCase().replaceAll(" ", "-");
  const startsDescending = (column) => column.classes.includes("number");

  const [body, footer, totals] = [html("tbody"), html("div.more"), html("p.totals", { role: "status" })];
  const heads = columns.map((column) => html(`th.${column.classes}`, { scope: "col" }, html("button", { click: () => sort(column) }, column.title)));
  // A narrow screen hides some columns, so a list offers them all.
  const sorter = html("select.sorter", { "aria-label": `Sort ${noun}s`, change: () => sort(columns[sorter.selectedIndex]) },
    columns.map((column) => html("option", `Sort by ${column.title.toLowerCase()}`)));
  const search = searchText && html("input", { type: "search", placeholder: "Search", "aria-label": `Search ${noun}s`, input: () => reset({ q: search.value }) });
  const opened = new Set([get("row")]);
  let matching = [];

  function order() {
    const column = columns.find((each) => slug(each) === get("sort")) ?? columns.find((each) => each.title === sortBy) ?? columns[0];
    return { column, descending: get("order") ? get("order") === "down" : startsDescending(column) };
  }

  function sort(column) {
    const now = order();
    const descending = column === now.column ? !now.descending : startsDescending(column);
    reset({ sort: slug(column), order: descending ? "down" : "up" });
  }

  // reset makes some choices, and goes back to the first rows with none open.
  function reset(changes) {
    opened.clear();
    opened.add(changes.row);
    set({ shown: "", row: "", ...changes });
    draw();
  }

  function draw() {
    const { column, descending } = order();
    const compare = (a, b) => (typeof a === "string" ? a.localeCompare(b) : (a ?? 0) - (b ?? 0));
    const query = search ? get("q").trim().toLowerCase() : "";
    matching = rows().filter((row) => !query || searchText(row).toLowerCase().includes(query))
      .sort((a, b) => (descending ? -1 : 1) * compare(column.value(a), column.value(b)));
    const shown = Math.min(matching.length, Math.max(Number(get("shown")) || firstRows, 1 + indexOf(get("row"))));

    if (search && search.value !== get("q")) search.value = get("q");
    sorter.selectedIndex = columns.indexOf(column);
    heads.forEach((head, i) => head.setAttribute("aria-sort", columns[i] !== column ? "none" : descending ? "descending" : "ascending"));
    refill(totals, summary?.(matching));
    refill(body, matching.slice(0, shown).map(drawRow));
    refill(footer, matching.length > shown && [
      html("button", { click: () => showMore(shown) }, `Show ${Math.min(moreRows, matching.length - shown)} more`),
      `${exact(shown)} of ${plural(matching.length, noun)} shown`,
    ]);
  }

  const indexOf = (wanted) => (key && wanted ? matching.findIndex((row) => key(row) === wanted) : -1);
  const lineAt = (index) => body.querySelectorAll(":scope > tr:not(.detail)")[index];

  // showMore moves the keyboard to the first new row, since the button that had it is gone.
  function showMore(shown) {
    set({ shown: shown + moreRows });
    draw();
    (lineAt(shown).querySelector("a") ?? lineAt(shown)).focus();
  }

  // A hidden column still counts towards a span, and would take room from the wide one.
  const span = () => heads.filter((head) => head.offsetWidth).length || 1;

  function drawRow(row) {
    const cells = columns.map((column) => html(`td.${column.classes}`, column.cell ? column.cell(row) : String(column.value(row))));
    const line = html("tr", { tabindex: -1 }, cells);
    if (!expand) return line;

    const drawDetail = () => html("tr.detail", html("td", { colspan: span() }, expand(row)));
    let detail = opened.has(key(row)) && drawDetail();
    const toggle = () => {
      if (detail) detail.remove();
      detail = !detail && drawDetail();
      if (detail) line.after(detail);
      opened[detail ? "add" : "delete"](key(row));
      line.setAttribute("aria-expanded", Boolean(detail));
      set({ row: [...opened].findLast(Boolean) });
    };
    const click = (event) => event.target.closest("a") || toggle();
    const keydown = (event) => event.target === line && onPress(event, toggle);
    return [fill(line, { tabindex: 0, "aria-expanded": Boolean(detail), click, keydown }, []), detail];
  }

  // reveal brings the row that the address names into view, or else the table, and gives it the keyboard.
  function reveal() {
    const line = lineAt(Math.max(0, indexOf(get("row"))));
    element.scrollIntoView();
    line?.focus({ preventScroll: true });
    if (indexOf(get("row")) < 0) return;
    (line?.nextSibling ?? line)?.scrollIntoView({ block: "nearest" });
    line?.scrollIntoView({ block: "nearest" });
  }

  const element = html("div.table", html("div.tools", tools, search, sorter), totals, html("table", html("thead", html("tr", heads)), body), footer);
  onWidth(element, () => body.querySelectorAll(":scope > .detail > td").forEach((cell) => (cell.colSpan = span())));
  draw();
  return { element, reset, reveal };
}

const numberColumn = (title, value, word = exact, classes = "") => ({ title, value, cell: (row) => word(value(row)), classes: `number.${classes}` });

// sizeColumn is a number of tokens with a bar beside it.
function sizeColumn(title, rows, value, color = () => "tool_result") {
  const largest = most(rows, value) || 1;
  return { title, value, cell: (row) => [meter(value(row) / largest, kindColor(color(row))), html("b", tokens(value(row)))], classes: "number.size" };
}

// costColumns are what some rows took of all requests, in tokens and, where a price is known, in dollars. A narrow screen shows the last.
function costColumns(rows, sent, cost, title = "Sent in all") {
  if (!rows.some(cost)) return [numberColumn(title, sent, tokens)];
  return [numberColumn(title, sent, tokens, "extra"), numberColumn("Cost", cost, dollars)];
}

// firstSort is the column to rank by, after the report's --sort.
function firstSort(rows, cost, bySize, bySent) {
  if (document.body.dataset.sort !== "cost") return bySize;
  return rows.some(cost) ? "Cost" : bySent;
}
