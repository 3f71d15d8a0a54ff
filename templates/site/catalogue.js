// What the site holds, and the loading of its questions. writers/site/ describes both.

// Undoes `pack` of writers/site/packing.py.
function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate-raw"))).json();
}

const skills = new Map();

async function openCatalogue() {
  Object.assign(data, await unpack(data.packed));
  for (const [id, title, topic, pack, kindBits] of data.skills) {
    const kinds = data.kinds.filter((_, bit) => kindBits & (1 << bit));
    skills.set(id, { id, title, topic: data.topics[topic], file: data.packs[pack], kinds });
  }
}

const examOf = (id) => data.exams.find((exam) => exam.id === id);
const subjectOf = ({ exam, subject }) => examOf(exam)?.subjects.find(({ id }) => id === subject);

// A scope is any of { exam, subject, topic, skill, kind }, as in a screen's address.
function skillsIn(scope) {
  const subjects = scope.subject ? [subjectOf(scope)] : examOf(scope.exam)?.subjects;
  const places = new Set(subjects?.flatMap((subject) => subject?.skills ?? []));
  return [...skills.values()].filter(({ id, topic, kinds }, place) => (!scope.exam || places.has(place))
    && (scope.topic ?? topic.id) === topic.id && (scope.skill ?? id) === id && (!scope.kind || kinds.includes(scope.kind)));
}

const topicsOf = (some) => data.topics.filter((topic) => some.some((skill) => skill.topic === topic));

function titleOf(scope) {
  const named = skills.get(scope.skill) ?? data.topics.find(({ id }) => id === scope.topic) ?? subjectOf(scope) ?? examOf(scope.exam);
  return named?.title ?? say("study.all_topics");
}

// Each file of questions is a script that calls `deliver`, so the site also opens from a folder.
const loading = new Map();
const deliver = (content) => (document.currentScript.content = content);

function loadFile(file) {
  if (!loading.has(file)) {
    loading.set(file, new Promise((resolve, reject) => {
      const script = h("script", { src: file });
      script.onload = script.onerror = () => {
        script.remove();
        if (!script.content) return loading.delete(file), reject(new MissingFile(file));
        resolve(script.content);
        offline.keepUsed(file);
      };
      document.head.append(script);
    }));
  }
  return loading.get(file);
}

class MissingFile extends Error {}

// `variants` gives a <template> for each of its parts. Only a mock exam's questions name their skill.
function questionsIn(listed) {
  return listed.map(([id, kind, tests, html, skill]) => {
    let variants;
    return { id, kind, tests, skill, variants: () => (variants ??= [...fromHtml(html).children]) };
  });
}

// Its questions, and its notes as [fact, heading, text].
async function loadSkill(skill) {
  if (!skill.loaded) {
    const { questions, notes } = await unpack((await loadFile(skill.file))[skill.id]);
    skill.loaded = { questions: questionsIn(questions), notes };
  }
  return skill.loaded;
}

// A mock exam that has been sat is also kept in the browser, since a rebuilt site may lack it.
// Rename the database if the script can no longer read the questions of earlier builds.
function keptPapers(use) {
  return new Promise((resolve) => {
    const opening = indexedDB.open(`${SITE_NAME}papers`);
    opening.onupgradeneeded = () => opening.result.createObjectStore("papers");
    opening.onerror = () => resolve();
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("papers", "readwrite");
      const request = use(transaction.objectStore("papers"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => resolve();
      opening.result.close();
    };
  }).catch(() => {});
}

const papers = new Map();

// Undefined if neither the site nor the browser has it. `file` may come from a student's saved file.
async function loadPaper(file) {
  if (!papers.has(file)) {
    const isOnSite = data.exams.some(({ mocks }) => mocks.includes(file));
    const packed = isOnSite ? await loadFile(file) : await keptPapers((kept) => kept.get(file));
    if (!packed) return undefined;
    const { scheme, names, questions: listed } = await unpack(packed);
    const questions = questionsIn(listed).flatMap((question) => question.variants().map((variant) => ({ ...question, variant })));
    papers.set(file, { packed, questions, scheme, names, variants: questions.map(({ variant }) => variant) });
  }
  return papers.get(file);
}
