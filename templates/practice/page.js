// The one-file practice page, in its two forms. `pageVariants` has each question's variants.

const pageVariants = $$("#variants > div").map((some) => [...some.children]);

// Where storage is blocked, the tab's own history entry still outlasts a reload.
function storedPage() {
  showWarning(history.state ? say("practice.not_saved") : "");
  try {
    return history.state || JSON.parse(localStorage.getItem(data.store));
  } catch {
    return null;
  }
}

function storePage(state) {
  try {
    localStorage.setItem(data.store, JSON.stringify(state));
    if (history.state) keepInHistory(null);
  } catch {
    showWarning(say("practice.not_saved"));
    keepInHistory(state);
  }
}

function keepInHistory(state) {
  try {
    history.replaceState(state, "");
  } catch {} // Safari limits how often; the next change stores everything again.
}

function startPage() {
  const load = data.scheme ? examForm() : worksheetForm();
  // Another tab has the same page open, and has moved on.
  addEventListener("storage", ({ key }) => key === data.store && load());
  load();
}

// Each answer is marked at once. Gives the function that loads the state and shows it.
function worksheetForm() {
  let state;
  const current = () => state.questions[state.at];
  const partAt = (place) => tableOf(pageVariants[place][0]).part;
  const entryAt = (place) => ({ variant: pageVariants[place][state.questions[place].variant], given: state.questions[place].given });
  // A later part follows on only from an answer that has been checked.
  const earlier = () => earlierOf(state.at, (place) => ({ ...entryAt(place), ...(state.questions[place].done ? {} : { given: null }) }));
  const run = () => state.questions.filter((_, other) => other - partAt(other) === state.at - partAt(state.at));

  function change(part, changes) {
    Object.assign(part, changes);
    storePage(state);
    show();
  }
  function move(at) {
    change(state, { at });
    focusOnQuestion();
  }
  function answer(given) {
    const { outcome, points, problem } = judge(entryAt(state.at).variant, given, earlier());
    if (problem) return showNotice(problem);
    change(current(), { given, done: true, latest: outcome, points });
    focusOnVerdict();
  }
  function enter(given) {
    current().given = given;
    storePage(state);
    showNotice(null);
  }
  function another() {
    const variant = (current().variant + 1) % pageVariants[state.at].length;
    for (const part of run()) Object.assign(part, { variant, given: null, done: false });
    move(state.at - partAt(state.at));
  }
  function tally(states) {
    const [points, of] = [state.questions.map((one) => one.points ?? "0"), pageVariants.map((some) => tableOf(some[0]).points)].map(sum).map(decimals);
    return h("p", { class: "aside" }, `${say("practice.tally")}: `, h("span", { id: "tally" }, `${states.filter(isCredited).length} / ${states.length}`),
      data.showsPoints && [" · ", h("span", { id: "points" }, say("drill.earned", { points, of }))]);
  }
  function show() {
    const { at } = state;
    const { variant, done } = current();
    const count = pageVariants[at].length;
    const states = state.questions.map((one) => one.latest);
    const on = { choose: answer, submit: answer, enter, judgeOwn: (met) => answer({ ...current().given, met }) };
    showScreen({
      title: data.title,
      tools: h("span", { class: "aside" }, data.code),
      content: [
        questionHeading(say("practice.question", { number: data.names[at] }), variant > 0 && say("practice.variant", { number: variant + 1, of: count })),
        questionView(entryAt(at), earlier(), on),
        // A run of parts changes its numbers as a whole, so that is offered at its end.
        done && run().pop() === current() && button(say(variant + 1 < count ? "practice.another" : "practice.again"), another, { id: "another", class: "wide" }),
        h("nav", { "aria-label": say("practice.questions") }, tally(states), numberGrid([...states.keys()], { names: data.names, at, states, move })),
      ],
      bar: stepButtons(at, states.length, move),
    });
    if (done) showFeedback(entryAt(at), earlier());
  }
  return () => {
    state = storedPage();
    const fits = (one, place) => one && pageVariants[place][one.variant];
    const { at, questions } = state || {};
    if (!(pageVariants[at] && Array.isArray(questions) && questions.length === pageVariants.length && questions.every(fits))) {
      // `latest` and `points` are of the last variant that was answered.
      state = { at: 0, questions: pageVariants.map(() => ({ variant: 0, given: null, done: false, latest: null, points: "0" })) };
    }
    show();
  };
}

// Every sitting is kept, and `open` is the one on show.
function examForm() {
  let sittings, open;
  const fresh = (version) => ({ version, stage: "rules", at: 0, given: pageVariants.map(() => null), flags: [], deadline: null, late: false });
  const isHandedIn = ({ stage }) => stage === "marks" || stage === "review";
  const paperOf = ({ version }) => ({ ...data, variants: pageVariants.map((some) => some[version]) });
  const versionOf = ({ version }) => data.versions.length > 1 && say("paper.version", { label: data.versions[version] });

  function change(changes) {
    Object.assign(open, changes);
    storePage({ sittings, open: sittings.indexOf(open) });
  }
  function go(changes, focus) {
    change(changes);
    show();
    focusOn(focus);
  }
  const toMarks = (more) => go({ stage: "marks", ...more }, "#marks h2");
  const host = { sitting: () => open, change, handIn: (late) => toMarks({ at: 0, late }) };

  function another() {
    if (isHandedIn(sittings.at(-1))) sittings.push(fresh((sittings.at(-1).version + 1) % data.versions.length));
    open = sittings.at(-1);
    go({}, "#start");
  }
  // Not during a sitting, when an earlier review would give answers away.
  function sittingsView() {
    const row = (sitting, i) => {
      const words = [say("practice.sitting", { number: i + 1 }), versionOf(sitting), asPercent(marksOf(paperOf(sitting), sitting).total.percent)];
      return button(present(words).join(" · "), () => ((open = sitting), toMarks()), { class: "wide", "aria-current": String(sitting === open) });
    };
    return sittings.length > 1 && h("section", { id: "sittings" }, h("h2", {}, say("practice.sittings")), sittings.filter(isHandedIn).map(row));
  }
  function show() {
    const paper = paperOf(open);
    if (open.stage === "sitting") return showSitting(paper, host);
    if (open.stage === "review") return showReview(paper, { ...host, back: () => toMarks() });
    const label = h("p", { class: "aside version" }, present([versionOf(open), data.code]).join(" · "));
    if (open.stage === "rules") {
      const start = () => go({ stage: "sitting", deadline: deadlineFor(data.scheme) }, "#heading");
      return showScreen({ title: data.title, content: [label, rulesView(data.scheme), sittingsView()], bar: [button(say("practice.start"), start, { id: "start", class: "main" })] });
    }
    const judgeOwn = () => go({ stage: "review", at: firstUnmarked(paper, open) }, "#question .verdict");
    showScreen({
      title: data.title,
      content: [label, marksView(marksOf(paper, open), open.late, judgeOwn), sittingsView()],
      bar: [
        button(say(data.versions.length > 1 ? "practice.another_version" : "practice.same_version"), another),
        button(say("practice.review"), () => go({ stage: "review" }, "#heading"), { class: "main" }),
      ],
    });
  }
  return () => {
    const kept = storedPage();
    const fits = (one) => pageVariants[one?.at]?.[one.version] && ["rules", "sitting", "marks", "review"].includes(one.stage) && one.given?.length === pageVariants.length;
    // Pages from version 0.3 kept no flags, and a deadline even for an exam with no time limit.
    sittings = [kept?.sittings ?? kept].flat().filter(fits).map((one) => ({ flags: [], ...one, ...(data.scheme.seconds ? {} : { deadline: null }) }));
    if (!sittings.length) sittings = [fresh(0)];
    open = sittings[kept?.open] ?? sittings.at(-1);
    show();
  };
}
