// Browsers neither number each paper's pages nor leave a blank back for two-sided printing,
// so, just before printing, the questions are dealt into pages here.
const flowing = document.querySelector("main");

function add(parent, tag, className = "", text = "") {
  const element = Object.assign(document.createElement(tag), { className, textContent: text });
  return parent.appendChild(element);
}

function overflows(column) {
  return column.scrollHeight > column.clientHeight + 1;
}

function narrow(item) {
  for (const wide of item.querySelectorAll(".table, .formula, .options")) {
    if (wide.scrollWidth <= wide.clientWidth + 1) continue;
    wide.style.transformOrigin = "left";
    wide.style.scale = wide.clientWidth / wide.scrollWidth;
  }
}

// Takes from a question that is taller than a whole column the blocks that do not fit in it.
function remainder(item, column) {
  const body = item.querySelector(".question > div");
  const rest = Object.assign(document.createElement("div"), { className: "item" });
  const question = add(rest, "article", "question");
  add(question, "span");
  const moved = add(question, "div");
  rest.append(...item.querySelectorAll(".end"));
  while (overflows(column) && body.children.length > 1) moved.prepend(body.lastElementChild);
  for (let zoom = 0.95; overflows(column) && zoom > 0.1; zoom *= 0.95) item.style.zoom = zoom;
  return rest;
}

function deal(handout, main) {
  let pages = 0;
  let columns = [];
  function turn() {
    const leaf = add(main, "section", "leaf");
    if (!pages) leaf.append(handout.querySelector("header").cloneNode(true));
    columns = [add(leaf, "div", "column left"), add(leaf, "div", "column right")];
    const footer = add(leaf, "footer");
    add(footer, "span", "", handout.dataset.stamp);
    add(footer, "span", "", ++pages);
  }
  function place(item) {
    if (!columns.length) turn();
    const column = columns[0];
    column.append(item);
    narrow(item);
    if (!overflows(column)) return;
    columns.shift();
    place(column.children.length > 1 || pages === 1 ? item : remainder(item, column));
  }
  for (const item of handout.querySelectorAll(".item")) place(item.cloneNode(true));
  if (pages % 2) add(main, "section", "leaf");
}

addEventListener("beforeprint", () => {
  if (flowing.hidden) return;
  flowing.hidden = true;
  const main = add(document.body, "main", `${flowing.className} dealt`);
  for (const handout of flowing.children) deal(handout, main);
});

addEventListener("afterprint", () => {
  document.querySelector(".dealt")?.remove();
  flowing.hidden = false;
});
