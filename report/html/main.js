// Shows the session that the address names, such as #3, or else the overview.

const sessions = [...document.querySelectorAll("script.summary")].map((element, i) => ({ ...JSON.parse(element.textContent), number: i + 1, element }));
const main = html("main");
const back = html("a", { href: "#" }, "← All sessions");
// The way back leads to the overview as it was left: sorted, filtered, scrolled, and with the keyboard on the same link.
let left = null;

const sections = html("span.sections");

// sectionButton leads to a card, under the first word of its title.
function sectionButton(card) {
  const heading = card.querySelector("h2");
  const click = () => {
    card.scrollIntoView();
    heading.focus({ preventScroll: true });
  };
  return html("button.link", { click }, heading.textContent.split(" ")[0]);
}

function route(event) {
  const session = sessions.length === 1 ? sessions[0] : sessions[address.page() - 1];
  if (session && main.dataset.page === "overview") {
    left = { scroll: scrollY, link: [...main.querySelectorAll("a")].indexOf(document.activeElement), number: session.number };
    back.href = new URL(event.oldURL).hash || "#";
  }
  hideTooltip();
  back.hidden = !session || sessions.length === 1;
  document.title = `${session?.source ?? plural(sessions.length, "session")} · winnow`;
  const page = session ? sessionPage(session) : overviewPage(JSON.parse(document.querySelector("script.overview").textContent));
  refill(main, page.content).dataset.page = session ? "session" : "overview";
  refill(sections, [...main.querySelectorAll(".card")].map(sectionButton));
  if (!session && address.page()) main.prepend(html("p.doubt", { role: "alert" }, `The link names session ${address.page()}, which is not in this page.`));
  if (!session && left && event && location.hash === back.hash) {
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

document.body.append(topBar(back, sections), main, tooltip);
history.scrollRestoration = "manual";
addEventListener("hashchange", route);
addEventListener("scroll", hideTooltip);
route();
