// Shows what Python rendered. Nodes are changed in place, so focus, the caret and scrolling stay.
"use strict";

function patch(fragment) {
  for (const fresh of [...fragment.children]) patchNode(document.getElementById(fresh.id), fresh);
  document.dispatchEvent(new Event("patched"));
}

function patchNode(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  const isWhole = old.nodeType !== Node.ELEMENT_NODE || old.matches("svg, math");
  if (isWhole || old.nodeName !== fresh.nodeName) return old.replaceWith(fresh);
  // Whether a <details> is open, and what an input holds, are the reader's to say.
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || name === "value" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const [olds, freshes] = [[...old.childNodes], [...fresh.childNodes]];
  freshes.forEach((child, i) => (olds[i] ? patchNode(olds[i], child) : old.append(child)));
  for (const spare of olds.slice(freshes.length)) spare.remove();
}
