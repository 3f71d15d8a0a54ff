// Sends the form as it is edited, and shows the reply. Nothing is calculated here.
"use strict";

{
  const PAUSE = 150; // ms without a key before asking
  const form = document.getElementById("numbers");
  const problem = document.getElementById("problem");
  const example = new FormData(form);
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

  function show({ html, problem: text, field, row }) {
    for (const input of form.querySelectorAll("[aria-invalid]")) input.ariaInvalid = null;
    if (field) document.getElementsByName(field)[row]?.setAttribute("aria-invalid", "true");
    form.closest("main").classList.toggle("stale", Boolean(text));
    const hasResults = document.querySelector(".worked");
    problem.textContent = !text ? "" : hasResults ? `${text} ${problem.dataset.stale}` : text;
    if (!html) return;
    const holder = document.createElement("template");
    holder.innerHTML = html;
    patch(holder.content);
  }

  document.addEventListener("input", ({ target }) => {
    if (target.form !== form) return;
    clearTimeout(timer);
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
      for (const name of new Set(example.keys())) {
        const inputs = document.getElementsByName(name);
        inputs[0].removeAttribute("max"); // A shorter table may have shortened the slider.
        example.getAll(name).forEach((text, row) => inputs[row] && (inputs[row].value = text));
      }
      ask(example);
    }
  });
}
