// What there is to read: the lessons, the glossary, and each skill's notes.

const MOST_FOUND = 50;

function lessonsScreen() {
  return () => showScreen({ title: say("study.lessons"), back: goBack, content: rows(data.lessons.map(({ file, title, about }) => row(file, title, about))) });
}

// A question links to a lesson by its id, since its file's name changes with a rebuild.
function lessonScreen({ id }) {
  const lesson = data.lessons.find((one) => one.id === id);
  return lesson && (() => location.replace(lesson.file));
}

async function termsScreen() {
  if (!data.glossary) return null;
  // By skill, its terms as [fact, name, the name in the other language].
  const glossary = await unpack(await loadFile(data.glossary));
  const sets = [...skills.values()].filter(({ id }) => Object.hasOwn(glossary, id));
  const folded = (text) => text.normalize("NFKC").toLowerCase().replace(/[\s\-·]/g, "");
  const list = h("div", {});

  function search(text) {
    remember({ search: text });
    if (!folded(text)) {
      const setRow = ({ id, title }) => row(address("notes", { skill: id }), title, h("span", { class: "clipped" }, glossary[id].map(([, name]) => name).join(", ")));
      return list.replaceChildren(...topicsOf(sets).map((topic) => section(topic.title, rows(sets.filter((set) => set.topic === topic).map(setRow)))));
    }
    const found = sets.flatMap((set) => glossary[set.id].filter(([, ...names]) => names.some((name) => folded(name).includes(folded(text)))).map(([fact, name]) => ({ set, fact, name })));
    const shown = found.sort((a, b) => a.name.length - b.name.length).slice(0, MOST_FOUND);
    list.replaceChildren(shown.length ? rows(shown.map(({ set, fact, name }) => row(address("notes", { skill: set.id, fact }), name, set.title))) : h("p", { class: "empty" }, say("study.found", { count: 0 })));
    announce(say("study.found", { count: found.length }));
  }
  return () => {
    const field = h("input", { type: "search", id: "search", value: visit.search, placeholder: say("study.search"), "aria-label": say("study.search"), oninput: () => search(field.value) });
    showScreen({ title: say("study.terms"), back: goBack, content: [field, list] });
    search(field.value);
  };
}

// Gives the note on `fact`, for the focus to go to.
async function notesScreen({ skill: id, fact }) {
  const skill = skills.get(id);
  if (!skill) return null;
  const { notes } = await loadSkill(skill);
  const entry = ([name, heading, text]) => h("section", { class: name === fact && "sought", tabindex: -1 }, h("h2", {}, fromHtml(heading)), fromHtml(text));
  return () => {
    showScreen({
      title: skill.title,
      back: goBack,
      content: h("div", { class: "card reading" }, notes.map(entry)),
      bar: [mainLink(address("practise", { skill: id }), say("study.practise_this"))],
    });
    return $(".sought");
  };
}
