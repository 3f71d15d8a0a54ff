// What follows from a student's answers: the notebook, each subject's standing, and what to do next.

const RIGHT_TO_CLEAR = 2;
const RECENT = 40; // A standing rests on this many of the latest answers,
const FEW = 20; // and is only a rough guide with fewer than this.

const noteKey = (skill, fact) => JSON.stringify([skill, fact]);

function answersIn({ id, result }) {
  const counts = ({ outcome }) => outcome !== "unmarked" && (outcome !== "blank" || result.countsBlanks);
  return (result?.questions ?? []).filter(counts).map((question) => ({ ...question, id, time: result.time }));
}

// All the answers, replayed in order. A note is { skill, fact, left, time }: `left` counts the
// right answers that it still needs.
const learnt = {
  revision: -1,

  now() {
    if (this.revision !== store.revision) {
      Object.assign(this, { answers: [], notes: new Map(), seen: new Map(), cleared: 0, revision: store.revision });
      for (const answer of [...store.answers(), ...store.sittings().flatMap(answersIn)].sort((a, b) => a.time - b.time)) this.apply(answer);
    }
    return this;
  },

  apply(answer) {
    const { skill, time } = answer;
    this.answers.push(answer);
    this.seen.set(answer.question, time);
    for (const fact of answer.right) {
      const note = this.notes.get(noteKey(skill, fact));
      if (note && !Object.assign(note, { time, left: note.left - 1 }).left) this.cleared += this.notes.delete(noteKey(skill, fact));
    }
    for (const fact of answer.missed) this.notes.set(noteKey(skill, fact), { skill, fact, time, left: RIGHT_TO_CLEAR });
  },

  // Later than every answer so far, even if the phone's clock has been put back.
  nextTime() {
    return Math.max(Date.now(), (this.now().answers.at(-1)?.time ?? 0) + 1);
  },

  record(answer, replacesOne) {
    const timed = { ...answer, time: this.nextTime() };
    store.putAnswer(timed);
    if (replacesOne) return;
    this.apply(timed); // Spares a replay, which would delay the feedback.
    this.revision = store.revision;
  },
};

// An answer as it is stored. A right one with a hint earns half, and clears nothing.
function judged(skill, question, variants, verdicts, isHelped) {
  const [score, full] = [sum(verdicts.map(({ points }) => points)), sum(variants.map((variant) => tableOf(variant).points))];
  const share = Math.max(Number(score[0] * full[1] * 100n / (score[1] * full[0])) / 100, 0);
  const misses = verdicts.filter(({ outcome }) => !isCredited(outcome));
  return {
    skill,
    question: question.id,
    credit: isHelped ? share / 2 : share,
    right: misses.length || isHelped ? [] : question.tests,
    missed: [...new Set(misses.flatMap(({ missed }) => missed ?? (question.tests.length ? question.tests : [""])))],
  };
}

// Those on this site's skills, the one that has waited longest first.
function notesIn(scope = {}) {
  const ids = new Set(skillsIn(scope).map(({ id }) => id));
  return [...learnt.now().notes.values()].filter(({ skill }) => ids.has(skill)).sort((a, b) => a.time - b.time);
}

// `percent` is of the latest `count` answers.
function standingIn(scope) {
  const ids = new Set(skillsIn(scope).map(({ id }) => id));
  const recent = learnt.now().answers.filter(({ skill }) => ids.has(skill)).slice(-RECENT);
  const percent = Math.floor((100 * recent.reduce((total, { credit }) => total + credit, 0)) / (recent.length || 1) + 1e-9);
  return { scope, count: recent.length, percent };
}

const goal = () => (goalSetting.get() === "" ? undefined : examOf(goalSetting.get()) ?? (data.suggestsExam ? data.exams[0] : undefined));

// The goal's subjects or, with no exam, the topics.
function subjectScopes() {
  const exam = goal();
  return exam ? exam.subjects.map(({ id }) => ({ exam: exam.id, subject: id })) : data.topics.map(({ id }) => ({ topic: id }));
}

// One with too few answers to judge by comes first, and then the lowest.
function weakest(scopes, enough) {
  const rank = ({ count, percent }) => (count < enough ? count - enough : percent);
  return scopes.map(standingIn).sort((a, b) => rank(a) - rank(b))[0];
}

// Gives { title, why, action, href }.
function nextStep() {
  const running = store.sittings().find(({ result }) => !result);
  if (running) return { title: running.title, why: say("study.next_running"), action: say("study.resume"), href: address("sitting", { id: running.id }) };
  const notes = notesIn().length;
  if (notes >= 5) return { title: say("study.notebook"), why: say("study.next_notes", { count: notes }), action: say("study.retry"), href: address("practise", { notebook: 1 }) };

  const subject = weakest(subjectScopes(), ROUND);
  const exam = goal();
  if (exam?.passMark && subject.count >= ROUND && subject.percent >= exam.passMark + 10 && !store.sittings().some((one) => one.exam === exam.id && Date.now() - one.started < 864e5)) {
    return { title: exam.title, why: say("study.next_mock"), action: say("study.mocks"), href: address("mocks") };
  }
  const step = { action: say("study.practise_round", { count: ROUND }) };
  if (subject.count < ROUND) {
    const why = subject.count ? say("study.next_few", { count: subject.count }) : say("study.next_new");
    return { ...step, title: titleOf(subject.scope), why, href: address("practise", subject.scope) };
  }
  const { scope } = weakest(topicsOf(skillsIn(subject.scope)).map(({ id }) => ({ ...subject.scope, topic: id })), 1);
  return { ...step, title: titleOf(scope), why: say("study.next_weak", { subject: titleOf(subject.scope), percent: subject.percent }), href: address("practise", scope) };
}
