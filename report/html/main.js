// Shows the session that the address names, such as #3, or else the overview.

const sessions = [...document.querySelectorAll("script.summary")].map((element, i) => ({ ...JSON.parse(element.textContent), number: i + 1, element }));
const main = html("main");
const back = html("a", { href: "#" }, "← All sessions");
// The way back leads to the overview as it was left: sorted, filtered, scrolled, and with the keyboard on the same link.
let left = null;

function route(event) {
  const session = sessions.length === 1 ? sessions[0] : sessions[address.page() - 1];
  if (session && main.dataset.page === "overview") {
    left = { scroll: scrollY, link: [...main.querySelectorAll("a")].indexOf(document.activeElement), number: session.number };
    back.href = new URL(event.oldURL).hash || "#";
  }
  hideTooltip();
  back.hidden = !session || sessions.length === 1;
  document.title = `${session?.source ?? plural(sessions.length, "session")} · winnow`;
  const page = session ? sessionPage(session) : overviewPage(sessions, JSON.parse(document.querySelector("script.overview").textContent));
  refill(main, page.content).dataset.page = session ? "session" : "overview";
  if (!session && left && event) {
    scrollTo(0, left.scroll);
    (main.querySelectorAll("a")[left.link] ?? main.querySelector(`a[href='#${left.number}']`))?.focus({ preventScroll: true });
  } else if (address.get("row")) {
    page.reveal();
  } else if (event) {
    scrollTo(0, 0);
    main.querySelector("h1").focus({ preventScroll: true });
  }
  return page;
}

function switchTheme() {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
}

document.body.append(html("nav.top", html("b", "winnow"), back, html("button.theme", { click: switchTheme }, "Light / dark")), main, tooltip);
history.scrollRestoration = "manual";
addEventListener("hashchange", route);
addEventListener("scroll", hideTooltip);
route();
