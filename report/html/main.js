// Shows the session that the address names, such as #3, or else the overview.

const sessions = [...document.querySelectorAll("script.summary")].map((block, i) => ({ ...JSON.parse(block.textContent), number: i + 1, block }));
const main = html("main");
const back = html("a", { href: "#" }, "← All sessions");
// The overview is kept, so that coming back finds it sorted, filtered and scrolled as it was.
let overview;
let overviewScroll = 0;

function route() {
  const session = sessions.length === 1 ? sessions[0] : sessions[location.hash.slice(1) - 1];
  if (overview?.isConnected) overviewScroll = scrollY;
  hideTooltip();
  back.hidden = !session || sessions.length === 1;
  document.title = `${session?.source ?? plural(sessions.length, "session")} · winnow`;
  if (session) refill(main, sessionPage({ ...session, ...JSON.parse(session.block.nextElementSibling.textContent) }));
  else refill(main, (overview ??= html("div", overviewPage(sessions))));
  scrollTo(0, session ? 0 : overviewScroll);
}

function switchTheme() {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
}

document.body.append(html("nav.top", html("b", "winnow"), back, html("button.theme", { click: switchTheme }, "Light / dark")), main, tooltip);
addEventListener("hashchange", route);
addEventListener("scroll", hideTooltip);
route();
