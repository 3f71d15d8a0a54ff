// The worksheet form: each answer is marked at once.

let state;
const current = () => state.questions[state.at];

function load() {
  state = stored();
  const fits = (one, place) => one && variants[place][one.variant];
  const { at, questions } = state || {};
  if (!(variants[at] && Array.isArray(questions) && questions.length === variants.length && questions.every(fits))) {
    // `latest` is the outcome of the last variant that was answered.
    state = { at: 0, questions: variants.map(() => ({ variant: 0, given: null, done: false, latest: null })) };
  }
  show();
}

function show() {
  const { variant, given, done } = current();
  const some = variants[state.at];
  const another = $("#another");
  const context = another.dataset.variant.replace("#", variant + 1).replace("#", some.length);
  showQuestion(state.at, some[variant], given, variant ? context : "");
  if (done) showFeedback(some[variant], given);
  another.hidden = !done;
  another.textContent = another.dataset[variant + 1 < some.length ? "another" : "again"];
  const outcomes = state.questions.map((one) => one.latest);
  showNumbers(state.at, outcomes);
  $("#tally").textContent = `${outcomes.filter((one) => one === "right").length} / ${outcomes.length}`;
  $("#paper").hidden = false;
}

function change(part, changes) {
  Object.assign(part, changes);
  store(state);
  show();
}

function answer(given) {
  const { outcome, problem } = judge(variants[state.at][current().variant], given);
  if (problem) return showNotice(problem);
  change(current(), { given, done: true, latest: outcome });
  focusOn("#question .verdict", false);
}

$("#another").onclick = () => {
  const variant = (current().variant + 1) % variants[state.at].length;
  change(current(), { variant, given: null, done: false });
  focusOn("#heading");
};

listen({
  move: (at) => change(state, { at }),
  choose: answer,
  submit: answer,
  type(text) {
    current().given = text;
    store(state);
    showNotice(null);
  },
  reload: load,
}, () => state.at);
load();
