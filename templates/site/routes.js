// Addresses, the Back button and the tabs. An address is #SCREEN?NAME=VALUE.

const TABS = ["study", "mocks", "notebook", "progress"];
const scrolled = new Map(); // By depth in the history.
let visit = { depth: -1 }; // What the history keeps for the screen on show.

function address(screen, values = {}) {
  const query = String(new URLSearchParams(Object.entries(values).filter(([, value]) => value)));
  return `#${screen}${query && "?"}${query}`;
}

function addressed() {
  const [name, query] = location.hash.slice(1).split("?");
  return [Object.hasOwn(SCREENS, name) ? name : "study", Object.fromEntries(new URLSearchParams(query))];
}

function remember(changes) {
  Object.assign(visit, changes);
  keepInHistory(visit);
}

function go(hash, replaces = hash === location.hash) {
  history[replaces ? "replaceState" : "pushState"]({ depth: visit.depth + !replaces }, "", hash);
  route("moved");
}

const goBack = () => (visit.depth > 0 ? history.back() : go("#study", true));

// A screen's function loads what it needs, and gives the function that shows it. So a slow one
// cannot draw over a screen that the student has since gone to.
async function route(why) {
  scrolled.set(visit.depth, scrollY);
  const thisVisit = (visit = history.state ?? { depth: visit.depth + 1 });
  remember({});
  const [screen, values] = addressed();
  const slow = setTimeout(() => visit === thisVisit && showMessage(say("study.loading")), 400);
  let show;
  try {
    show = await SCREENS[screen](values);
  } catch (error) {
    if (!(error instanceof MissingFile)) throw error;
    show = showUnloaded;
  } finally {
    clearTimeout(slow);
  }
  if (visit !== thisVisit) return;
  if (!show) return go("#study", true); // The address is of something that this site lacks.
  showTabs(screen);
  if (why === "moved") scrollTo(0, 0);
  const focused = show();
  if (why === "returned") scrollTo(0, scrolled.get(visit.depth) ?? 0);
  if (why === "moved" && focused) focused.focus();
  else if (why === "moved" || why === "returned") ($("#heading") ?? $("#marks h2") ?? $("h1")).focus({ preventScroll: true });
}

function showMessage(text, ...bar) {
  showTabs(null);
  showScreen({ title: data.title, back: goBack, content: h("p", { class: "empty", role: "status" }, text), bar });
}

// The site may have been rebuilt since this page was loaded, in which case a reload mends it.
function showUnloaded() {
  showMessage(say("study.unloaded"), button(say("study.try_again"), () => location.reload(), { class: "main" }));
  offline.reloadIfRebuilt();
}

function showTabs(screen) {
  $("#tabs").hidden = !TABS.includes(screen);
  if ($("#tabs").hidden) return;
  const notes = notesIn().length;
  $("#tabs").replaceChildren(...TABS.map((tab) => h("a", { href: address(tab), "aria-current": tab === screen && "page" },
    icon(tab), h("span", {}, say(`study.${tab}`)), tab === "notebook" && notes > 0 && h("b", { class: "badge" }, notes))));
}

// A line of a list that leads somewhere.
function row(href, title, detail, lead) {
  return h("li", {}, h("a", { href }, lead, h("span", { class: "text" }, h("strong", {}, title), detail && h("span", { class: "small" }, detail)), icon("on")));
}

const rows = (...items) => h("ul", { class: "card rows" }, items);
const section = (title, ...content) => h("section", {}, h("h2", {}, title), content);
const mainLink = (href, text) => h("a", { class: "button main", href }, text);

const SCREENS = {
  study: studyScreen,
  browse: browseScreen,
  practise: roundScreen,
  mocks: mocksScreen,
  rules: rulesScreen,
  sitting: sittingScreen,
  review: reviewScreen,
  notebook: notebookScreen,
  progress: progressScreen,
  lessons: lessonsScreen,
  lesson: lessonScreen,
  terms: termsScreen,
  notes: notesScreen,
};

// What another tab has changed is shown at once, unless the student is reading or typing here.
function refresh(key) {
  const [screen, { id }] = addressed();
  const isSitting = ["sitting", "review"].includes(screen) && (!key || key === store.sittingKey(id));
  if (isSitting || !$("#tabs").hidden) route("changed");
}

async function startSite() {
  try {
    new DecompressionStream("deflate-raw");
  } catch {
    return showWarning(data.oldBrowser);
  }
  await openCatalogue();
  history.scrollRestoration = "manual";
  store.load();
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.hash);
  });
  addEventListener("popstate", () => route("returned"));
  addEventListener("storage", ({ key }) => {
    if (key === null) store.load();
    else if (key.startsWith(`${SITE_NAME}progress `)) store.read(key);
    else return;
    refresh(key);
  });
  // A page that the browser had set aside has missed those events.
  addEventListener("pageshow", ({ persisted }) => persisted && (store.load(), refresh()));
  route("opened");
  setInterval(handInOverdue, 1000);
  offline.start();
}
