// The grid of answers. Its cells are plain text, and one input moves among them, since a field in
// each would be slow. A row has `cells` as shown, and `saved` as the server last had them.
"use strict";

(() => {
  const [NAME, NUMBER, VERSION, FIRST] = [0, 1, 2, 3]; // columns
  const MOST_EDITS = 5000; // in one request
  const MARKING_PAUSE = 1500; // milliseconds
  const part = (name) => document.getElementById(`grid-${name}`);
  const frame = document.getElementById("grid");
  const words = frame.dataset;
  const { labels, keys, rows: sent } = JSON.parse(words.grid);
  const versions = Object.keys(keys);
  const heads = [words.name, words.number, words.version, ...labels];
  const isHidden = (column) => column === VERSION && versions.length === 1;
  // `keys` has each question's number of options, or 0 if its answer is typed in full.
  const isLong = heads.map((_, column) => column === NUMBER || versions.some((one) => keys[one][column - FIRST] === 0));
  const empty = () => heads.map(() => "");

  const rows = [];
  const unsent = new Set(); // rows
  const undoable = []; // For each thing done: [row, column, what it was] for each cell.
  const table = frame.appendChild(document.createElement("table"));
  const input = Object.assign(document.createElement("input"), { type: "text", autocomplete: "off", spellcheck: false });
  let at, timer, markTimer, isSending, leaveBy, isStillTyping;

  function addLine(section, cells, isHead) {
    const line = section.appendChild(document.createElement("tr"));
    cells.forEach((text, column) => {
      const cell = line.appendChild(document.createElement(isHead || column === NAME ? "th" : "td"));
      if (cell.tagName === "TH") cell.scope = isHead ? "col" : "row";
      if (isHidden(column)) cell.hidden = true;
      if (isLong[column]) cell.className = "long";
      cell.append(document.createTextNode(text));
    });
    return line;
  }

  function addRow({ key = crypto.randomUUID(), cells = empty(), is_stored: isStored } = {}) {
    const saved = isStored ? [...cells] : empty();
    const row = { key, cells, saved, faults: {}, index: rows.length, line: addLine(table.tBodies[0], cells) };
    rows.push(row);
    return row;
  }

  function show(row, column, text) {
    row.cells[column] = row.line.cells[column].firstChild.data = text;
  }

  function showFaults(row, faults) {
    for (const column in row.faults) row.line.cells[column].classList.remove("fault");
    for (const column in (row.faults = faults)) row.line.cells[column].classList.add("fault");
    if (row === at.row) part("fault").textContent = faults[at.column] ?? Object.values(faults)[0] ?? "";
  }

  // Changes

  function put(row, column, text) {
    undoable.at(-1)?.push([row, column, row.cells[column]]);
    show(row, column, text);
    unsent.add(row);
    if (row === rows.at(-1)) addRow();
    part("state").textContent = words.saving;
    timer ??= setTimeout(send, 300);
  }

  function beginUndoStep() {
    undoable.push([]);
    part("undo").disabled = false;
  }

  function undo() {
    const changes = undoable.pop();
    if (!changes) return;
    undoable.push([]); // Takes what `put` notes, since an undo is not itself undone.
    for (const change of changes.reverse()) put(...change);
    undoable.pop();
    part("undo").disabled = !undoable.length;
    if (changes.length) go(...changes.at(-1));
  }

  // Saving

  async function send() {
    clearTimeout(timer);
    timer = undefined;
    if (isSending) return;
    const edits = [];
    const asSent = new Map();
    for (const row of unsent) {
      if (edits.length > MOST_EDITS) break;
      unsent.delete(row);
      asSent.set(row.key, [row, [...row.cells]]);
      row.cells.forEach((text, column) => {
        if (text !== row.saved[column]) edits.push({ key: row.key, column, old: row.saved[column], new: text });
      });
    }
    isSending = true;
    const answer = edits.length ? await post(edits) : { rows: [], refused: [] };
    isSending = false;
    part("state").classList.toggle("bad", !answer.rows);
    if (!answer.rows) {
      for (const [row] of asSent.values()) unsent.add(row);
      part("state").textContent = `${words.unsaved} ${answer.problem ?? ""}`;
      timer ??= setTimeout(send, 2000);
      return;
    }
    for (const one of answer.rows) take(one, ...asSent.get(one.key));
    for (const edit of answer.refused) tellOfClash(asSent.get(edit.key)[0], edit);
    if (unsent.size) return send();
    part("state").textContent = words.saved;
    if (edits.length) markSoon();
    if (leaveBy && part("clash").hidden) leaveBy.click();
    leaveBy = undefined;
  }

  // In a pause, so that the report is ready when it is asked for, and lists show the new mean.
  function markSoon() {
    clearTimeout(markTimer);
    markTimer = setTimeout(() => unsent.size || fetch("results", { method: "HEAD" }).catch(() => {}), MARKING_PAUSE);
  }

  async function post(edits) {
    try {
      return await (await fetch("grid", { method: "POST", body: JSON.stringify(edits) })).json();
    } catch {
      return {}; // The server has stopped. The edits are sent again.
    }
  }

  // The server's spelling, and what another tab typed, unless the cell has been edited since.
  function take({ cells, faults }, row, asSent) {
    row.saved = cells;
    cells.forEach((text, column) => {
      if (row.cells[column] !== asSent[column] || row.cells[column] === text) return;
      show(row, column, text);
      if (row === at.row && column === at.column && !isStillTyping) showInput();
    });
    showFaults(row, faults);
  }

  function tellOfClash(row, { column, new: typed }) {
    const clash = part("clash");
    if (clash.hidden) clash.textContent = words.clash;
    clash.append(`\n${row.cells[NAME]}, ${heads[column]}: ${row.saved[column] || "–"} (${typed || "–"})`);
    clash.hidden = false;
  }

  // Moving

  // How many options the question has, if one key answers it.
  function optionsAt(row, column) {
    const counts = keys[row.cells[VERSION].toUpperCase()];
    if (counts) return counts[column - FIRST] ?? 0;
    const all = versions.map((version) => keys[version][column - FIRST] ?? 0);
    return Math.min(...all) && Math.max(...all);
  }

  function showInput() {
    input.value = at.row.cells[at.column];
    if (document.activeElement === input) input.select();
  }

  function go(row, column) {
    if (!row || column < 0 || column >= heads.length) return;
    at?.row.line.classList.remove("current");
    [at, isStillTyping] = [{ row, column }, false];
    row.line.classList.add("current");
    input.inputMode = optionsAt(row, column) ? "numeric" : "text";
    input.ariaLabel = part("where").textContent = [row.cells[NAME] || row.index + 1, heads[column]].join(", ");
    input.parentNode?.classList.remove("edited");
    row.line.cells[column].classList.add("edited");
    row.line.cells[column].append(input);
    input.focus({ preventScroll: true });
    showInput();
    input.scrollIntoView({ block: "nearest", inline: "nearest" });
    showFaults(row, row.faults);
  }

  function firstToFill(row) {
    if (!row.cells[NAME] && !row.cells[NUMBER]) return NAME;
    return row.cells[VERSION] || isHidden(VERSION) ? FIRST : VERSION;
  }

  function step(by) {
    const column = at.column + (isHidden(at.column + by) ? 2 * by : by);
    const next = rows[at.row.index + 1];
    if (column < heads.length) go(at.row, column);
    else if (next) go(next, firstToFill(next));
  }

  // Typing

  // The cell's text for a key, or undefined if that key is no answer here.
  function answerFor(key, count) {
    if (" -0".includes(key)) return "";
    if (key === "*" || (count === 2 && "TFOX".includes(key.toUpperCase()))) return key.toUpperCase();
    const place = "12345ABCDE①②③④⑤".indexOf(key.toUpperCase()) % 5;
    if (place >= 0 && place < count) return (words.lang === "ko" ? "12345" : "ABCDE")[place];
  }

  input.addEventListener("input", (event) => {
    const { row, column } = at;
    const count = optionsAt(row, column);
    const isVersion = column === VERSION && versions.every((one) => one.length === 1);
    if (!(count || isVersion) || !event.data) {
      if (!isStillTyping) beginUndoStep();
      isStillTyping = true;
      return put(row, column, input.value);
    }
    const key = event.data.at(-1);
    const text = count ? answerFor(key, count) : versions.find((one, i) => [one, `${i + 1}`].includes(key.toUpperCase()));
    if (text === undefined) {
      part("fault").textContent = words.wrong_key;
      return showInput();
    }
    beginUndoStep();
    put(row, column, text);
    step(1);
  });

  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    const { row, column } = at;
    const isWhole = !isStillTyping && input.selectionEnd - input.selectionStart === input.value.length;
    const along = () => step(event.shiftKey ? -1 : 1);
    const action = {
      Enter: along,
      Tab: !(event.shiftKey && column === NAME) && along,
      ArrowUp: () => go(rows[row.index - 1], column),
      ArrowDown: () => go(rows[row.index + 1], column),
      ArrowLeft: (isWhole || !input.selectionEnd) && (() => step(-1)),
      ArrowRight: (isWhole || input.selectionStart === input.value.length) && (() => step(1)),
      Home: isWhole && (() => go(row, NAME)),
      End: isWhole && (() => go(row, heads.length - 1)),
      Backspace: !input.value && (() => step(-1)),
      Escape: () => part("done").focus(),
      z: (event.ctrlKey || event.metaKey) && undo,
      Z: (event.ctrlKey || event.metaKey) && !event.shiftKey && undo, // Caps Lock
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  });

  // Pasting

  // Whole rows go to their students, by number or name, whatever their order.
  function pasteRows(lines) {
    const before = lines[0].length - labels.length;
    const hasVersions = lines.every((line) => !line[1] || line[1].toUpperCase() in keys);
    const columns = [[NAME], [NAME, hasVersions ? VERSION : NUMBER], [NAME, NUMBER, VERSION]][before - 1];
    const taken = new Set();
    for (const line of lines) {
      const number = columns[1] === NUMBER && line[1];
      const isTheirs = ({ cells }) => (number && cells[NUMBER] ? cells[NUMBER] === number : line[0] && cells[NAME] === line[0]);
      const row = rows.find((one) => !taken.has(one) && isTheirs(one)) ?? rows.at(-1);
      taken.add(row);
      columns.forEach((column, i) => line[i] && put(row, column, line[i]));
      line.slice(before).forEach((text, i) => put(row, FIRST + i, text));
    }
  }

  input.addEventListener("paste", (event) => {
    const { row, column } = at;
    const text = event.clipboardData.getData("text").replace(/\r?\n$/, "");
    let lines = text.split(/\r?\n/).map((line) => line.split("\t").map((cell) => cell.trim()));
    if (!/[\t\n]/.test(text)) {
      if (!optionsAt(row, column)) return;
      lines = [/^[1-5A-E①-⑤*-]+$/i.test(text) ? [...text] : [text]];
    }
    event.preventDefault();
    const isHead = (line) => labels.every((label, i) => line.at(i - labels.length)?.replace("번", "") === label);
    if (lines.length > 1 && isHead(lines[0])) lines.shift();
    const columns = [...heads.keys()].filter((one) => one >= column && !isHidden(one));
    const before = lines[0].length - labels.length;
    const areRows = column === NAME && before >= 1 && before <= FIRST;
    if (lines.some((line) => line.length > (areRows ? lines[0] : columns).length)) {
      part("fault").textContent = words.too_wide;
      return;
    }
    beginUndoStep();
    if (areRows) pasteRows(lines.filter((line) => line.some(Boolean)));
    else lines.forEach((line, i) => line.forEach((cell, j) => put(rows[row.index + i], columns[j], cell)));
    go(row, column);
  });

  table.addEventListener("click", ({ target }) => {
    const row = rows[target.closest("tbody tr")?.sectionRowIndex];
    if (row && target !== input) go(row, target.closest("th, td").cellIndex);
  });
  part("undo").addEventListener("click", undo);
  part("clear").addEventListener("click", () => {
    beginUndoStep();
    at.row.cells.forEach((text, column) => text && put(at.row, column, ""));
    go(at.row, NAME);
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href], #language button");
    if (!link || !(unsent.size || isSending)) return;
    event.preventDefault();
    leaveBy = link;
    send();
  });
  addEventListener("beforeunload", (event) => (unsent.size || isSending) && event.preventDefault());

  addLine(table.createTHead(), heads, true);
  table.createTBody();
  sent.forEach((row) => addRow(row));
  addRow();
  const start = rows.find((row) => !row.cells.slice(FIRST).some(Boolean));
  go(start, firstToFill(start));
  fetch("grid/faults").then(async (response) => {
    const found = (await response.json()).rows.map((one) => [rows.find((row) => row.key === one.key), one.faults]);
    for (const [row, faults] of found) if (row) showFaults(row, faults);
    const [row, faults] = found[0] ?? [];
    if (row && !undoable.length && at.row === start) go(row, Number(Object.keys(faults)[0]));
  });
})();
