// Every form works without this. It shows that a job is running, and stops a hopeless upload.
"use strict";

addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || !form.dataset.busy || submitter?.formNoValidate) return;
  if (form.classList.contains("busy")) return event.preventDefault();
  form.classList.add("busy");
  form.querySelector("[role=status]").textContent = form.dataset.busy;
  if ("download" in form.dataset) {
    event.preventDefault();
    download(form, submitter)
      .catch(() => document.body.dataset.unreachable)
      .then((status) => rest(form, status));
  }
});

function rest(form, status) {
  form.classList.remove("busy");
  form.querySelector("[role=status]").textContent = status ?? "";
}
const restAll = () => document.querySelectorAll("form.busy").forEach((form) => rest(form));
addEventListener("pageshow", restAll);
window.navigation?.addEventListener("navigateerror", restAll); // The browser's Stop button.

// A browser tells a page nothing of a download, so the page fetches the file itself.
async function download(form, submitter) {
  const address = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.href;
  const data = new FormData(form, submitter);
  const body = form.enctype === "multipart/form-data" ? data : new URLSearchParams(data);
  const response = await fetch(address, { method: "POST", body });
  for (const old of form.querySelectorAll(".told")) old.remove();
  const name = response.headers.get("Examsmith-File");
  if (!name && response.redirected) return location.assign(response.url);
  if (name) {
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: decodeURIComponent(name) }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  // A refusal is a page with a message. What a download had to say waits on this page's address.
  if (!name || response.headers.has("Examsmith-Notices")) {
    const html = await (name ? await fetch(location.href) : response).text();
    const told = new DOMParser().parseFromString(html, "text/html").querySelectorAll("[role=alert], .notice");
    if (!name && !told.length) location.reload();
    for (const one of told) one.classList.add("told");
    form.querySelector("[role=status]").parentElement.after(...told);
  }
  return name && form.dataset.done;
}

addEventListener("change", ({ target }) => {
  if (target.type !== "file") return;
  const isLarge = [...target.files].reduce((sum, file) => sum + file.size, 0) > Number(target.dataset.limit);
  target.setCustomValidity(isLarge ? target.dataset.tooLarge : "");
  target.reportValidity();
});
