// Shows one question, takes its answer, and shows what Python has to say about that answer.
// An entry is { variant, given }: a <template> of practice/variant.html, and what `judge` takes.

const isCredited = (outcome) => outcome === "right" || outcome === "followed";
const decimals = ([top, bottom]) => String(Number(((top < 0n ? -top : top) * 200n + bottom) / (2n * bottom)) / 100).replace(/^/, top < 0n ? "−" : "");
const copyOf = (node) => [...node.cloneNode(true).childNodes];

function outcomeInWords(outcome) {
  return say(["short", "blank", "answered"].includes(outcome) ? `practice.${outcome}` : `drill.${outcome}`);
}

// The entries of the parts before this one in its run.
function earlierOf(place, entryAt) {
  const { part } = tableOf(entryAt(place).variant);
  return Array.from({ length: part }, (_, i) => entryAt(place - part + i));
}

function inWords(variant, given) {
  if (!tableOf(variant).picks) return given.text ?? [given].flat().join(", ");
  return [given].flat().map((place) => $$(".reply .mark", variant.content)[place]?.textContent).join(", ");
}

const yourAnswer = (text) => h("p", {}, `${say("drill.your_answer")}: `, h("strong", {}, text));

// `on` has choose(position), enter(given), submit(given) and judgeOwn(met).
function questionView({ variant, given }, earlier, on) {
  const view = h("div", { id: "question" }, variant.content.cloneNode(true));
  if (earlier.length) {
    const recalled = earlier.map((one) => {
      const text = inWords(one.variant, one.given ?? []);
      return h("li", {}, copyOf($(".stem", one.variant.content)), text ? yourAnswer(text) : h("p", {}, say("practice.blank")));
    });
    view.prepend($(".passage", earlier[0].variant.content).cloneNode(true), h("ol", { class: "earlier" }, recalled));
  }
  showChoice(given, view);
  const fields = $$(".reply :is(input, textarea)", view);
  const answers = [given?.text ?? given ?? []].flat();
  fields.forEach((field, i) => {
    if (field.type === "checkbox") field.checked = answers.includes(i);
    else field.value = answers[i] ?? "";
  });
  if (tableOf(variant).way.startsWith("number")) $(".send", view).before(signKeys(fields));

  view.oninput = ({ target }) => target.closest(".reply") && on.enter(entered(variant, fields));
  view.onsubmit = (event) => {
    event.preventDefault();
    if (event.target.matches(".judging")) on.judgeOwn($$(".judging :checked").map((box) => Number(box.value)));
    else if ($(".feedback").hidden && fields.length) on.submit(entered(variant, fields));
  };
  $$(".options button", view).forEach((option, position) => (option.onclick = (event) => {
    event.preventDefault();
    on.choose(position);
  }));
  return view;
}

// A phone's keypad for numbers has neither a minus sign nor a slash.
function signKeys(fields) {
  let [field] = fields;
  for (const one of fields) Object.assign(one, { inputMode: "decimal", onfocus: () => (field = one) });
  const key = (text, name, press) => button(text, () => {
    press();
    field.focus();
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }, { class: "key", "aria-label": say(name), onmousedown: (event) => event.preventDefault() });
  return h("span", { class: "keys" },
    key("±", "practice.sign", () => (field.value = field.value.startsWith("-") ? field.value.slice(1) : `-${field.value}`)),
    key("/", "practice.slash", () => field.setRangeText("/", field.selectionStart, field.selectionEnd, "end")));
}

// What the fields hold, in the shape that `judge` takes.
function entered(variant, fields) {
  const texts = fields.map((field) => field.value);
  return {
    "many-of": fields.flatMap((field, i) => (field.checked ? [i] : [])),
    number: texts[0],
    numbers: texts,
    written: { text: texts[0], met: null },
  }[tableOf(variant).way];
}

function showChoice(given, view = document) {
  $$(".options button", view).forEach((option, i) => option.setAttribute("aria-pressed", i === given));
}

const PROBLEMS = { unreadable: "practice.unreadable", comma: "practice.comma", unit: "practice.unit", unticked: "drill.some_options", unwritten: "drill.nothing_written" };

function showNotice(problem) {
  const notice = $("#notice");
  if (notice) notice.textContent = problem ? notice.dataset[problem] || say(PROBLEMS[problem]) : "";
}

// The first are steps of the working, which the page has only once.
function hintsOf(variant) {
  return [...$$(".steps > li", variant.content).slice(0, tableOf(variant).hintSteps), ...$$(".hints > div", variant.content)];
}

function showHint(variant, place) {
  const head = h("h3", {}, say("drill.hint", { number: place + 1 }));
  $(".feedback").before(h("div", { class: "step hint", id: `hint-${place}`, tabindex: -1 }, head, copyOf(hintsOf(variant)[place])));
}

function showFeedback({ variant, given }, earlier) {
  const table = tableOf(variant);
  const { outcome, points, notes, off, mayFollow } = judge(variant, given, earlier);
  $$(".reply .pick").forEach((pick, place) => {
    ($("input", pick) || pick).disabled = true;
    if (table.keys.includes(place)) pick.classList.add("right");
    else if ([given].flat().includes(place)) pick.classList.add(outcome === "followed" ? outcome : "wrong");
  });
  showChoice(given);
  showNotice(null);
  $$(".reply :is(input, textarea)").forEach((field) => (field.readOnly = true));
  $$("#question :is(.send, .keys, .hint, .verdict)").forEach((spent) => spent.remove());

  const isCounted = outcome === "partly" || ($(".part-head") && outcome !== "unmarked");
  const score = isCounted ? ` ${say("drill.earned", { points: decimals(exact(points)), of: decimals(exact(table.points)) })}` : "";
  const known = $$("#question :is(.explained dd, .notes > div)");
  const said = outcome === "short" ? [] : notes.map((note) => known[note]);
  const heads = $$(".values label > :first-child");
  const verdict = h("div", { class: `verdict ${outcome}`, tabindex: -1 },
    h("p", { class: "outcome" }, outcomeInWords(outcome) + score),
    said.length > 0 && table.way === "one-of" && yourAnswer(inWords(variant, given)),
    said.map(copyOf),
    off?.length > 0 && !said.length && h("p", {}, say("answers.values_off", { places: off.map((place) => heads[place].textContent).join(", ") })),
    mayFollow && h("p", {}, say("practice.may_follow")));
  if ($(".why")) $(".why").hidden = said[0]?.textContent === $(".why").textContent;
  if ($(".judging")) {
    $(".judging").hidden = outcome === "blank";
    $$(".judging input").forEach((box, line) => (box.checked = Boolean(given?.met?.includes(line))));
  }
  $(".feedback").prepend(verdict);
  $(".feedback").hidden = false;
}

// After an answer. Laying out the working takes longer than all the rest, so it waits for a frame.
function focusOnVerdict() {
  const { classList } = $(".feedback");
  classList.add("verdict-first");
  focusOn("#question .verdict", false);
  requestAnimationFrame(() => setTimeout(() => classList.remove("verdict-first")));
}

const questionHeading = (name, context, ...more) => h("div", { class: "heading" }, h("h2", { id: "heading", tabindex: -1 }, name), h("p", { id: "context", class: "aside" }, context), more);

// After moving to another question. A later part is further down, below its passage.
function focusOnQuestion() {
  focusOn("#heading");
  if ($(".earlier")) $(".part-head").scrollIntoView({ block: "center" });
}

// A button for each of the `places`. `states` has each question's outcome, "answered" or nothing.
function numberGrid(places, { names, at, states, flags = [], move }) {
  return h("ol", { class: "numbers" }, places.map((place) => {
    const label = [say("practice.question", { number: names[place] }), states[place] && outcomeInWords(states[place]), flags.includes(place) && say("practice.flagged")];
    return h("li", {}, button([names[place], flags.includes(place) && icon("flag")], () => move(place), {
      class: states[place] || false,
      "aria-label": present(label).join(" "),
      "aria-current": String(place === at),
    }));
  }));
}

function stepButtons(at, count, move, between) {
  return [
    button(say("practice.previous"), () => move(at - 1), { id: "previous", disabled: at === 0 }),
    between,
    button(say("practice.next"), () => move(at + 1), { id: "next", class: "main", disabled: at === count - 1 }),
  ];
}
