// Merging turns from the server into the page, without moving what is being read.

import { patch, patchChildren } from "./patch.js";
import { follow, polled } from "./polling.js";
import { report } from "./problems.js";
import { keepingSelection } from "./selection.js";

const transcript = document.getElementById("transcript");
const scroller = document.getElementById("content");
const toNewest = document.getElementById("to-newest");
const announcer = document.getElementById("announcer");

const position = (element) => Number(element.dataset.position);
const turns = () => [...transcript.querySelectorAll(".turn")];
const hasLater = () => document.querySelector("#later button") !== null;
const isAtEnd = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 24;
const scrollToEnd = () => (scroller.scrollTop = scroller.scrollHeight);
const finished = () => [...transcript.querySelectorAll(".turn > .reply:not([data-poll])")];

function isSelecting() {
  const selection = getSelection();
  return !selection.isCollapsed && transcript.contains(selection.anchorNode);
}

function place(element) {
  const next = [...transcript.children].find((other) => position(other) > position(element));
  transcript.insertBefore(element, next ?? null);
}

// What is settled is sent once, and the blocks after it until they settle too.
function extend(increment) {
  const reply = document.getElementById(increment.dataset.increment);
  if (reply?.dataset.poll !== polled) return; // It has been drawn anew since.
  const [settled, open] = [...increment.children].map((part) => [...part.childNodes]);
  const kept = Number(reply.dataset.settled ?? 0);
  keepingSelection(() => patchChildren(reply.querySelector(".prose"), [...settled, ...open], kept));
  const { poll, status, phase } = increment.dataset;
  Object.assign(reply.dataset, { poll, status, settled: kept + settled.length });
  reply.querySelector(".phase").textContent = phase;
}

function merge(element) {
  if (element.dataset.increment) return extend(element);
  const old = document.getElementById(element.id);
  if (!old?.matches(".turn")) {
    old?.remove();
    place(element);
  } else if (Number(element.dataset.revision) >= Number(old.dataset.revision)) {
    const hadFocus = old.contains(document.activeElement);
    keepingSelection(() => patch(old, element));
    if (hadFocus && !old.contains(document.activeElement)) old.focus({ preventScroll: true });
  }
  htmx.process(document.getElementById(element.id));
}

function keepingPlace(change) {
  const edge = scroller.getBoundingClientRect().top;
  const anchor = turns().find((turn) => turn.getBoundingClientRect().bottom > edge);
  const top = anchor?.getBoundingClientRect().top;
  change();
  const shift = anchor ? anchor.getBoundingClientRect().top - top : 0;
  if (shift) scroller.scrollTop += shift;
}

function spoken(reply) {
  const parts = [...reply.querySelectorAll(".prose, .outcome p")].map((part) => part.innerText);
  const line = document.createElement("p");
  line.textContent = `Reply: ${parts.join(" ").trim()}`;
  return line;
}

// Two ways to swap: "turns" for what is happening now, "history" for a page of the past.
// htmx finds this by hx-ext on or above the sender, so a button that may be gone by then has its own.
htmx.defineExtension("turns", {
  handleSwap(style, target, fragment) {
    if (style !== "turns" && style !== "history") return false;
    const isLive = style === "turns";
    const keepsUp = isLive && isAtEnd() && !isSelecting();
    const known = new Set(finished());
    keepingPlace(() => [...fragment.children].forEach(merge));
    if (keepsUp) scrollToEnd();
    const news = finished().filter((reply) => !known.has(reply));
    if (isLive && news.length) announcer.replaceChildren(...news.map(spoken));
    offerNewest();
    follow();
    return true;
  },
});

// The server adds the turns after this one, which another tab may have taken.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.target !== transcript || hasLater()) return;
  detail.parameters.last = turns().at(-1)?.dataset.position ?? 0;
});

document.getElementById("composer").addEventListener("htmx:beforeSend", () => {
  if (!hasLater()) scrollToEnd();
});

transcript.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  try {
    await navigator.clipboard.writeText(target.dataset.copy || target.previousSibling.textContent.trimEnd());
  } catch {
    return report("The browser does not allow copying here. Select the text to copy it.");
  }
  target.textContent = "Copied";
  setTimeout(() => (target.textContent = "Copy"), 1500);
});

// A source that is on this page is shown without loading the page again.
document.addEventListener("click", (event) => {
  const hash = event.target.closest("a[data-source]")?.hash;
  if (!hash || event.ctrlKey || event.metaKey || event.shiftKey || !document.querySelector(hash)) return;
  event.preventDefault();
  document.querySelector("#panel:modal")?.close();
  location.hash = hash;
});

function offerNewest() {
  toNewest.hidden = isAtEnd() && !hasLater();
}

scroller.addEventListener("scroll", offerNewest, { passive: true });
toNewest.addEventListener("click", () => (hasLater() ? location.assign(location.pathname) : scrollToEnd()));

// A growing composer or an opening panel must not push the end out of sight.
new ResizeObserver(() => toNewest.hidden && scrollToEnd()).observe(scroller);

transcript.querySelectorAll(":scope > :not(.turn)").forEach(place);
const found = document.getElementById(location.hash.slice(1)) ?? transcript.querySelector(".found");
if (found) found.scrollIntoView({ block: found.offsetHeight > scroller.clientHeight ? "start" : "center" });
else scrollToEnd();
if (found && location.hash.startsWith("#match=")) import("./match.js").then(({ showMatch }) => showMatch(found));
offerNewest();
document.addEventListener("DOMContentLoaded", follow);
