// Every element is made here, and a string only ever becomes a text node.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (name === "style") Object.entries(value).forEach(([property, text]) => element.style.setProperty(property, text));
    else if (value !== undefined) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

// html("p.note", {title: "…"}, "text") makes an element. The attributes may be left out.
function html(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  return fill(element, rest[0]?.constructor === Object ? rest.shift() : {}, rest);
}

const svg = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const refill = (element, ...children) => {
  element.replaceChildren();
  return fill(element, {}, children);
};

const card = (title, note, ...content) => html("section.card", html("header", html("h2", { tabindex: -1 }, title), html("p", note)), ...content);

const swatch = (color) => html("i.swatch", { style: { background: color } });

const figure = (label, value, note) => html("div.figure", html("span", label), html("strong", value), html("small", note));

const meter = (share, color) => html("span.meter", html("i", { style: { width: `${100 * share}%`, background: color } }));

// The width at which page.css leaves out minor columns.
const narrow = matchMedia("(max-width: 860px)");

// onPress acts on the keys that press a button.
function onPress(event, act) {
  if (event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  act();
}

// copyable is text to paste, with a button that copies it. Where the browser forbids that, the text is left selected.
function copyable(text) {
  const code = html("code", text);
  const button = html("button.copy", { "aria-live": "polite", click: copy, blur: () => refill(button, "Copy") }, "Copy");
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      refill(button, "Copied");
    } catch {
      getSelection().selectAllChildren(code);
      refill(button, document.execCommand("copy") ? "Copied" : "Selected");
    }
  }
  return html("div.copyable", code, button);
}

// onWidth draws once an element has a width, and again when that changes.
function onWidth(element, draw) {
  let drawn = 0;
  new ResizeObserver(() => {
    if (element.clientWidth && element.clientWidth !== drawn) draw((drawn = element.clientWidth));
  }).observe(element);
  return element;
}

const tooltip = html("div.tooltip", { role: "status", hidden: "" });

function showTooltip(x, y, ...content) {
  const gap = 14;
  refill(tooltip, ...content).hidden = false;
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  tooltip.style.left = `${Math.max(4, x + gap + width > innerWidth - gap ? x - gap - width : x + gap)}px`;
  tooltip.style.top = `${Math.max(4, Math.min(y + gap, innerHeight - height - 4))}px`;
}

function hideTooltip() {
  tooltip.hidden = true;
}

function switchTheme() {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
}

const topBar = (...links) => html("nav.top", html("b", "winnow"), links, html("button.theme", { click: switchTheme }, "Light / dark"));
