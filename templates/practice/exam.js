// An exam as the computer-based test runs it: nothing is marked until it is handed in.
// A paper is { title, scheme, names, variants }, and a sitting has { at, given, flags, deadline }.

const placesIn = ({ start, stop }) => Array.from({ length: stop - start }, (_, i) => start + i);
const entryIn = (paper, sitting) => (place) => ({ variant: paper.variants[place], given: sitting.given[place] });

function verdictsOf(paper, sitting) {
  const entryAt = entryIn(paper, sitting);
  return paper.variants.map((variant, place) => judge(variant, sitting.given[place], earlierOf(place, entryAt)));
}

// The deadline is a time of day, so neither a reload nor a sleeping phone stops the clock.
const secondsLeft = ({ deadline }) => (deadline === null ? Infinity : Math.ceil((deadline - Date.now()) / 1000));
const deadlineFor = ({ seconds }) => (seconds ? Date.now() + seconds * 1000 : null);
const onTheClock = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

function rulesView({ note, rules }) {
  return h("section", { id: "rules", class: "card" }, note && h("p", {}, note), h("ul", {}, rules.map((rule) => h("li", {}, rule))));
}

// The question at `at`, to be answered. `host` has sitting(), change(changes) and handIn(isLate).
function showSitting(paper, host) {
  const sitting = host.sitting();
  if (secondsLeft(sitting) <= 0) return host.handIn(true);
  const { at } = sitting;
  const variant = paper.variants[at];
  const states = () => verdictsOf(paper, host.sitting()).map(({ outcome }) => outcome !== "blank" && "answered");
  const move = (place) => moveIn(host, place, () => showSitting(paper, host));

  function give(given) {
    if (secondsLeft(sitting) <= 0) return host.handIn(true);
    host.change({ given: host.sitting().given.map((old, place) => (place === at ? given : old)) });
    showChoice(given);
    showNotice(null);
    showCount();
  }
  function showCount() {
    $("#answered").textContent = `${states().filter(Boolean).length}/${paper.names.length}`;
  }
  // Too few digits goes unsaid: it would tell that the value is right.
  function warnIfUnreadable() {
    const given = host.sitting().given[at];
    const typed = numbersIn(tableOf(variant), given).filter((_, place) => String([given].flat()[place]).trim());
    showNotice(typed.find(({ problem }) => problem)?.problem);
  }
  function toggleFlag() {
    const { flags } = host.sitting();
    host.change({ flags: flags.includes(at) ? flags.filter((place) => place !== at) : [...flags, at] });
    $("#flag").setAttribute("aria-pressed", !flags.includes(at));
  }
  function askToHandIn() {
    const counts = h("ul", { class: "facts" },
      h("li", {}, `${say("practice.unanswered")}: `, h("strong", { id: "unanswered" }, states().filter((state) => !state).length)),
      h("li", {}, `${say("practice.flags")}: `, h("strong", {}, host.sitting().flags.length)));
    confirmFirst(say("practice.confirm"), counts, say("practice.go_back"), say("practice.hand_in"), () => host.handIn(secondsLeft(sitting) <= 0));
  }

  const entryAt = entryIn(paper, sitting);
  const question = questionView(entryAt(at), earlierOf(at, entryAt), {
    choose: (position) => give(host.sitting().given[at] === position ? null : position),
    enter: give,
    submit: warnIfUnreadable,
  });
  question.onchange = warnIfUnreadable;
  $(".send", question)?.remove();
  const flag = button([icon("flag"), say("practice.flag")], toggleFlag, { id: "flag", "aria-pressed": String(sitting.flags.includes(at)) });
  const map = mapButton(h("span", { id: "answered" }), () => openMap(paper, host.sitting(), states(), move));
  const clock = sitting.deadline !== null && h("strong", { id: "clock", role: "timer", "aria-label": say("practice.time_left") });
  showScreen({
    title: paper.title,
    back: host.back,
    tools: [clock, button(say("practice.hand_in"), askToHandIn, { id: "hand-in" })],
    content: [headingIn(paper, at, flag), question],
    bar: stepButtons(at, paper.names.length, move, map),
  });
  showCount();
  warnIfUnreadable();
  if (clock) runClock(clock, sitting, host);
}

// It stops by itself when another screen takes its place.
function runClock(clock, sitting, host, before = 0) {
  if (!clock.isConnected) return;
  const left = secondsLeft(sitting);
  if (left <= 0) return host.handIn(true);
  if (left !== before) clock.textContent = onTheClock(left);
  clock.classList.toggle("soon", left <= 300);
  const passed = [1, 5].find((minutes) => left <= minutes * 60 && before > minutes * 60);
  if (passed) announce(say("practice.minutes_left", { count: passed }));
  setTimeout(runClock, 250, clock, sitting, host, left);
}

// The question at `at`, with its feedback. `host` also has back(), which leads to the marks.
function showReview(paper, host) {
  const sitting = host.sitting();
  const { at } = sitting;
  const entryAt = entryIn(paper, sitting);
  const move = (place) => moveIn(host, place, () => showReview(paper, host));
  function judgeOwn(met) {
    host.change({ given: sitting.given.map((old, place) => (place === at ? { ...old, met } : old)) });
    showReview(paper, host);
    focusOn("#question .verdict", false);
  }
  const states = () => verdictsOf(paper, sitting).map(({ outcome }) => outcome);
  const map = mapButton(`${at + 1}/${paper.names.length}`, () => openMap(paper, sitting, states(), move));
  showScreen({
    title: paper.title,
    tools: button(say("practice.marks"), host.back, { id: "to-marks" }),
    content: [headingIn(paper, at), questionView(entryAt(at), earlierOf(at, entryAt), { judgeOwn })],
    bar: stepButtons(at, paper.names.length, move, map),
  });
  showFeedback(entryAt(at), earlierOf(at, entryAt));
}

function moveIn(host, at, show) {
  host.change({ at });
  show();
  if ($("#heading")) focusOnQuestion(); // Unless the time ran out just then.
}

function headingIn({ scheme, names }, at, tool) {
  return questionHeading(say("practice.question", { number: names[at] }), scheme.subjects.find(({ stop }) => at < stop).title, tool);
}

function mapButton(count, open) {
  return button([icon("map"), h("span", { class: "unseen" }, `${say("practice.map")} `), count], open, { id: "map", "aria-haspopup": "dialog" });
}

function openMap({ scheme, names }, { at, flags }, states, move) {
  const grids = scheme.subjects.map((subject) => [h("p", { class: "aside subject" }, subject.title), numberGrid(placesIn(subject), { names, at, states, flags, move })]);
  openSheet(say("practice.map"), grids);
  $("#sheet [aria-current=true]").focus();
}
