// Reads a number as formula/typed_numbers.py does, and looks an answer up in the tables that
// practice/answer_tables.py wrote. A number is a pair of BigInts, top and bottom, in lowest terms,
// so that the edge of a tolerance and a sum of points are exact.

function fraction(top, bottom = 1n) {
  let [a, b] = [top, bottom];
  while (b) [a, b] = [b, a % b];
  if (a < 0n !== bottom < 0n) a = -a;
  return [top / a, bottom / a];
}
const exact = (text) => fraction(...text.split("/").map(BigInt));
const spelt = ([top, bottom]) => (bottom === 1n ? `${top}` : `${top}/${bottom}`);
const plus = (a, b) => fraction(a[0] * b[1] + b[0] * a[1], a[1] * b[1]);
const times = (a, b) => fraction(a[0] * b[0], a[1] * b[1]);
const atLeast = (a, b) => a[0] * b[1] >= b[0] * a[1];
const sum = (texts) => texts.map(exact).reduce(plus, [0n, 1n]);

function decimal(text) {
  const found = /^([-+]?)(?=\.?\d)(\d{0,20})(?:\.(\d{0,20}))?(?:e(\+?0?[012]?\d|-[0-3]?\d?\d))?$/i.exec(text);
  if (!found) return null;
  const [, sign, whole, places = "", power = "0"] = found;
  const top = BigInt(whole + places) * (sign === "-" ? -1n : 1n);
  const shift = BigInt(Number(power) - places.length);
  return shift < 0n ? [top, 10n ** -shift] : [top * 10n ** shift, 1n];
}

function isSameSize(value, key) {
  const [a, b] = [value[0] * key[1], key[0] * value[1]].map((n) => (n < 0n ? -n : n));
  return !a || !b || (a <= 5n * b && b <= 5n * a);
}

// Gives { value, places }, or { problem }: the name of a notice. UNIT comes from typed_numbers.py.
function readNumber(text, unit, key) {
  if (/[²³¹⁰-₎]|\p{Nd}[¼-¾⅐-⅞]/u.test(text)) return { problem: "unreadable" }; // Not 25 for 2⁵, nor 11/2 for 1½.
  const withUnit = text.normalize("NFKC").trim().replace(/⁄/g, "/").replace(/[−\u2010-\u2015]/g, "-")
    .replace(/\s*([-/%])\s*/g, "$1");
  const bare = withUnit.replace(UNIT, "$1$2");
  const typed = bare.replace(/^[-+]?(\d+|[1-9]\d{0,2}( \d{3})+)([.,](\d{3} )*\d+)?%?$/, (spaced) => spaced.replace(/ /g, ""));
  let digits = typed.replace(/%$/, "");
  const grouped = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(digits);
  const doubtful = grouped && digits.match(/[,.]/g).length === 1;
  digits = digits.replace(/,/g, grouped ? "" : ".");
  const [top, bottom = [1n, 1n], more] = digits.split("/").map(decimal);
  if (!top || !bottom || !bottom[0] || more !== undefined) return { problem: "unreadable" };
  const value = fraction(top[0] * bottom[1], top[1] * bottom[0]);
  if ((doubtful || bare !== withUnit) && !isSameSize(value, key)) return { problem: doubtful ? "comma" : "unit" };
  const shift = typed.endsWith("%") && !unit ? 2 : 0; // 80% for 0.80
  return {
    value: times(value, [1n, 10n ** BigInt(shift)]),
    places: /[/e]/i.test(digits) ? null : (digits.split(".")[1] || "").length + shift,
  };
}

const tableOf = (variant) => (variant.table ??= JSON.parse(variant.dataset.table));
const verdictOf = ([outcome, points, notes, missed]) => ({ outcome: outcome.replace("too_few_digits", "short"), points, notes, missed });
const unscored = (outcome, problem) => ({ outcome, points: "0", notes: [], problem });
const holds = ([low, high], { value }) => Boolean(value) && atLeast(value, exact(low)) && atLeast(exact(high), value);
const outside = (ranges, typed) => ranges.flatMap((range, place) => (holds(range, typed[place]) ? [] : [place]));
// The key at a place is the middle of the range that is right.
const keyAt = ({ bands, values }, place) => times(sum((values ?? bands)[place].slice(0, 2)), [1n, 2n]);
const numbersIn = (table, given) => (table.byCount && table.way !== "written" && given !== null ? [given].flat().map((text, place) => readNumber(String(text), table.unit, keyAt(table, place))) : []);

// `given` is null for no answer, or else by the way to answer: a position, several positions, a
// text, several texts, or { text, met } with the lines of the guide that the student ticked.
// For a part, `earlier` has { variant, given } for the parts before it.
function judge(variant, given, earlier = []) {
  if (given === null) return unscored("blank");
  const table = tableOf(variant);
  const typed = numbersIn(table, given);
  let verdict = againstKey(table, given, typed);
  if (!table.cases || ["blank", "right"].includes(verdict.outcome)) return verdict;
  const own = earlier.map((one) => numbersIn(tableOf(one.variant), one.given).map(({ value }) => value && spelt(value)).join());
  const cases = table.cases.filter(([answers]) => Object.entries(answers).every(([place, text]) => own[place] === text));
  for (const [, follows] of cases) {
    const off = table.picks ? null : outside(follows, typed);
    if (off ? !off.length : follows.includes(given)) return verdictOf(table.followed);
    if (verdict.off && off.length < verdict.off.length) verdict = byCount(table, off);
  }
  const isUnknown = (place) => own[place] && !cases.some(([answers]) => place in answers)
    && judge(earlier[place].variant, earlier[place].given).outcome !== "right";
  return { ...verdict, mayFollow: table.after.some(isUnknown) };
}

// Whether `given`, which may come from a saved file, has the shape for this way to answer.
function suits({ way, values }, given) {
  const isList = Array.isArray(given);
  return { "one-of": typeof given === "number", "many-of": isList, number: typeof given === "string", numbers: isList && given.length === values?.length, written: typeof given.text === "string" }[way];
}

function againstKey(table, given, typed) {
  if (table.picks) return table.picks[given] ? verdictOf(table.picks[given]) : unscored("blank", "unticked");
  if (table.way === "written") {
    if (!given.text?.trim()) return unscored("blank", "unwritten");
    return given.met ? verdictOf(table.byCount[given.met.length] ?? table.byCount[0]) : unscored("unmarked");
  }
  const problem = typed.find((one) => one.problem)?.problem;
  if (typed.every((one) => one.problem)) return unscored("blank", problem);
  if (table.bands) {
    const band = table.bands.find((one) => holds(one, typed[0]) && [null, typed[0].places].includes(one[2]));
    const verdict = verdictOf(band ? band[3] : table.byCount[0]);
    return verdict.outcome === "short" ? { ...verdict, problem: "short" } : verdict;
  }
  const verdict = { ...byCount(table, outside(table.values, typed)), problem };
  const trap = verdict.off.length && table.traps.find(([ranges]) => !outside(ranges, typed).length);
  return trap ? { ...verdict, notes: trap[1] } : verdict;
}

// For a list, of which the values at the places `off` are wrong.
function byCount(table, off) {
  return { ...verdictOf(table.byCount[table.values.length - off.length]), off };
}
