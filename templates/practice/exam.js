// The exam form: nothing is marked until it is handed in, or the time is up.

const scheme = JSON.parse($("#rules").dataset.scheme);
const STAGES = ["rules", "sitting", "marks", "review"];
let state;

const fresh = (version) => ({ version, stage: "rules", at: 0, given: variants.map(() => null), deadline: null, late: false });
const variantAt = (place) => variants[place][state.version];
const outcomes = () => state.given.map((given, place) => judge(variantAt(place), given).outcome);

function load() {
  state = stored();
  const { version, stage, at, given } = state || {};
  const fits = variants[at]?.[version] && STAGES.includes(stage) && Array.isArray(given);
  if (!fits || given.length !== variants.length) state = fresh(0);
  show();
}

function change(changes, focus) {
  Object.assign(state, changes);
  store(state);
  show();
  if (focus) focusOn(focus);
}

function show() {
  const { stage, at, given } = state;
  if (stage !== "sitting") $("#confirm").close();
  $("#rules").hidden = stage !== "rules";
  $("#marks").hidden = stage !== "marks";
  $("#paper").hidden = $("#bar").hidden = stage !== "sitting" && stage !== "review";
  $("#bar p").hidden = $("#hand-in").hidden = stage !== "sitting";
  $("#to-marks").hidden = stage !== "review";
  $$(".version").forEach((label, version) => (label.hidden = version !== state.version));
  if (stage === "marks") showMarks();
  if ($("#paper").hidden) return;
  const subject = scheme.subjects.findIndex(({ stop }) => at < stop);
  showQuestion(at, variantAt(at), given[at], $$(".subject")[subject].textContent);
  if (stage === "review") {
    showFeedback(variantAt(at), given[at]);
    showNumbers(at, outcomes());
    return;
  }
  if ($("#typed")) $(".typed button").hidden = true;
  showAnswered();
  warnIfUnreadable();
  tick();
}

function showAnswered() {
  showNumbers(state.at, outcomes().map((outcome) => outcome !== "blank" && "answered"));
}

// Too few digits goes unsaid: it would tell that the value is right.
function warnIfUnreadable() {
  const text = $("#typed")?.value.trim();
  if (text) showNotice(readNumber(text).problem);
}

function showMarks() {
  const all = outcomes();
  const points = (units) => String(Math.round((Math.abs(units) * 100) / scheme.scale) / 100).replace(/^/, units < 0 ? "−" : "");
  const fill = (row, { right, wrong, score, full }) => {
    [right, wrong, `${points(score)} / ${points(full)}`].forEach((text, i) => (row.cells[i + 1].textContent = text));
  };
  const total = { right: 0, wrong: 0, score: 0, full: 0 };
  let passed = true;
  scheme.subjects.forEach(({ start, stop, gain, loss, needed }, i) => {
    const marked = all.slice(start, stop).filter((outcome) => outcome !== "blank");
    const right = marked.filter((outcome) => outcome === "right").length;
    const wrong = marked.length - right;
    const sums = { right, wrong, score: right * gain - wrong * loss, full: (stop - start) * gain };
    const row = $("#marks tbody").rows[i];
    const enough = needed === null || sums.score >= needed;
    fill(row, sums);
    $(".below", row).hidden = enough;
    passed &&= enough;
    for (const name in total) total[name] += sums[name];
  });
  fill($("#marks tfoot tr"), total);
  // Rounded down, so that a narrow fail never reads as the pass mark.
  $("#percent").textContent = `${Math.floor((total.score * 1000) / total.full) / 10}%`.replace("-", "−");
  $("#blanks").textContent = all.length - total.right - total.wrong;
  passed &&= scheme.needed === null || total.score >= scheme.needed;
  const outcome = $("#outcome");
  outcome.hidden = [scheme, ...scheme.subjects].every(({ needed }) => needed === null);
  outcome.className = `verdict ${passed ? "right" : "wrong"}`;
  $("p", outcome).textContent = outcome.dataset[passed ? "passed" : "failed"];
  $("#time-up").hidden = !state.late;
}

// The deadline is a time of day, so neither a reload nor a sleeping phone stops the clock.
function tick() {
  if (state.stage !== "sitting" || !scheme.seconds) return;
  const left = Math.ceil((state.deadline - Date.now()) / 1000);
  if (!(left > 0)) return change({ stage: "marks", late: true, at: 0 }, "#marks h2");
  $("#clock").textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  $("#clock").classList.toggle("soon", left <= 60);
}

function give(given) {
  tick();
  if (state.stage !== "sitting") return;
  state.given[state.at] = given;
  store(state);
  showChoice(given);
  showAnswered();
}

$("#start").onclick = () => change({ stage: "sitting", deadline: Date.now() + scheme.seconds * 1000 }, "#heading");
$("#hand-in").onclick = () => {
  $("#unanswered").textContent = outcomes().filter((outcome) => outcome === "blank").length;
  $("#confirm").showModal();
};
$("#confirmed").onclick = (event) => {
  event.preventDefault();
  change({ stage: "marks", at: 0 }, "#marks h2");
};
$("#review").onclick = () => change({ stage: "review" }, "#heading");
$("#to-marks").onclick = () => change({ stage: "marks" }, "#marks h2");
$("#another").onclick = () => change(fresh((state.version + 1) % variants[0].length), "#start");
$("#question").onchange = warnIfUnreadable;

listen({
  move: (at) => change({ at }),
  choose: (position) => give(state.given[state.at] === position ? null : position),
  type(text) {
    give(text);
    showNotice(null);
  },
  submit: warnIfUnreadable,
  reload: load,
}, () => state.at);
load();
setInterval(tick, 500);
