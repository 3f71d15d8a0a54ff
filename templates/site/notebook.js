// The Notebook tab (오답 노트): what was missed, by topic and skill.

function notebookScreen() {
  const notes = notesIn();
  const { cleared } = learnt.now();
  const noted = [...new Set(notes.map(({ skill }) => skills.get(skill)))];
  const toGo = ({ left }) => h("span", { class: "to-go" }, say("study.to_go", { count: left }));

  function skillFold(skill) {
    const own = notes.filter((note) => note.skill === skill.id);
    const list = h("ul", { class: "noted" }, own.map((note) => h("li", {}, toGo(note))));
    // What each fact is has to be loaded, so it waits until the fold is opened.
    async function describe() {
      const known = await loadSkill(skill).catch(() => {});
      list.replaceChildren(...own.map((note) => {
        const [, heading, text] = known?.notes.find(([fact]) => fact === note.fact) ?? [];
        return h("li", {}, toGo(note), heading && h("p", {}, h("strong", {}, fromHtml(heading))), text && fromHtml(text));
      }));
    }
    return h("details", { ontoggle: describe }, h("summary", {}, h("strong", {}, skill.title), h("b", { class: "badge" }, own.length)),
      list, h("a", { class: "button wide", href: address("practise", { notebook: 1, skill: skill.id }) }, say("study.retry_these")));
  }
  return () => showScreen({
    title: say("study.notebook"),
    content: [
      h("section", { class: "card score" },
        h("h2", {}, say("study.to_clear")),
        h("p", { id: "percent" }, notes.length),
        h("p", {}, say(notes.length ? "study.notebook_rule" : "study.notebook_empty")),
        cleared > 0 && h("p", { class: "tone right" }, say("study.cleared_count", { count: cleared }))),
      topicsOf(noted).map((topic) => section(topic.title, h("div", { class: "card folds" }, noted.filter((skill) => skill.topic === topic).map(skillFold)))),
    ],
    bar: [notes.length > 0 && mainLink(address("practise", { notebook: 1 }), say("study.retry"))],
  });
}
