// The language switch loads the page anew. This carries what was typed across, for every form.
"use strict";

{
  const KEY = "examsmith:typed";
  const here = () => location.pathname + location.search;
  const isTick = (field) => field.type === "checkbox" || field.type === "radio";

  // Each field by a key that does not depend on the language.
  function fields() {
    const found = new Map();
    for (const field of document.querySelectorAll("main :is(input, select, textarea)")) {
      const key = [field.name || field.id, isTick(field) ? field.value : ""];
      let repeat = 0;
      while (found.has(JSON.stringify([...key, repeat]))) repeat++;
      if (key[0]) found.set(JSON.stringify([...key, repeat]), field);
    }
    return found;
  }

  function isChanged(field) {
    if (isTick(field)) return field.checked !== field.defaultChecked;
    if (field.type === "file") return field.files.length > 0;
    if (!field.options) return field.value !== field.defaultValue;
    return field.selectedIndex !== Math.max(0, [...field.options].findIndex((one) => one.defaultSelected));
  }

  // Chosen files are no text, so they wait in the browser's database, for the moment between.
  function files(act) {
    return new Promise((resolve) => {
      const opening = indexedDB.open(KEY);
      opening.onupgradeneeded = () => opening.result.createObjectStore("files");
      opening.onerror = () => resolve();
      opening.onsuccess = () => {
        const transaction = opening.result.transaction("files", "readwrite");
        const request = act(transaction.objectStore("files"));
        transaction.oncomplete = transaction.onabort = () => {
          opening.result.close();
          resolve(request.result);
        };
      };
    });
  }

  // A file that the server still has, from a form that came back.
  function offerAgain({ name, value, file }) {
    const field = document.getElementById(name.replace("kept_", ""));
    if (!field) return;
    const label = Object.assign(document.createElement("label"), { className: "tick" });
    label.dataset.kept = file;
    label.append(Object.assign(document.createElement("input"), { type: "checkbox", name, value, checked: true }), file);
    field.required = false;
    field.after(label);
  }

  // Some fields, such as a file's columns, are only on the page that a button asks for.
  function showAgain(missing) {
    const button = document.querySelector("[data-shows-fields]");
    const sent = missing.map(([key, value]) => [...JSON.parse(key), value]).filter(([name]) => !name.startsWith("kept_"));
    if (!button || !sent.length) return;
    for (const [name, tick, , value] of sent.filter((one) => one.at(-1))) {
      button.form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value: tick || value }));
    }
    button.click();
  }

  const switcher = document.getElementById("language");
  switcher.addEventListener("submit", async (event) => {
    event.preventDefault();
    // A form that came back with a message has what was typed as its defaults.
    const isTyped = (field) => "sentBack" in switcher.dataset || isChanged(field);
    const all = [...fields()];
    const touched = new Set(all.filter(([, field]) => isTyped(field)).map(([, field]) => field.form));
    const values = {};
    const chosen = {};
    for (const [key, field] of all) {
      if (field.type === "file") {
        if (field.files.length) chosen[key] = [...field.files];
      } else if (field.type === "hidden") {
        // What was typed is still a change to the revision that it was typed over.
        if (field.name === "revision" && touched.has(field.form)) values[key] = field.value;
      } else if (isTyped(field)) {
        values[key] = isTick(field) ? field.checked : field.value;
      }
    }
    const hasFiles = Object.keys(chosen).length > 0;
    if (hasFiles) await files((store) => store.put(chosen, "chosen"));
    const open = [...document.querySelectorAll("main details")].map((one) => one.open);
    const sent = [...document.querySelectorAll("[data-kept] :checked")].map(({ name, value, parentElement }) => (
      { name, value, file: parentElement.dataset.kept }
    ));
    sessionStorage.setItem(KEY, JSON.stringify({ at: switcher.elements.back.value, values, open, sent, hasFiles }));
    // A page need not warn that its text is unsaved, since that comes along.
    if (Object.keys(values).length) addEventListener("beforeunload", (leaving) => leaving.stopImmediatePropagation(), true);
    switcher.submit();
  });

  // After the pages' own scripts have run, so that they hear of each change.
  addEventListener("DOMContentLoaded", async () => {
    const kept = JSON.parse(sessionStorage.getItem(KEY));
    sessionStorage.removeItem(KEY);
    if (kept?.at !== here()) return;
    const details = document.querySelectorAll("main details");
    if (details.length === kept.open.length) details.forEach((one, i) => (one.open ||= kept.open[i]));
    const changed = [];
    const now = fields();
    for (const [key, value] of Object.entries(kept.values)) {
      const field = now.get(key);
      const property = field && (isTick(field) ? "checked" : "value");
      if (field && field[property] !== value) {
        field[property] = value;
        changed.push(field);
      }
    }
    for (const field of changed) field.dispatchEvent(new Event("input", { bubbles: true }));
    kept.sent.forEach(offerAgain);
    const chosen = kept.hasFiles ? await files((store) => store.get("chosen")) : {};
    if (kept.hasFiles) await files((store) => store.clear());
    for (const [key, list] of Object.entries(chosen ?? {})) {
      const transfer = new DataTransfer();
      for (const file of list) transfer.items.add(file);
      if (now.has(key)) now.get(key).files = transfer.files;
    }
    showAgain(Object.entries(kept.values).filter(([key]) => !now.has(key)));
  });
}
