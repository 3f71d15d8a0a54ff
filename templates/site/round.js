// A round of practice: questions from a scope, or from the notebook, each marked at once.
// Its state is in the history, so a reload, or Back from a lesson, finds the same question.

const ROUND = 10;
const NOTEBOOK_SHARE = 0.25; // of an ordinary round, while the notebook has something in its scope

const anyOf = (items) => items[Math.floor(Math.random() * items.length)];

function lowest(items, rank) {
  const least = Math.min(...items.map(rank));
  return items.filter((item) => rank(item) === least);
}

// Gives { skill, note }, or nothing when the notebook is done.
function chooseSkill(scope, previous) {
  const notes = notesIn(scope);
  const note = notes.find(({ skill }) => skill !== previous);
  if (scope.notebook) return notes.length > 0 && { skill: skills.get((note ?? notes[0]).skill), note: note ?? notes[0] };
  if (note && !scope.kind && Math.random() < NOTEBOOK_SHARE) return { skill: skills.get(note.skill), note };
  const asked = new Map();
  for (const { skill } of learnt.now().answers) asked.set(skill, (asked.get(skill) ?? 0) + 1);
  // Skills are listed with the basics first.
  return { skill: anyOf(lowest(skillsIn(scope), ({ id }) => (id === previous ? Infinity : asked.get(id) ?? 0)).slice(0, ROUND)) };
}

// One that the student has not met or else met longest ago, so a missed one has other numbers.
function chooseQuestion(questions, { kind }, note, skipped) {
  const onFact = note ? questions.filter(({ tests }) => tests.includes(note.fact)) : [];
  const able = onFact.length ? onFact : questions.filter((one) => (kind ?? one.kind) === one.kind);
  const fresh = lowest(able, ({ id }) => (skipped.includes(id) ? Infinity : learnt.now().seen.get(id) ?? 0));
  // Most of a theme's questions are true or false, which an exam seldom asks.
  const usual = fresh.filter((one) => one.kind !== "true-false");
  return anyOf(usual.length && (note || Math.random() > 0.1) ? usual : fresh);
}

async function roundScreen(scope) {
  if (!skillsIn(scope).length) return null;
  const round = (visit.round ??= { outcomes: [], skipped: [], previous: null, open: null });
  if (round.open && skills.get(round.open.skill)?.file !== round.open.file) round.open = null; // The site was rebuilt.
  if (!round.open) {
    const { skill, note } = (round.outcomes.length < ROUND && chooseSkill(scope, round.previous)) || {};
    if (!skill) return () => showRoundEnd(scope, round);
    const { questions } = await loadSkill(skill);
    const place = questions.indexOf(chooseQuestion(questions, scope, note, round.skipped));
    // `given` and `hints` are by part, and `done` counts the parts that are marked.
    round.open = { id: newId(), skill: skill.id, file: skill.file, place, fact: note?.fact, at: 0, done: 0, given: [], hints: [] };
  }
  const { questions } = await loadSkill(skills.get(round.open.skill));
  return () => showRoundQuestion(scope, round, questions);
}

function showRoundQuestion(scope, round, questions) {
  const { open } = round;
  const { at, skill } = open;
  const drawn = questions[open.place];
  // After a rebuild a noted fact may have no question of its own, and must still be able to leave.
  const isStandIn = open.fact !== undefined && !questions.some(({ tests }) => tests.includes(open.fact));
  const question = isStandIn ? { ...drawn, tests: [...drawn.tests, open.fact] } : drawn;
  const variants = question.variants();
  const entryAt = (place) => ({ variant: variants[place], given: open.given[place] ?? null });
  const verdictAt = (place) => judge(variants[place], entryAt(place).given, earlierOf(place, entryAt));
  const hints = hintsOf(variants[at]).length;
  const isLastPart = at === variants.length - 1;
  const isNoted = (fact) => learnt.now().notes.has(noteKey(skill, fact));
  open.noted ??= question.tests.filter(isNoted);
  // A round in the notebook ends early if that is cleared.
  open.of ??= scope.notebook ? Math.min(notesIn(scope).reduce((total, { left }) => total + left, round.outcomes.length), ROUND) : ROUND;

  function enter(given) {
    open.given[at] = given;
    remember({});
    showNotice(null);
  }
  function answer(given) {
    const { outcome, problem } = judge(variants[at], given, earlierOf(at, entryAt));
    if (problem) return showNotice(problem);
    open.given[at] = given;
    open.done = at + 1;
    if (outcome !== "unmarked") record();
    remember({});
    showOutcome();
    focusOnVerdict();
  }
  // A run of parts is one answer, which each part brings up to date.
  function record() {
    const marked = [...variants.keys()].filter((place) => place <= at && verdictAt(place).outcome !== "unmarked");
    const result = judged(skill, question, marked.map((place) => variants[place]), marked.map(verdictAt), open.hints.some(Boolean));
    learnt.record({ ...result, id: open.id, right: isLastPart ? result.right : [] }, Boolean(open.outcome));
    open.outcome = result.missed.length ? "wrong" : "right";
  }
  function notebookNews() {
    if (!isCredited(verdictAt(at).outcome)) return open.outcome === "wrong" && say("study.noted");
    if (!isLastPart || open.outcome !== "right") return null;
    if (open.hints.some(Boolean)) return say("study.helped");
    return open.noted.length > 0 && say(open.noted.some(isNoted) ? "study.once_more" : "study.cleared");
  }
  function showOutcome() {
    showFeedback(entryAt(at), earlierOf(at, entryAt));
    const news = verdictAt(at).outcome !== "unmarked" && notebookNews();
    if (news) $("#question .verdict").append(h("p", { class: "news" }, icon("notebook"), news));
    showBar([button(say(isLastPart ? "practice.next" : "drill.next_part"), isLastPart ? nextQuestion : nextPart, { id: "next", class: "main" })]);
  }
  function hint() {
    const place = open.hints[at] ?? 0;
    open.hints[at] = place + 1;
    remember({});
    showHint(variants[at], place);
    focusOn(`#hint-${place}`, false);
    $("#hint").disabled = place + 1 === hints;
  }
  function nextPart() {
    open.at++;
    remember({});
    showRoundQuestion(scope, round, questions);
    focusOnQuestion();
  }
  function nextQuestion() {
    if (open.outcome) round.outcomes.push(open.outcome);
    else round.skipped.push(question.id);
    remember({ round: { ...round, previous: skill, open: null } });
    route("moved");
  }

  const number = round.outcomes.length + 1;
  const steps = Array.from({ length: open.of }, (_, place) => h("i", { class: round.outcomes[place] ?? (place + 1 === number && "hint") }));
  const on = { enter, choose: answer, submit: answer, judgeOwn: (met) => answer({ ...open.given[at], met }) };
  const context = open.fact === undefined || scope.notebook ? skills.get(skill).topic.title : say("study.from_notebook");
  showScreen({
    title: scope.notebook ? say("study.notebook") : titleOf(scope),
    back: goBack,
    tools: h("span", { class: "steps-done", "aria-hidden": "true" }, steps),
    content: [questionHeading(say("study.question_of", { number, of: open.of }), context), questionView(entryAt(at), earlierOf(at, entryAt), on)],
    bar: [
      button(say("study.hint"), hint, { id: "hint", disabled: (open.hints[at] ?? 0) >= hints }),
      button(say("study.skip"), nextQuestion, { id: "skip" }),
    ],
  });
  remember({ round });
  if (open.done > at) showOutcome();
  else for (let place = 0; place < open.hints[at]; place++) showHint(variants[at], place);
  offline.begin();
}

function showRoundEnd(scope, { outcomes }) {
  if (!outcomes.length) return go("#notebook", true);
  const right = outcomes.filter((outcome) => outcome === "right").length;
  const notes = notesIn(scope).length;
  showScreen({
    title: scope.notebook ? say("study.notebook") : titleOf(scope),
    back: goBack,
    content: [
      h("section", { class: "card score" },
        h("h2", { id: "heading", tabindex: -1 }, say("study.round_done")),
        h("p", { id: "percent" }, `${right} / ${outcomes.length}`),
        h("p", { class: "steps-done", "aria-hidden": "true" }, outcomes.map((outcome) => h("i", { class: outcome }))),
        h("p", {}, notes ? say("study.next_notes", { count: notes }) : say("study.none_noted"))),
      notes > 0 && !scope.notebook && rows(row(address("practise", { ...scope, kind: null, notebook: 1 }), say("study.retry"), null, icon("notebook"))),
    ],
    bar: [button(say("study.finish"), goBack), (notes > 0 || !scope.notebook) && mainLink(location.hash, say("study.go_on"))],
  });
}
