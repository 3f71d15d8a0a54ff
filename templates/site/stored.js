// A student's progress as it is stored, in the browser and in a saved file. Both hold records:
//
//   { format, version, answers: [ANSWER], sittings: [SITTING] }
//
// Each page load writes its answers under keys of its own, and each sitting has a key, so two tabs
// never write over each other's work. Progress is the union of all records, and so a merge is too.

const FORMAT = "examsmith-site-progress";
const VERSION = 1;
const ANSWERS_IN_A_KEY = 50;

const isText = (value) => typeof value === "string" && value.length <= 4000;
const isWithin = (low, high) => (value) => typeof value === "number" && value >= low && value <= high;
const isTime = isWithin(0, 8e15);
const isCount = (value) => Number.isInteger(value) && value >= 0;
const isBoolean = (value) => typeof value === "boolean";
const orNull = (fits) => (value) => value === null || fits(value);
const listOf = (fits) => (value) => Array.isArray(value) && value.every(fits);
const shaped = (fields) => (value) => Boolean(value) && Object.entries(fields).every(([name, fits]) => fits(value[name]));

// `question` stands for its numbers, or else its wording. `right` and `missed` are facts of the skill.
const JUDGED = { skill: isText, question: isText, credit: isWithin(0, 1), right: listOf(isText), missed: listOf(isText) };
const ANSWER = shaped({ id: isText, time: isTime, ...JUDGED });
const GIVEN = (value) => [orNull(isCount), isText, listOf(isCount), listOf(isText), shaped({ text: isText, met: orNull(listOf(isCount)) })].some((fits) => fits(value));
const STANDING = shaped({
  title: isText, right: isCount, partly: isCount, wrong: isCount, blank: isCount, unmarked: isCount,
  points: isText, percent: isWithin(-100, 100), needed: orNull(isWithin(0, 100)), enough: isBoolean,
});
// `result` is null until it is handed in. With it, the marks can be shown without the paper.
const SITTING = shaped({
  id: isText, exam: isText, number: isCount, title: isText, paper: isText, started: isTime, changed: isTime,
  deadline: orNull(isTime), at: isCount, given: listOf(GIVEN), flags: listOf(isCount),
  result: orNull(shaped({
    time: isTime, late: isBoolean, countsBlanks: isBoolean, total: STANDING, subjects: listOf(STANDING),
    questions: listOf(shaped({ outcome: isText, ...JUDGED })),
  })),
});

const newId = () => [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("");
const recordOf = (answers, sittings) => ({ format: FORMAT, version: VERSION, answers, sittings });

// Gives { record }, or { fault }: "foreign", "later" or "damaged".
function readRecord(text) {
  let record;
  try {
    record = JSON.parse(text);
  } catch {
    return { fault: text.includes(FORMAT) ? "damaged" : "foreign" };
  }
  if (record?.format !== FORMAT) return { fault: "foreign" };
  if (record.version > VERSION) return { fault: "later" };
  return record.version === VERSION && shaped({ answers: listOf(ANSWER), sittings: listOf(SITTING) })(record) ? { record } : { fault: "damaged" };
}

// Sites on one host share its storage and its caches, so each keeps to names with its own folder.
const SITE_NAME = `examsmith-site ${location.pathname.replace(/[^/]*$/, "")} `;

const store = {
  records: new Map(), // By key.
  unsaved: new Set(), // The keys that storage refused.
  unread: new Set(), // The keys that hold what this version cannot read. They are left as they are.
  isBlocked: false,
  answersKey: "",
  revision: 0, // Goes up with every change.

  load() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(`${SITE_NAME}progress `));
      for (const key of new Set([...keys, ...this.records.keys(), ...this.unread])) this.read(key);
      localStorage.setItem(`${SITE_NAME}trial`, "");
      localStorage.removeItem(`${SITE_NAME}trial`);
    } catch {
      this.isBlocked = true;
    }
    this.warn();
  },

  // Takes what storage now holds under that key.
  read(key) {
    if (this.unsaved.has(key)) return;
    let text;
    try {
      text = localStorage.getItem(key);
    } catch {
      return;
    }
    const { record, fault } = text === null ? {} : readRecord(text);
    this.unread[fault ? "add" : "delete"](key);
    if (record) this.records.set(key, record);
    else this.records.delete(key);
    this.revision++;
  },

  put(key, record) {
    this.records.set(key, record);
    this.unsaved.add(key);
    this.revision++;
    try {
      for (const one of this.unsaved) {
        localStorage.setItem(one, JSON.stringify(this.records.get(one)));
        this.unsaved.delete(one);
      }
      this.isBlocked = false;
    } catch {} // `warn` says so, and the next change tries again.
    this.warn();
  },

  warn() {
    const problem = this.isBlocked ? "blocked" : this.unsaved.size ? "full" : this.unread.size && "unread";
    showWarning(problem ? say(`study.storage_${problem}`) : "");
  },

  // An answer with the id of an earlier one takes its place.
  putAnswer(answer) {
    if (!(this.records.get(this.answersKey)?.answers.length < ANSWERS_IN_A_KEY)) this.answersKey = `${SITE_NAME}progress ${newId()}`;
    const others = this.records.get(this.answersKey)?.answers.filter(({ id }) => id !== answer.id) ?? [];
    this.put(this.answersKey, recordOf([...others, answer], []));
  },

  sittingKey: (id) => `${SITE_NAME}progress sitting ${id}`,
  // Straight from storage, since another tab may have changed it a moment ago.
  sitting(id) {
    this.read(this.sittingKey(id));
    return this.records.get(this.sittingKey(id))?.sittings[0];
  },
  putSitting(sitting) {
    this.put(this.sittingKey(sitting.id), recordOf([], [sitting]));
  },
  sittings() {
    return [...this.records.values()].flatMap(({ sittings }) => sittings).sort((a, b) => b.started - a.started);
  },

  answers() {
    const latest = new Map();
    for (const { answers } of this.records.values()) {
      for (const answer of answers) if (!(latest.get(answer.id)?.time > answer.time)) latest.set(answer.id, answer);
    }
    return [...latest.values()];
  },

  // Adds what is new in a saved file, and gives how much that was. Nothing here is lost.
  merge({ answers, sittings }) {
    const times = new Map(this.answers().map(({ id, time }) => [id, time]));
    const added = answers.filter(({ id, time }) => !(times.get(id) >= time));
    if (added.length) this.put(`${SITE_NAME}progress ${newId()}`, recordOf(added, []));
    const isNewer = (one, old) => !old || (Boolean(one.result) === Boolean(old.result) ? one.changed > old.changed : Boolean(one.result));
    const newer = sittings.filter((one) => isNewer(one, this.sitting(one.id)));
    for (const sitting of newer) this.putSitting(sitting);
    return { answers: added.length, sittings: newer.length };
  },

  remove(keys) {
    for (const key of keys) {
      for (const held of [this.records, this.unsaved, this.unread]) held.delete(key);
      try {
        localStorage.removeItem(key);
      } catch {} // Then it was never stored.
    }
    this.revision++;
    this.warn();
  },
};

// The exam that the student is working towards. It is a setting, and no part of their progress.
const goalSetting = {
  value: null,
  get() {
    try {
      return this.value ?? localStorage.getItem(`${SITE_NAME}goal`);
    } catch {
      return null;
    }
  },
  set(value) {
    this.value = value;
    try {
      localStorage.setItem(`${SITE_NAME}goal`, value);
    } catch {} // It lasts as long as the tab.
  },
};
