// The upload's progress, and the keys of the review screen. Both pages work without this.
"use strict";

const FILES_AT_ONCE = 12;

/** The files in lots, each small enough for one request. */
function lots(files, mostBytes) {
  const all = [];
  let room = 0;
  for (const file of files) {
    if (!all.length || file.size > room || all.at(-1).length === FILES_AT_ONCE) {
      all.push([]);
      room = mostBytes;
    }
    all.at(-1).push(file);
    room -= file.size;
  }
  return all;
}

/** The server answers with a line of JSON for each page that it reads, and a last with `ended`. */
function send(form, files, show) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    const body = new FormData();
    for (const file of files) body.append("scans", file);
    const latest = () => {
      const line = request.status === 200 && request.responseText.split("\n").at(-2);
      return line ? JSON.parse(line) : {};
    };
    request.upload.onprogress = ({ loaded, total }) => show((0.1 * loaded) / total, form.dataset.sending);
    request.onprogress = () => {
      const { done, total } = latest();
      if (total) show(0.1 + (0.9 * done) / total, `${form.dataset.reading} ${done}/${total}`);
    };
    request.onloadend = () => resolve(latest().ended ? latest().problem : form.dataset.broken);
    request.open("POST", location.pathname);
    request.setRequestHeader("Accept", "application/x-ndjson");
    request.send(body);
  });
}

async function upload(event) {
  event.preventDefault();
  const form = event.target;
  if (form.classList.contains("busy")) return;
  const [bar, status, alert] = ["progress", "[role=status]", "[role=alert]"].map((one) => form.querySelector(one));
  const files = [...form.elements.scans.files];
  const mostBytes = Number(form.dataset.mostBytes);
  const large = files.find((file) => file.size > mostBytes);
  let problem = large && `${large.name}: ${form.dataset.tooLarge}`;
  let sent = 0;
  form.classList.add("busy");
  alert.hidden = true;
  for (const lot of lots(files, mostBytes)) {
    if (problem) break;
    problem = await send(form, lot, (share, text) => {
      bar.hidden = false;
      bar.value = (sent + share * lot.length) / files.length;
      status.textContent = lot.length < files.length ? `${form.dataset.reading} ${Math.round(100 * bar.value)}%` : text;
    });
    sent += lot.length;
  }
  if (!problem) return location.assign(location.pathname);
  form.classList.remove("busy");
  bar.hidden = true;
  status.textContent = "";
  alert.textContent = problem;
  alert.hidden = false;
}
document.getElementById("scan-upload")?.addEventListener("submit", upload);

const decision = document.getElementById("decision");
let isLeaving = false; // A key pressed now was meant for a doubt that is not yet shown.

function press(event) {
  const field = event.target;
  if (isLeaving || (event.repeat && !field.matches("[type=text], select") && event.key !== "Tab" && !/Up|Down/.test(event.key))) {
    return event.preventDefault();
  }
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  // By its place on the keyboard if it gives no Latin letter, as while typing Korean.
  const isLatin = /^[a-z0-9]$/i.test(event.key);
  const key = isLatin ? event.key.toLowerCase() : (event.code.match(/^Key(.)$/)?.[1].toLowerCase() ?? event.key);
  if (field.matches("[type=text], select")) {
    if (key === "Escape") return field.blur();
    if (key === "Enter" && (event.repeat || field.matches("select"))) {
      event.preventDefault();
      return event.repeat || decision.requestSubmit();
    }
    if (!(field.matches("[data-numbers]") && /^[a-z]$/.test(key))) return; // No number has these letters.
  } else if (field.matches(key === "Enter" ? "a, button, summary" : ".writing") && /Enter|Arrow/.test(key)) return;
  const control = [...document.querySelectorAll("[data-keys]")].find((one) => one.dataset.keys.split(" ").includes(key));
  if (!control) return;
  event.preventDefault();
  control.click();
}

if (decision) {
  addEventListener("keydown", press);
  addEventListener("submit", () => (isLeaving = true));
  addEventListener("pageshow", () => (isLeaving = false));
  decision.elements.text?.select?.();
}
