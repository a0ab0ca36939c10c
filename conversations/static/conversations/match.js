// A search hit names its match in the address, as #match=rent.

import { pointAt } from "./selection.js";

export function showMatch(message) {
  const wanted = new URLSearchParams(location.hash.slice(1)).get("match");
  const body = message.querySelector(".prose, :scope > .text");
  const start = wanted && body ? body.textContent.indexOf(wanted) : -1;
  if (start < 0) return;
  const range = new Range();
  range.setStart(...pointAt(body, start));
  range.setEnd(...pointAt(body, start + wanted.length));
  CSS.highlights?.set("match", new Highlight(range));

  const scroller = message.closest(".scroller");
  const view = scroller.getBoundingClientRect();
  const { top, bottom } = range.getBoundingClientRect();
  if (top < view.top || bottom > view.bottom) scroller.scrollTop += top - view.top - view.height / 2;
}
