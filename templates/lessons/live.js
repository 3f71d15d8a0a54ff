// Sends the form as it is edited, and shows the reply. Nothing is calculated here.
"use strict";

{
  const PAUSE = 150; // ms without a key before asking
  const form = document.getElementById("numbers");
  const problem = document.getElementById("problem");
  const offline = document.getElementById("offline"); // The link that saves a lesson.
  const example = new FormData(form);
  const STORE = `examsmith:${location.pathname}:${form.dataset.example ?? ""}`;
  let worked = example; // The last numbers that gave results.
  let timer;
  let asked = 0; // Replies may overtake one another: only that to the latest edit is shown.

  async function ask(values) {
    clearTimeout(timer);
    const mine = ++asked;
    let reply;
    try {
      const body = new URLSearchParams(values);
      reply = await (await fetch(form.action, { method: "POST", body })).json();
    } catch {
      reply = { problem: problem.dataset.noReply };
    }
    if (mine === asked) show(reply);
  }

  function show({ html, problem: text, typeset, fields = [], row }) {
    for (const input of form.querySelectorAll("[aria-invalid]")) input.ariaInvalid = null;
    for (const field of fields) document.getElementsByName(field)[row]?.setAttribute("aria-invalid", "true");
    form.closest("main").classList.toggle("stale", Boolean(text));
    const hasResults = document.querySelector(".worked");
    if (typeset) problem.innerHTML = typeset;
    else problem.textContent = text ?? "";
    if (text && hasResults) problem.append(` ${problem.dataset.stale}`);
    if (!html) return;
    const holder = document.createElement("template");
    holder.innerHTML = html;
    patchParts(holder.content);
    worked = new FormData(form);
    if (offline) offline.search = new URLSearchParams(worked);
    keep();
  }

  function fill(values) {
    for (const name of new Set(values.keys())) {
      const inputs = document.getElementsByName(name);
      inputs[0]?.removeAttribute("max"); // A shorter table may have shortened the slider.
      values.getAll(name).forEach((text, row) => inputs[row] && (inputs[row].value = text));
    }
  }

  // The tab keeps the numbers, so that a reload or a switch of language loses nothing.
  function keep() {
    try {
      sessionStorage.setItem(STORE, JSON.stringify([[...worked], [...new FormData(form)]]));
    } catch {} // Where storage is blocked, the page works without it.
  }

  // First the numbers that worked, which bring back the rows; then anything half typed over them.
  async function restore() {
    let sound, typed;
    try {
      [sound, typed] = JSON.parse(sessionStorage.getItem(STORE)).map((pairs) => new URLSearchParams(pairs));
    } catch {
      return;
    }
    fill(sound);
    await ask(sound);
    if (asked > 1 || String(typed) === String(sound)) return;
    typed.delete("stop"); // The reply has placed the slider.
    fill(typed);
    keep();
    ask(new FormData(form));
  }

  document.addEventListener("input", ({ target }) => {
    if (target.form !== form) return;
    clearTimeout(timer);
    keep();
    if (target.type === "range") return slide();
    asked++;
    timer = setTimeout(() => ask(new FormData(form)), PAUSE);
  });

  // While the slider is dragged, one request is under way at a time, and the last stop is asked last.
  let sliding = 0;
  async function slide() {
    if (sliding++) return;
    for (let seen = 0; seen < sliding; ) {
      seen = sliding;
      await ask(new FormData(form));
    }
    sliding = 0;
  }

  // A one-line field would run the lines of a pasted column together.
  form.addEventListener("paste", (event) => {
    const { target } = event;
    const lines = event.clipboardData.getData("text").trim().split(/\s*[\r\n]\s*/);
    if (lines.length < 2 || !target.matches("input")) return;
    event.preventDefault();
    if (target.closest("td")) return pasteDown(target, lines);
    target.setRangeText(lines.join("; "), target.selectionStart, target.selectionEnd, "end");
    target.dispatchEvent(new Event("input", { bubbles: true }));
  });

  // In a lesson's table, a column fills the cells from there down, and adds the rows that it needs.
  async function pasteDown(cell, lines) {
    const column = () => [...document.getElementsByName(cell.name)];
    const first = column().indexOf(cell);
    const rows = first + lines.length;
    if (rows > column().length) {
      const values = new URLSearchParams(worked);
      values.set("rows", rows);
      await ask(values);
    }
    if (rows > column().length) return show({ problem: problem.dataset.manyRows });
    lines.forEach((text, i) => (column()[first + i].value = text));
    ask(new FormData(form));
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    ask(new FormData(form));
  });

  form.addEventListener("click", ({ target }) => {
    const values = new FormData(form);
    if (target.matches('[data-rows][aria-disabled="false"]')) {
      values.set("rows", target.dataset.rows);
      ask(values);
    } else if (target.matches("[data-reset]")) {
      fill(example);
      ask(example);
    }
  });

  restore();
}
