// The Mock exams tab, and the sittings that it leads to. practice/exam.js runs them.

const mockTitle = (exam, number) => say("study.mock_title", { exam: exam.title, number });
const dateOf = (time) => new Date(time).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });

function resultLine({ result, deadline }) {
  if (!result) return deadline === null ? say("study.running") : say("study.running_until", { count: Math.max(Math.ceil(secondsLeft({ deadline }) / 60), 0) });
  const verdict = resultOf(result);
  const isBelow = result.subjects.some(({ enough, unmarked }) => !enough && !unmarked);
  return h("span", { class: `tone ${{ passed: "right", failed: "wrong" }[verdict] ?? ""}` },
    present([asPercent(result.total.percent), verdict && say(`practice.${verdict}`), isBelow && say("practice.below")]).join(" · "));
}

function mocksScreen() {
  const sittings = store.sittings();
  const sittingRows = (some) => rows(some.map((one) => row(address("sitting", { id: one.id }), one.title, [resultLine(one), ` · ${dateOf(one.started)}`])));
  const [running, past] = [sittings.filter(({ result }) => !result), sittings.filter(({ result }) => result)];
  const mockRows = (exam) => rows(exam.mocks.map((file, place) => {
    const last = sittings.find(({ paper }) => paper === file);
    const size = present([say("study.size", { count: exam.count }), exam.minutes && say("study.minutes", { count: exam.minutes })]).join(" · ");
    return row(address("rules", { exam: exam.id, number: place + 1 }), say("study.mock", { number: place + 1 }), last ? resultLine(last) : size);
  }));
  return () => showScreen({
    title: say("study.mocks"),
    content: [
      goalPicker(),
      running.length > 0 && section(say("study.running"), sittingRows(running)),
      (goal() ? [goal()] : data.exams).map((exam) => section(exam.title, mockRows(exam))),
      !data.exams.length && h("p", { class: "empty" }, say("study.no_mocks")),
      past.length > 0 && section(say("study.past"), sittingRows(past)),
    ],
  });
}

async function rulesScreen(values) {
  const [exam, number] = [examOf(values.exam), Number(values.number)];
  const file = exam?.mocks[number - 1];
  if (!file) return null;
  const { scheme, names } = await loadPaper(file);
  const title = mockTitle(exam, number);
  const running = () => store.sittings().find(({ paper, result }) => paper === file && !result);
  function start() {
    const [id, now] = [running()?.id ?? newId(), Date.now()];
    if (!running()) store.putSitting({ id, exam: exam.id, number, title, paper: file, started: now, changed: now, deadline: deadlineFor(scheme), at: 0, given: names.map(() => null), flags: [], result: null });
    go(address("sitting", { id }), true);
  }
  return () => showScreen({ title, back: goBack, content: rulesView(scheme), bar: [button(say(running() ? "study.resume" : "practice.start"), start, { id: "start", class: "main" })] });
}

// Undefined also where a saved file's sitting does not fit the paper that it names.
async function paperFor(sitting) {
  const paper = await loadPaper(sitting.paper);
  if (paper) paper.keeping ??= keptPapers((kept) => kept.put(paper.packed, sitting.paper));
  const fits = (given, place) => given === null || suits(tableOf(paper.variants[place]), given);
  return paper?.variants.length === sitting.given.length && sitting.at < sitting.given.length && sitting.given.every(fits) ? { ...paper, title: sitting.title } : undefined;
}

function resultFor(paper, sitting, { time, late, countsBlanks }) {
  const verdicts = verdictsOf(paper, sitting);
  const questions = paper.questions.map((question, place) => {
    const answer = judged(question.skill, question, [question.variant], [verdicts[place]], false);
    // A run of parts shows its skill once, at its end, and only if all of it was right.
    const run = verdicts.slice(place - tableOf(question.variant).part, place + 1);
    const counts = !(paper.variants[place + 1] && tableOf(paper.variants[place + 1]).part) && run.every(({ outcome }) => isCredited(outcome));
    return { ...answer, right: counts ? answer.right : [], outcome: verdicts[place].outcome };
  });
  return { time, late, countsBlanks, ...marksOf(paper, sitting), questions };
}

function changeSitting(id, changes, paper) {
  const sitting = { ...store.sitting(id), ...changes, changed: Date.now() };
  // In a review, the student's own mark for a written answer changes the result.
  store.putSitting(sitting.result && changes.given ? { ...sitting, result: resultFor(paper, sitting, sitting.result) } : sitting);
}

function handIn(id, paper, late) {
  const sitting = store.sitting(id);
  if (sitting && !sitting.result) changeSitting(id, { at: 0, result: resultFor(paper, sitting, { time: learnt.nextTime(), late, countsBlanks: false }) });
}

// The time may run out while the student is on another screen, or away.
async function handInOverdue() {
  for (const sitting of $("#clock") ? [] : store.sittings().filter((one) => !one.result && secondsLeft(one) <= 0)) {
    const paper = await paperFor(sitting).catch(() => {});
    if (!paper) continue;
    handIn(sitting.id, paper, true);
    refresh();
  }
}

// The exam while it runs, and its marks afterwards.
async function sittingScreen({ id }) {
  const sitting = store.sitting(id);
  if (!sitting) return null;
  if (sitting.result) {
    const paper = await paperFor(sitting).catch(() => {});
    return () => showResult(sitting, paper);
  }
  const paper = await paperFor(sitting);
  if (!paper) return () => showMessage(say("study.paper_lost"), button(say("study.discard"), () => (store.remove([store.sittingKey(id)]), go("#mocks", true))));
  return () => {
    showSitting(paper, {
      sitting: () => store.sitting(id) ?? sitting,
      // Unless another tab has just handed it in, or erased it.
      change: (changes) => store.sitting(id)?.result === null && changeSitting(id, changes),
      handIn: (late) => (handIn(id, paper, late), route("moved")),
      back: goBack,
    });
    offline.begin();
  };
}

function showResult(sitting, paper) {
  const { id, result } = sitting;
  const review = (at) => {
    changeSitting(id, { at });
    go(address("review", { id }));
  };
  function noteBlanks() {
    changeSitting(id, { result: { ...result, countsBlanks: true } });
    route("returned");
  }
  const missed = [...new Set(answersIn(sitting).filter((answer) => answer.missed.length).map(({ skill }) => skills.get(skill)?.title))];
  showScreen({
    title: sitting.title,
    back: goBack,
    content: [
      h("p", { class: "aside" }, dateOf(sitting.started)),
      marksView(result, result.late, paper && (() => review(firstUnmarked(paper, sitting)))),
      missed.length > 0 && rows(row(address("notebook"), say("study.misses_noted"), null, icon("notebook"))),
      result.total.blank > 0 && !result.countsBlanks && button(say("study.note_blanks", { count: result.total.blank }), noteBlanks, { id: "note-blanks", class: "wide" }),
      paper
        ? section(say("practice.map"), numberGrid([...paper.names.keys()], { names: paper.names, states: verdictsOf(paper, sitting).map(({ outcome }) => outcome), flags: sitting.flags, move: review }))
        : [h("p", { class: "note" }, say("study.no_review")), missed.length > 0 && h("p", { class: "small" }, say("study.missed_skills", { names: present(missed).join(", ") }))],
    ],
    bar: [paper && button(say("practice.review"), () => review(0), { class: "main" })],
  });
}

async function reviewScreen({ id }) {
  const sitting = store.sitting(id);
  const paper = sitting?.result && (await paperFor(sitting));
  const back = () => (visit.depth > 0 ? history.back() : go(address("sitting", { id }), true));
  return paper && (() => showReview(paper, { sitting: () => store.sitting(id), change: (changes) => changeSitting(id, changes, paper), back }));
}
