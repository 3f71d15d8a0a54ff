// The frame that every screen is shown in, and the helpers that build one.

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

// What Python put in the page: its words, and the paper's rules or the site's packed catalogue.
const data = JSON.parse($("#page-data").textContent);

// A sentence of templates/wording/. One with a `count` of 1 may have a wording of its own.
function say(key, values = {}) {
  const sentence = (values.count === 1 && data.words[`${key}_one`]) || data.words[key];
  return sentence.replace(/{{ (\w+) }}/g, (_, name) => values[name]);
}

const present = (nodes) => nodes.flat(Infinity).filter((node) => node || node === 0);

// An element. Text among its children is always text, never markup.
function h(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made[name] = value;
    else if (value !== false && value != null) made.setAttribute(name, value);
  }
  made.append(...present(children));
  return made;
}

// Only for markup that Python wrote.
const fromHtml = (html) => Object.assign(document.createElement("template"), { innerHTML: html }).content;
const icon = (name) => fromHtml(`<svg class="icon" aria-hidden="true"><use href="#icon-${name}"/></svg>`).firstChild;
const button = (text, onclick, attributes = {}) => h("button", { type: "button", onclick, ...attributes }, text);

// `tools` go beside the title, and `bar` at the bottom, under the thumb. `back` is a function.
function showScreen({ title, back, tools = [], content, bar = [] }) {
  $("#sheet").close();
  document.title = title === data.title ? title : `${title} · ${data.title}`;
  const leave = back && button(icon("back"), back, { class: "plain", id: "back", "aria-label": say("practice.back") });
  $("#top").replaceChildren(...present([leave, h("h1", { tabindex: -1 }, title), tools]));
  $("#screen").replaceChildren(...present([content]));
  document.body.classList.toggle("asking", Boolean($("#question")));
  showBar(bar);
}

function showBar(buttons) {
  $("#bar").replaceChildren(...present(buttons));
  $("#bar").hidden = !$("#bar").firstChild;
}

function focusOn(selector, fromTop = true) {
  $(selector).focus({ preventScroll: true });
  if (fromTop) scrollTo(0, 0);
  else $(selector).scrollIntoView({ block: "nearest" });
}

// A dialog that rises from the bottom of a phone's screen.
function openSheet(title, ...content) {
  const sheet = $("#sheet");
  const close = button(icon("close"), () => sheet.close(), { class: "plain", "aria-label": say("practice.close") });
  sheet.replaceChildren(h("div", {}, h("div", { class: "heading" }, h("h2", { id: "sheet-title" }, title), close), content));
  if (!sheet.open) sheet.showModal();
}

function confirmFirst(title, content, no, yes, then) {
  const agree = () => {
    $("#sheet").close();
    then();
  };
  openSheet(title, content, h("div", { class: "actions" }, button(no, () => $("#sheet").close()), button(yes, agree, { class: "main", id: "confirmed" })));
}

// For a screen reader, without moving its focus.
const announce = (text) => ($("#live").textContent = text);

function showWarning(text) {
  $("#unsaved").hidden = !text;
  if ($("#unsaved").textContent !== text) $("#unsaved").textContent = text;
}

// A bar from 0 to 100, with a line at each of `marks`. The text beside it says the same.
function meter(percent, marks = [], tone = "") {
  const lines = marks.filter(Boolean).map((mark) => h("i", { style: `left:${mark}%` }));
  return h("span", { class: `meter ${tone}`, "aria-hidden": "true" }, h("b", { style: `width:${Math.max(percent, 0)}%` }), lines);
}

// A formula or table that is wider than the screen has to scroll by keyboard too.
function reachWideParts() {
  for (const part of $$("#screen :is(.formula, .table):not([tabindex])")) {
    if (part.scrollWidth > part.clientWidth) part.tabIndex = 0;
  }
}

function startFrame() {
  // After a tap on a button or a link, the page takes no other tap for a moment: see #tap-guard.
  addEventListener("click", ({ target, detail }) => {
    if (!detail || !target.closest("button:not(.key), a")) return; // `detail` is 0 for a key.
    $("#tap-guard")?.remove();
    ($("#sheet[open]") ?? document.body).append(h("div", { id: "tap-guard" }));
  });
  $("#sheet").onclick = ({ target }) => target === $("#sheet") && $("#sheet").close();
  let timer;
  const soon = () => (clearTimeout(timer), (timer = setTimeout(reachWideParts, 50)));
  new MutationObserver(soon).observe($("#screen"), { childList: true, subtree: true, attributeFilter: ["open", "class"] });
  document.fonts.addEventListener("loadingdone", soon);
  addEventListener("resize", soon);
}
