// The Study tab, and choosing what to practise.

function goalPicker() {
  if (!data.exams.length || (data.exams.length === 1 && data.suggestsExam)) return null;
  const option = (id, title) => h("option", { value: id, selected: id === (goal()?.id ?? "") }, title);
  async function choose({ target }) {
    goalSetting.set(target.value);
    await route("changed");
    $("#goal").focus();
  }
  return h("label", { class: "picker" }, h("span", {}, say("study.goal")),
    h("select", { id: "goal", onchange: choose }, data.exams.map(({ id, title }) => option(id, title)), option("", say("study.no_goal"))));
}

function nextStepCard() {
  const { title, why, action, href } = nextStep();
  return h("section", { class: "card next" }, h("p", { class: "aside" }, say("study.next")), h("h2", {}, title), h("p", {}, why), mainLink(href, action));
}

function scopeRow(screen, scope) {
  const { count, percent } = standingIn(scope);
  return row(address(screen, scope), titleOf(scope), count ? [meter(percent), say("study.lately", { percent, count })] : say("study.not_started"));
}

function studyScreen() {
  const exam = goal();
  return () => showScreen({
    title: data.title,
    content: [
      goalPicker(),
      nextStepCard(),
      isIphoneTab() && !learnt.now().answers.length && h("p", { class: "note" }, say("study.install_iphone")),
      section(say(exam ? "study.subjects" : "study.topics"), rows(
        subjectScopes().map((scope) => scopeRow("browse", scope)),
        subjectScopes().length > 1 && row(address("browse", { exam: exam?.id }), say(exam ? "study.whole_exam" : "study.all_topics")),
        exam && skillsIn({ exam: exam.id }).length < skills.size && row(address("browse"), say("study.all_topics")))),
      (data.lessons.length > 0 || data.glossary) && section(say("study.read"), rows(
        data.lessons.length > 0 && row(address("lessons"), say("study.lessons"), say("study.lessons_about"), icon("lessons")),
        data.glossary && row(address("terms"), say("study.terms"), say("study.terms_about"), icon("terms")))),
      offline.statusLine(),
    ],
  });
}

// A scope's topics or, if it has only one, its skills.
function browseScreen(scope) {
  const within = skillsIn(scope);
  if (!within.length) return null;
  const topics = topicsOf(within);
  const unfiltered = skillsIn({ ...scope, kind: null });
  const kinds = data.kinds.filter((kind) => unfiltered.some((skill) => skill.kinds.includes(kind)));
  const option = (kind, name) => h("option", { value: kind, selected: kind === (scope.kind ?? "") }, name);
  async function filter({ target }) {
    history.replaceState(visit, "", address("browse", { ...scope, kind: target.value }));
    await route("changed");
    $("#kind").focus();
  }
  return () => showScreen({
    title: titleOf(scope),
    back: goBack,
    content: [
      h("label", { class: "picker" }, h("span", {}, say("web.kind")),
        h("select", { id: "kind", onchange: filter }, option("", say("study.any_kind")), kinds.map((kind) => option(kind, say(`web.kind_${kind}`))))),
      rows(topics.length > 1
        ? topics.map(({ id }) => scopeRow("browse", { ...scope, topic: id }))
        : within.map(({ id }) => scopeRow("practise", { skill: id, kind: scope.kind }))),
    ],
    bar: [mainLink(address("practise", scope), say("study.practise_mixed"))],
  });
}
