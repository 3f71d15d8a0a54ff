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
    if (wide.scrollWidth > wide.clientWidth + 1) wide.style.zoom = 0.98 * wide.clientWidth / wide.scrollWidth;
  }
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
    if (column.children.length > 1 || pages === 1) {
      columns.shift();
      return place(item);
    }
    // Taller than a whole column: made smaller, never cut off.
    for (let zoom = 0.95; overflows(column) && zoom > 0.05; zoom *= 0.95) item.style.zoom = zoom;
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
