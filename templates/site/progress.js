// The Progress tab: each subject against its pass mark, and saving and restoring.

const LARGEST_FILE = 20e6; // bytes

function standingRow(scope) {
  const { count, percent } = standingIn(scope);
  const { passMark } = examOf(scope.exam) ?? {};
  const { minimum } = subjectOf(scope) ?? {};
  const [level, tone] = percent < minimum ? ["below_minimum", "wrong"] : percent < passMark ? ["below_pass", "partly"] : passMark || minimum ? ["above_pass", "right"] : [];
  return h("li", {},
    h("div", { class: "line" }, h("strong", {}, titleOf(scope)), count > 0 && h("span", { class: "points" }, `${percent}%`)),
    meter(percent, [minimum, passMark], count ? tone : ""),
    count > 0 && level && h("p", { class: `tone ${tone}` }, say(`study.${level}`, { percent: level === "below_minimum" ? minimum : passMark ?? minimum })),
    h("p", { class: "small" }, count ? say(count < FEW ? "study.rests_on_few" : "study.rests_on", { count }) : say("study.not_started")));
}

function saveToFile() {
  const text = JSON.stringify(recordOf(store.answers(), store.sittings()));
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  const today = new Date(Date.now() - new Date().getTimezoneOffset() * 6e4).toISOString().slice(0, 10);
  h("a", { href, download: `study-progress-${today}.json` }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}

async function restoreFrom({ target }) {
  const [file] = target.files;
  if (!file) return;
  const { record, fault } = file.size > LARGEST_FILE ? { fault: "foreign" } : readRecord(await file.text().catch(() => ""));
  const added = record && store.merge(record);
  await route("changed");
  const text = fault ? `study.file_${fault}` : added.answers + added.sittings ? "study.restored" : "study.nothing_new";
  $("#restored").replaceChildren(h("span", { class: `tone ${fault ? "wrong" : "right"}` }, say(text, added)));
  $("#restored").focus();
}

function askToErase() {
  confirmFirst(say("study.erase_confirm"), h("p", {}, say("study.erase_about")), say("study.cancel"), say("study.erase"), () => {
    store.remove([...store.records.keys(), ...store.unread]);
    keptPapers((kept) => kept.clear());
    papers.clear();
    route("moved");
  });
}

function progressScreen() {
  const exam = goal();
  const minimum = exam?.subjects.find((subject) => subject.minimum)?.minimum;
  const picker = h("input", { type: "file", id: "restore", hidden: true, onchange: restoreFrom });
  const keeping = isIphoneTab() ? "study.kept_iphone" : "study.kept_here";
  return () => showScreen({
    title: say("study.progress"),
    content: [
      goalPicker(),
      section(say(exam ? "study.by_subject" : "study.by_topic"),
        h("ul", { class: "card standings" }, subjectScopes().map(standingRow)),
        h("p", { class: "small" }, present([
          say("study.answered", { count: learnt.now().answers.length }),
          exam?.passMark && say(minimum ? "study.two_lines" : "study.one_line", { percent: exam.passMark }),
        ]).join(" "))),
      nextStepCard(),
      section(say("study.keep"), h("div", { class: "card" },
        h("p", { class: "small" }, say(keeping)),
        h("div", { class: "actions" }, button(say("study.save"), saveToFile), button(say("study.restore"), () => picker.click())),
        picker,
        h("p", { id: "restored", role: "status", tabindex: -1 }))),
      offline.statusLine(),
      button(say("study.erase"), askToErase, { class: "plain wide danger" }),
    ],
  });
}
