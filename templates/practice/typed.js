// Reads a number as formula/typed_numbers.py does, and finds it among the intervals from Python.
// A number is a pair of BigInts, top and bottom, so that the edge of a tolerance is exact.

function decimal(text) {
  const found = /^([-+]?)(?=\.?\d)(\d{0,20})(?:\.(\d{0,20}))?(?:e([-+]?[012]?\d))?$/i.exec(text);
  if (!found) return null;
  const [, sign, whole, places = "", power = "0"] = found;
  const top = BigInt(whole + places) * (sign === "-" ? -1n : 1n);
  const shift = BigInt(Number(power) - places.length);
  return shift < 0n ? [top, 10n ** -shift] : [top * 10n ** shift, 1n];
}

// Gives { value, places }, or { problem }: the name of a notice.
function readNumber(text, unit) {
  const typed = text.normalize("NFKC").trim().replace(/⁄/g, "/").replace(/[−–]/g, "-")
    .replace(/\s*([-/%])\s*/g, "$1");
  let digits = typed.replace(/%$/, "");
  const grouped = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(digits);
  if (grouped && digits.match(/[,.]/g).length === 1) return { problem: "comma" };
  digits = digits.replace(/,/g, grouped ? "" : ".");
  const [top, bottom = [1n, 1n], more] = digits.split("/").map(decimal);
  if (!top || !bottom || !bottom[0] || more !== undefined) return { problem: "unreadable" };
  const shift = typed.endsWith("%") && !unit ? 2 : 0; // 80% for 0.80
  const sign = bottom[0] < 0n ? -1n : 1n;
  return {
    value: [sign * top[0] * bottom[1], sign * top[1] * bottom[0] * 10n ** BigInt(shift)],
    places: /[/e]/i.test(digits) ? null : (digits.split(".")[1] || "").length + shift,
  };
}

function judgeNumber(text, { unit, intervals }) {
  const { value, places, problem } = readNumber(text, unit);
  if (problem) return { outcome: "blank", problem };
  const beyond = (end) => {
    const [top, bottom = 1n] = end.split("/").map(BigInt);
    return value[0] * bottom - top * value[1];
  };
  const [, , , outcome = "wrong", wrong = null] = JSON.parse(intervals).find(
    ([low, high, only]) => beyond(low) >= 0n && beyond(high) <= 0n && (only === null || only === places),
  ) || [];
  return outcome === "too_few_digits" ? { outcome: "short", problem: "short" } : { outcome, wrong };
}
