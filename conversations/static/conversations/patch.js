// Make a node look like a newer one by changing only what differs,
// so that a selection, the focus and an open fold all stay.

export function patch(old, next) {
  if (old.isEqualNode(next)) return;
  if (old.nodeName !== next.nodeName || old.id !== next.id) {
    old.replaceWith(next);
  } else if (old instanceof Element) {
    if (old.matches("[data-keep]")) return; // It has a life of its own, such as a card being edited.
    patchAttributes(old, next);
    patchChildren(old, [...next.childNodes]);
  } else if (next.data.startsWith(old.data)) {
    old.appendData(next.data.slice(old.length));
  } else {
    old.data = next.data;
  }
}

function patchAttributes(old, next) {
  for (const name of old.getAttributeNames()) {
    if (name !== "open" && !next.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

export function patchChildren(old, wanted, skipped = 0) {
  const had = [...old.childNodes].slice(skipped);
  wanted.forEach((child, index) => (had[index] ? patch(had[index], child) : old.append(child)));
  had.slice(wanted.length).forEach((child) => child.remove());
}
