// The editor's form works without this. With it, an edit is saved as it is made, and only what
// changed is put into the page, so that focus and scrolling stay where they are.
//
// html/patch.js does that. The content of an element with `data-keep` is left alone.
// A field with `data-unsaved` is no part of the draft: it keeps its value, and goes with every request.
"use strict";

(() => {
  const form = document.getElementById("editor");
  const byId = (id) => document.getElementById(id);
  const FIELD = "input:not([type=hidden]), select";
  const PREVIEW_DELAY = 400; // milliseconds without an edit
  let queue = Promise.resolve();
  let isFinishing = false;
  // Leaving a field saves it. If that is refused, the click or key that left it must do no more:
  // it might finish a paper that another tab has changed, or leave the page with the message.
  let refusals = 0;
  let refusalsSeen = 0;
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (refusalsSeen = refusals), true);
  // A screen reader's click comes with neither of those.
  addEventListener("click", () => setTimeout(() => form.hasAttribute("aria-busy") || (refusalsSeen = refusals)));

  const fields = () => [...form.querySelectorAll(FIELD)];
  const valueOf = (field) => (field.type === "checkbox" ? (field.checked ? field.value : "0") : field.value);

  function savedValue(field) {
    if (field.type === "checkbox") return field.defaultChecked ? field.value : "0";
    return field.options ? (field.querySelector("[selected]") ?? field.options[0]).value : field.defaultValue;
  }

  const isEdited = (field) => valueOf(field) !== savedValue(field);
  const isOfDraft = (field) => !("unsaved" in field.dataset);

  async function pageAt(address, options) {
    const response = await fetch(address, options);
    return [response, new DOMParser().parseFromString(await response.text(), "text/html")];
  }

  // `saved` has the values that the server has just taken.
  function patchForm(fresh, saved) {
    patchNode(form, fresh, (old, now) => {
      if (old.matches(FIELD)) patchField(old, now, saved);
      return (old.matches(FIELD) || "keep" in old.dataset) && old;
    });
  }

  function patchField(old, fresh, saved) {
    if (!isOfDraft(old)) {
      const chosen = old.value;
      if (old.options && !old.isEqualNode(fresh)) {
        old.replaceChildren(...fresh.childNodes);
        if ([...old.options].some((option) => option.value === chosen)) old.value = chosen;
      }
    } else if (!isEdited(old) || saved.get(old.name) === valueOf(old)) {
      const value = savedValue(fresh);
      patchAttributes(old, fresh);
      if (old.options && !old.isEqualNode(fresh)) old.replaceChildren(...fresh.childNodes);
      if (old.type === "checkbox") old.checked = value !== "0";
      else if (old.value !== value) old.value = value;
    }
  }

  // Keeps what has the focus, or else the first question in sight, at the same height on screen.
  function keepingPlace(change) {
    const focused = document.activeElement;
    const items = [...form.querySelectorAll(".item")];
    const own = focused.closest(".item, .section-head");
    const isInSight = (element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return bottom > 0 && top < innerHeight;
    };
    const anchor = byId("paper").contains(focused) && isInSight(focused) ? focused : items.find(isInSight);
    const top = anchor?.getBoundingClientRect().top;
    const next = items[items.indexOf(own) + 1] ?? items[items.indexOf(own) - 1];
    change();
    if (anchor?.isConnected) scrollBy(0, anchor.getBoundingClientRect().top - top);
    if (focused.isConnected) return focused.focus({ preventScroll: true });
    [own, next, byId("add")].find((element) => element?.isConnected && element.hasAttribute("tabindex")).focus();
  }

  async function send(action) {
    const saved = new Map(fields().filter((one) => isOfDraft(one) && isEdited(one)).map((one) => [one.name, valueOf(one)]));
    if (action === null && !saved.size) return;
    const others = [...new FormData(form)].filter(([name]) => form.elements[name].dataset?.unsaved === "");
    const body = new URLSearchParams([...saved, ...others, ["do", action ?? ""], ["revision", form.elements.revision.value]]);
    form.setAttribute("aria-busy", "true");
    byId("said").textContent = action === "finish" ? form.dataset.finishing : "";
    try {
      const [response, page] = await pageAt(form.getAttribute("action"), { method: "POST", body });
      const fresh = page.getElementById("editor");
      if (!response.ok) refusals++;
      if (response.ok && !fresh) return location.assign(response.url);
      if (!fresh) return void (byId("said").textContent = page.querySelector("main").textContent.trim());
      if (response.ok && response.url !== location.href.split("#")[0]) {
        history.replaceState(null, "", response.url); // A search, or a copy of a fixed paper.
        byId("language").elements.back.value = location.pathname + location.search;
      }
      keepingPlace(() => {
        patchForm(fresh, response.ok ? saved : new Map());
        byId("said").textContent = [...page.querySelectorAll("main > .notice")].map((one) => one.textContent).join("\n");
      });
      if (action === "" && document.activeElement.matches("#q, #search")) byId("add").scrollIntoView();
      document.title = page.title;
      previewSoon();
    } catch {
      refusals++;
      byId("said").textContent = form.dataset.offline;
    } finally {
      form.removeAttribute("aria-busy");
    }
  }

  // One at a time, so that each carries the revision that the last one left.
  function enqueue(action, button) {
    const seen = action === null ? Infinity : refusalsSeen;
    queue = queue.then(() => refusals <= seen && (!button || button.isConnected) && send(action));
    return queue;
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const button = event.submitter;
    if (button.value !== "finish") return enqueue(button.value, button);
    if (isFinishing) return;
    isFinishing = true;
    await enqueue("finish");
    isFinishing = false;
  });
  form.addEventListener("change", ({ target }) => isOfDraft(target) && enqueue(null));

  // The second click of a double click would land on the question that has moved up.
  form.addEventListener("click", (event) => event.detail > 1 && event.target.id.startsWith("remove-") && event.preventDefault());

  addEventListener("keydown", (event) => {
    const { target, key } = event;
    const item = target.closest(".item");
    if (item && event.altKey && (key === "ArrowUp" || key === "ArrowDown")) {
      enqueue(`${key === "ArrowUp" ? "up" : "down"} ${item.dataset.key}`, item);
    } else if (event.code === "KeyZ" && (event.ctrlKey || event.metaKey) && !event.shiftKey && !target.matches("[type=text], [type=search], [type=number]")) {
      enqueue("undo");
    } else if (key === "Enter" && target.dataset.enter && !event.isComposing) {
      byId(target.dataset.enter).click();
    } else {
      return;
    }
    event.preventDefault();
  });

  // Leaving by a link or by the language switch must not cut short what is being saved.
  addEventListener("click", (event) => {
    const control = event.target.closest("a[href]:not([href^='#']), form:not(#editor) button");
    const isSettled = !form.hasAttribute("aria-busy") && refusals === refusalsSeen;
    if (!control || isSettled || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    queue.then(() => refusals === refusalsSeen && control.click());
  });

  form.addEventListener("toggle", async ({ target }) => {
    const link = target.matches(".solution[open]") && target.querySelector(":scope > a");
    if (link) link.replaceWith((await pageAt(link.href))[1].getElementById("part") ?? link);
    target.querySelector("#part")?.removeAttribute("id");
  }, true);

  let previewed = null; // The address and revision of the pages that are shown.
  let timer = null;
  let isPreviewing = false;

  function previewSoon() {
    clearTimeout(timer);
    timer = setTimeout(preview, PREVIEW_DELAY);
  }

  async function preview() {
    const address = `${form.getAttribute("action")}/preview`;
    const state = `${address} ${form.elements.revision.value}`;
    if (isPreviewing || state === previewed) return;
    const [box, count] = [byId("preview"), byId("page-count")];
    count.href = address;
    count.dataset.label ??= count.textContent;
    count.textContent = count.dataset.label;
    if (!form.querySelector(".item")) return box.replaceChildren();
    isPreviewing = true;
    box.setAttribute("aria-busy", "true");
    try {
      const pages = (await pageAt(address))[1].getElementById("part");
      pages.removeAttribute("id");
      await Promise.all([...document.adoptNode(pages).querySelectorAll("img")].map((image) => image.decode()));
      box.replaceChildren(pages);
      count.textContent = pages.querySelector(".page-count")?.textContent ?? count.dataset.label;
    } catch {
      box.replaceChildren(); // The server has stopped. The next edit says so.
    }
    [previewed, isPreviewing] = [state, false];
    box.removeAttribute("aria-busy");
    previewSoon();
  }

  preview();
})();
