// Shows what Python rendered. Nodes are changed in place, so focus, the caret and scrolling stay.
"use strict";

// Makes `old` like `fresh`, and gives the node that is to stand there. `special(old, fresh)` sees
// each element first. If it gives a node, it has done the work.
function patchNode(old, fresh, special) {
  if (old.nodeType !== Node.ELEMENT_NODE) return old.data === fresh.data ? old : Object.assign(old, { data: fresh.data });
  const done = special(old, fresh);
  if (done) return done;
  patchAttributes(old, fresh);
  // Children are matched by id, or else in their order among those of the same tag.
  const identify = (node) => `${node.nodeName} ${node.id ?? ""}`;
  const spare = new Map([...old.childNodes].map((node) => [identify(node), []]));
  for (const node of old.childNodes) spare.get(identify(node)).push(node);
  const wanted = new Set([...fresh.childNodes].map((node) => {
    const match = spare.get(identify(node))?.shift();
    return match ? patchNode(match, node, special) : node;
  }));
  for (const node of [...old.childNodes]) if (!wanted.has(node)) node.remove();
  [...wanted].forEach((node, place) => {
    if (old.childNodes[place] !== node) old.insertBefore(node, old.childNodes[place] ?? null);
  });
  return old;
}

// A <details> that the reader has opened stays open.
function patchAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

// For lessons and live pages: each element of `fragment` is the new form of the one with its id.
function patchParts(fragment) {
  function special(old, fresh) {
    if (old.matches("input")) fresh.defaultValue = old.defaultValue; // Its value is the reader's.
    return old.isEqualNode(fresh) ? old : old.matches("svg, math") && fresh;
  }
  for (const fresh of [...fragment.children]) patchNode(document.getElementById(fresh.id), fresh, special);
  document.dispatchEvent(new Event("patched"));
}
