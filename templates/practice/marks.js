// A sitting's marks, as plain data that can be kept, and as a screen.

function marksOf(paper, sitting) {
  const verdicts = verdictsOf(paper, sitting);

  function standing({ title = "", start = 0, stop = verdicts.length, needed }) {
    const some = verdicts.slice(start, stop);
    const count = (...names) => some.filter(({ outcome }) => names.includes(outcome)).length;
    const score = sum(some.map(({ points }) => points));
    const full = sum(paper.variants.slice(start, stop).map((variant) => tableOf(variant).points));
    return {
      title,
      right: count("right", "followed"),
      partly: count("partly"),
      wrong: count("wrong", "short"),
      blank: count("blank"),
      unmarked: count("unmarked"),
      points: `${decimals(score)} / ${decimals(full)}`,
      // Rounded down, so that a narrow fail never reads as the pass mark.
      percent: Number((score[0] * full[1] * 1000n) / (score[1] * full[0])) / 10,
      needed: needed && Number(decimals(times(exact(needed), [100n, 1n]))),
      enough: needed === null || atLeast(score, times(full, exact(needed))),
    };
  }
  return { total: standing(paper.scheme), subjects: paper.scheme.subjects.map(standing) };
}

const asPercent = (percent) => `${percent}%`.replace("-", "−");

// "passed" or "failed"; or null, with no pass mark or while a written answer may still add points.
function resultOf({ total, subjects }) {
  const all = [total, ...subjects];
  if (all.every(({ needed }) => needed === null)) return null;
  if (all.every(({ enough }) => enough)) return "passed";
  return total.unmarked ? null : "failed";
}

// `judgeOwn` opens the first written answer that is still to be marked.
function marksView(marks, isLate, judgeOwn) {
  const { total, subjects } = marks;
  const result = resultOf(marks);
  const tone = { passed: "right", failed: "wrong" }[result] ?? "";
  const counts = (row) => ["right", "partly", "wrong"].filter((name) => name !== "partly" || total.partly)
    .map((name) => `${say(`practice.${name}_count`)} ${row[name]}`).join(" · ");

  const fallsShort = (row) => !row.enough && !row.unmarked;

  function subjectRow(row) {
    const isBelow = fallsShort(row);
    return h("li", {},
      h("div", { class: "line" }, h("strong", {}, row.title || say("practice.total")), h("span", { class: "points" }, row.points)),
      meter(row.percent, [row.needed], isBelow ? "wrong" : ""),
      h("div", { class: "line small" }, h("span", { class: "counts" }, counts(row)),
        isBelow ? h("strong", { class: "below" }, say("practice.below")) : row.needed && say("practice.needed", { percent: row.needed })));
  }
  return h("section", { id: "marks" },
    h("div", { class: `card score ${tone}` },
      h("h2", { tabindex: -1 }, say("practice.marks")),
      h("p", { id: "percent" }, asPercent(total.percent)),
      result && h("p", { id: "outcome" }, say(`practice.${result}`)),
      subjects.filter(fallsShort).map(({ title }) => h("p", { class: "small below" }, `${title}: ${say("practice.below")}`)),
      meter(total.percent, [total.needed], tone),
      h("ul", { id: "standing", class: "facts" },
        h("li", {}, `${say("practice.points")}: ${total.points}`),
        total.needed && h("li", {}, say("practice.pass_mark", { percent: total.needed })),
        h("li", {}, `${say("practice.unanswered")}: ${total.blank}`))),
    isLate && h("p", { id: "time-up", class: "note" }, say("practice.time_up")),
    total.unmarked > 0 && h("div", { id: "to-judge", class: "verdict unmarked" },
      h("p", {}, say("practice.to_judge", { count: total.unmarked })),
      judgeOwn && h("p", {}, button(say("practice.judge_own"), judgeOwn))),
    h("ul", { class: "card standings" }, subjects.map(subjectRow)));
}

const firstUnmarked = (paper, sitting) => verdictsOf(paper, sitting).findIndex(({ outcome }) => outcome === "unmarked");
