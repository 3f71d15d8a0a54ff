// Browsers neither number each version's pages nor leave a blank back for two-sided printing,
// so, just before printing, the items of each sheet are dealt into pages here.
const flowing = document.querySelector("main");
// The sizes of type to try, with smaller gaps. The last that still saves a page is used.
const TIGHTER = [".92em", ".96em", "1em"];
// Where a solution may break, and where a question may that is taller than a whole column.
const BETWEEN_STEPS = ".steps > li, .worked > figure, .guide, div > .aside:has(+ dl), .explained > div + div";
const BETWEEN_BLOCKS = ".question, .question > div > *, .asked > *, .box > *, li, li > *, dd > *, tr, .ruled > *";

function add(parent, tag, className = "", text = "") {
  const element = Object.assign(document.createElement(tag), { className, textContent: text });
  return parent.appendChild(element);
}

function overflows(element, column) {
  return element.getBoundingClientRect().bottom > column.getBoundingClientRect().bottom + 1;
}

// Puts as many options side by side as fit on one line each: all, half, two or one.
function spread(list) {
  list.classList.add("measured");
  const widest = Math.max(...[...list.children].map((option) => option.offsetWidth)) + 8;
  list.classList.remove("measured");
  const count = list.children.length;
  const tried = { 4: [4, 2], 5: [5, 3, 2] }[count] ?? [count];
  list.style.setProperty("--across", tried.find((across) => across * widest <= list.clientWidth) ?? 1);
}

function narrow(item) {
  item.querySelectorAll(".options").forEach(spread);
  for (const wide of item.querySelectorAll(".table, .formula, .options")) {
    if (wide.scrollWidth <= wide.clientWidth + 1) continue;
    wide.style.transformOrigin = "left";
    wide.style.scale = wide.clientWidth / wide.scrollWidth;
  }
}

// Cuts an item at the last of those places above the column's foot, and gives the rest.
function cut(item, column, places) {
  const top = item.querySelector(".question > div")?.getBoundingClientRect().top ?? Infinity;
  const foot = column.getBoundingClientRect().bottom - 8;
  let place = [...item.querySelectorAll(places)].findLast((one) => {
    const box = one.getBoundingClientRect();
    return box.top > top + 30 && box.top <= foot;
  });
  if (!place) return null;
  while (!place.previousSibling) place = place.parentNode;
  const range = new Range();
  range.setStartBefore(place);
  range.setEnd(item, item.childNodes.length);
  const rest = item.cloneNode();
  rest.append(range.extractContents());
  return rest;
}

function deal(sheet, main, type) {
  const leaves = [];
  let columns = [];
  function turn(withHead) {
    const leaf = add(main, "section", sheet.className.replace("sheet", "leaf"));
    if (type) leaf.style.cssText = `--type: ${type}; --gap: .5em`;
    if (withHead) leaf.append(sheet.querySelector("header").cloneNode(true));
    columns = Array.from({ length: sheet.matches(".two") ? 2 : 1 }, () => add(leaf, "div", "column"));
    leaves.push(leaf);
  }
  function place(item) {
    if (item.querySelector(".page-break")) return turn(true);
    if (!columns.length) turn(false);
    const column = columns[0];
    column.append(item);
    narrow(item);
    if (!overflows(item, column)) return null;
    columns.shift();
    const isAlone = column.children.length === 1;
    const rest = cut(item, column, BETWEEN_STEPS) ?? (isAlone ? cut(item, column, BETWEEN_BLOCKS) : null);
    if (rest || !isAlone || column.parentNode.querySelector("header")) return rest ?? item;
    item.style.zoom = (column.clientHeight / item.offsetHeight) * 0.98;
    return null;
  }
  turn(true);
  for (const item of sheet.querySelectorAll(".item")) {
    for (let rest = item.cloneNode(true); rest; ) rest = place(rest);
  }
  return leaves;
}

function fewestPages(sheet, main) {
  let best = deal(sheet, main);
  const usual = best.length;
  if (usual === 1 || !sheet.matches(".questions-sheet")) return best;
  for (const type of TIGHTER) {
    const tight = deal(sheet, main, type);
    if (tight.length >= usual) break;
    best = tight;
  }
  return best;
}

function numberedLeaves(sheet, main) {
  const leaves = fewestPages(sheet, main);
  leaves.forEach((leaf, index) => {
    const footer = add(leaf, "footer");
    add(footer, "span", "", sheet.dataset.stamp);
    add(footer, "span", "", index + 1 + flowing.dataset.of + leaves.length);
  });
  return leaves;
}

// An answer sheet's pages are drawn whole, with their own footers.
function drawnLeaves(sheet, main) {
  return [...sheet.children].map((drawing) => {
    const leaf = add(main, "section", "leaf");
    leaf.append(drawing.cloneNode(true));
    return leaf;
  });
}

addEventListener("beforeprint", () => {
  if (flowing.hidden) return;
  flowing.hidden = true;
  const main = add(document.body, "main", `${flowing.className} dealt`);
  const dealt = [];
  for (const sheet of flowing.children) {
    const leaves = (sheet.matches(".drawn-sheet") ? drawnLeaves : numberedLeaves)(sheet, main);
    if (sheet.matches(".own") && leaves.length % 2) leaves.push(add(main, "section", "leaf"));
    dealt.push(...leaves);
    main.replaceChildren(); // Drops the other tries, and spares laying these out again.
  }
  for (const leaf of dealt) main.append(leaf);
});

addEventListener("afterprint", () => {
  document.querySelector(".dealt")?.remove();
  flowing.hidden = false;
});
