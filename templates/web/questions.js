// The question editors. They work without this, a page at a time. It previews while one types,
// and saves without leaving the page, so that a failure loses nothing.
"use strict";

(() => {
  const PAUSE = 300; // milliseconds after the last key
  const form = document.getElementById("editor");
  const fields = form.elements;
  const part = (id) => document.getElementById(id);
  const text = part("text");
  let edits = 0; // A reply is stale if there has been an edit since it was asked for.
  let timer, isPreviewing, isSaving, isUnsaved;

  function showWhatApplies() {
    for (const element of form.querySelectorAll("[data-when]")) {
      const [name, values] = element.dataset.when.split("=");
      const control = form.querySelector(`[name=${name}]:is(:checked, [hidden])`);
      element.hidden = !(values ? values.split("|").includes(control?.value) : control.value);
    }
    for (const box of form.querySelectorAll("[name=right]")) {
      box.type = fields.kind.value === "many" ? "checkbox" : "radio";
    }
  }

  // Someone who typed under the wrong language keeps their words.
  let language = fields.language?.value;
  function moveWords(now) {
    for (const from of now === "both" ? [] : form.querySelectorAll(`[name$=".${language}"]`)) {
      const to = fields[from.name.replace(/\w+$/, now)];
      if (!to.value) [to.value, from.value] = [from.value, ""];
    }
  }

  async function ask(action) {
    const body = new FormData(form);
    body.set("action", action);
    if (action !== "picture") body.delete("new_picture");
    try {
      const response = await fetch(location.href, { method: "POST", body, headers: { Accept: "application/json" } });
      return await response.json();
    } catch {
      return null; // The server is down, or does not know this browser.
    }
  }

  function show(reply, ...parts) {
    const focused = document.activeElement.id;
    for (const id of parts) part(id).innerHTML = reply.parts[id];
    if (focused) part(focused)?.focus({ preventScroll: true });
    if (parts.includes("messages")) {
      announce(part("messages").querySelector(".summary").textContent);
      markLines(reply.lines);
    }
  }

  function announce(words) {
    if (part("state").textContent !== words) part("state").textContent = words;
  }

  async function preview() {
    if (isPreviewing) return; // It asks again when its reply turns out to be stale.
    isPreviewing = true;
    const asked = edits;
    const reply = await ask("preview");
    isPreviewing = false;
    if (asked !== edits) preview();
    else if (reply) show(reply, "messages", "preview");
    else announce(form.dataset.unreachable);
  }

  function changed(pause = PAUSE) {
    edits += 1;
    showWhatApplies();
    clearTimeout(timer);
    timer = setTimeout(preview, pause);
  }

  function edited() {
    isUnsaved = true;
    part("saved")?.remove();
    // The language switch keeps only what differs from its default, and this default is the page's language.
    const chosen = form.querySelector("[name=language]:checked");
    if (chosen) Object.assign(chosen, { defaultChecked: false, checked: true });
    changed();
  }

  // Gives the reply, or null after showing why there is none.
  async function attempt(action) {
    const reply = await ask(action);
    if (reply?.go) return reply;
    if (reply) {
      show(reply, "failure");
    } else {
      const problem = Object.assign(document.createElement("p"), { className: "problem", role: "alert" });
      problem.textContent = form.dataset.unreachable;
      part("failure").replaceChildren(problem);
    }
    if (reply && !reply.failed) return reply;
    announce("");
    part("failure").focus();
    return null;
  }

  async function check() {
    clearTimeout(timer);
    const asked = edits;
    announce(form.dataset.checking);
    const reply = await attempt("check");
    if (reply && asked === edits) show(reply, "messages", "preview");
  }

  async function save(action) {
    if (isSaving) return;
    isSaving = true;
    const reply = await attempt(action);
    isSaving = Boolean(reply);
    if (!reply) return;
    isUnsaved = false;
    location.replace(reply.go);
  }

  async function addPicture() {
    const reply = fields.new_picture.checkValidity() && (await attempt("picture"));
    fields.new_picture.value = "";
    if (!reply) return;
    if (text) insert(text, `![](${reply.picture})`);
    else fields.picture.value = reply.picture;
    edited();
  }

  function insert(box, words) {
    box.focus();
    box.setRangeText(words, box.selectionStart, box.selectionEnd, "end");
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  form.addEventListener("input", ({ target, isTrusted }) => {
    if (target.name === "language" && isTrusted) moveWords(target.value);
    language = fields.language?.value;
    if (target.name.startsWith("shown_")) changed(0);
    else if (target.type !== "file") edited();
  });
  // Later than web.js, which judges the file's size.
  fields.new_picture?.addEventListener("change", () => setTimeout(addPicture));

  form.addEventListener("submit", (event) => {
    const action = event.submitter.value;
    if (action === "text") return;
    event.preventDefault();
    if (action === "check") return check();
    if (action === "no-picture") {
      fields.picture.value = "";
      fields.new_picture.focus();
      return edited();
    }
    if (action === "redraw") fields.draw.value = Number(fields.draw.value) + 1;
    if (action === "redraw" || action === "preview") changed(0);
    else save(action);
  });

  // The language switch and the text editor take the typed text along.
  addEventListener("submit", ({ target, submitter }) => {
    if (target.id === "language" || submitter?.value === "text") isUnsaved = false;
  });
  addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());

  let lastBox;
  form.addEventListener("focusin", ({ target }) => target.matches("textarea") && (lastBox = target));
  form.addEventListener("click", ({ target }) => {
    const { insert: words, line } = target.closest("button")?.dataset ?? {};
    const shown = [lastBox, ...form.querySelectorAll("textarea")].find((box) => box?.offsetParent);
    if (words) insert(shown, words);
    if (line) goToLine(Number(line));
  });

  // The text editor's line numbers.
  const gutter = form.querySelector(".gutter");

  function numberLines() {
    const count = text.value.split("\n").length;
    while (gutter.childElementCount > count) gutter.lastChild.remove();
    for (let line = gutter.childElementCount + 1; line <= count; line++) {
      gutter.appendChild(document.createElement("div")).textContent = line;
    }
    gutter.scrollTop = text.scrollTop;
  }

  function markLines(lines) {
    if (!text) return;
    numberLines();
    for (const number of gutter.querySelectorAll(".faulty")) number.className = "";
    for (const line of lines) gutter.children[line - 1]?.classList.add("faulty");
    describeLine();
  }

  // Under the box, and to a screen reader: the messages of the line that the caret is on.
  function describeLine() {
    const line = text.value.slice(0, text.selectionStart).split("\n").length;
    const found = [...form.querySelectorAll(`[data-line="${line}"]`)];
    const words = found.map((button) => `${button.textContent}: ${button.nextElementSibling.textContent}`).join("\n");
    if (part("on-line").textContent !== words) part("on-line").textContent = words;
  }

  function goToLine(line) {
    const start = text.value.split("\n", line - 1).reduce((sum, one) => sum + one.length + 1, 0);
    text.setSelectionRange(start, start);
    describeLine();
    text.focus();
    text.scrollTop = (line - 4) * gutter.firstChild.offsetHeight;
  }

  if (text) {
    for (const name of ["input", "scroll"]) text.addEventListener(name, numberLines);
    for (const name of ["keyup", "click"]) text.addEventListener(name, describeLine);
    markLines(JSON.parse(gutter.dataset.lines));
  }
  // As radio buttons, they could not take back the several ticks that the language switch kept.
  for (const box of form.querySelectorAll("[name=right]")) box.type = "checkbox";
  addEventListener("DOMContentLoaded", showWhatApplies);
  if ("check" in form.dataset) check();
})();
