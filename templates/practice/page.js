// What both forms share: keeping the state, and showing one question.

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const words = $("main").dataset;
const variants = $$("#variants > div").map((some) => [...some.children]);
const numbers = $$(".numbers button");

// Where storage is blocked, the tab's own history entry still outlasts a reload.
function stored() {
  $("#unsaved").hidden = !history.state;
  try {
    return history.state || JSON.parse(localStorage.getItem(words.store));
  } catch {
    return null;
  }
}

function store(state) {
  try {
    localStorage.setItem(words.store, JSON.stringify(state));
    if (history.state) history.replaceState(null, "");
  } catch {
    $("#unsaved").hidden = false;
    try {
      history.replaceState(state, "");
    } catch {} // Safari limits how often; the next change stores everything again.
  }
}

// `given` is an option's position or a typed text, and null for no answer.
function judge(variant, given) {
  if (given === null) return { outcome: "blank" };
  if (variant.dataset.intervals) return judgeNumber(String(given), variant.dataset);
  return given === Number(variant.dataset.key) ? { outcome: "right" } : { outcome: "wrong", wrong: given };
}

function showQuestion(place, variant, given, context) {
  $("#heading").textContent = numbers[place].dataset.name;
  $("#context").textContent = context;
  $("#previous").disabled = place === 0;
  $("#next").disabled = place === numbers.length - 1;
  $("#question").replaceChildren(variant.content.cloneNode(true));
  $$("#question .options li").forEach((item, position) => {
    const button = document.createElement("button");
    button.value = position;
    button.append(...item.childNodes);
    item.append(button);
  });
  showChoice(given);
  if ($("#typed")) $("#typed").value = given ?? "";
}

function showChoice(given) {
  $$(".options button").forEach((button, i) => button.setAttribute("aria-pressed", i === given));
}

function showNotice(problem) {
  $("#notice").textContent = problem ? $("#notice").dataset[problem] : "";
}

function showFeedback(variant, given) {
  const { outcome, wrong } = judge(variant, given);
  $$(".options button").forEach((button, position) => {
    button.disabled = true;
    if (position === Number(variant.dataset.key)) button.className = "right";
    else if (position === given) button.className = "wrong";
  });
  if ($("#typed")) {
    $("#typed").readOnly = true;
    $(".typed button").hidden = true;
  }
  const verdict = $("#question .verdict");
  verdict.classList.add(outcome);
  $("p", verdict).textContent = words[outcome];
  const diagnosis = $(`#question [data-wrong="${wrong}"] dd`);
  if (diagnosis) verdict.append(...diagnosis.cloneNode(true).childNodes);
  else if (outcome === "wrong" && $("#typed")) verdict.append(words.unexplained);
  $("#question .why").hidden = diagnosis?.textContent.trim() === $("#question .why").textContent.trim();
  $(".feedback").hidden = false;
}

// `states` has, for each question, the name of a word, or nothing.
function showNumbers(at, states) {
  numbers.forEach((button, place) => {
    button.className = states[place] || "";
    button.setAttribute("aria-label", `${button.dataset.name} ${words[states[place]] || ""}`.trim());
    button.setAttribute("aria-current", place === at);
  });
}

function focusOn(selector, fromTop = true) {
  if (fromTop) scrollTo(0, 0);
  $(selector).focus();
}

// The handlers that a form has: move(place), choose(position), type(text), submit(text), reload().
function listen(form, at) {
  const move = (place) => {
    form.move(place);
    focusOn("#heading");
  };
  $("#previous").onclick = () => move(at() - 1);
  $("#next").onclick = () => move(at() + 1);
  numbers.forEach((button, place) => (button.onclick = () => move(place)));
  $("#question").onclick = ({ target }) => {
    const button = target.closest(".options button:enabled");
    if (button) form.choose(Number(button.value));
  };
  $("#question").oninput = ({ target }) => form.type(target.value);
  $("#question").onsubmit = (event) => {
    event.preventDefault();
    if (!$("#typed").readOnly) form.submit($("#typed").value);
  };
  // Another tab has the same page open, and has moved on.
  addEventListener("storage", ({ key }) => key === words.store && form.reload());
}

// A formula or table that is wider than the screen has to scroll by keyboard too.
function reachWideParts() {
  for (const part of $$("#question :is(.formula, .table)")) {
    if (part.scrollWidth > part.clientWidth) part.tabIndex = 0;
  }
}
new MutationObserver(reachWideParts).observe($("#question"), { childList: true, subtree: true, attributeFilter: ["open"] });
document.fonts.addEventListener("loadingdone", reachWideParts);
addEventListener("resize", reachWideParts);
