// Bringing the claims' cards up to date, without touching a field that is in use or not yet saved.

import { patch } from "../conversations/patch.js";
import { report } from "../conversations/problems.js";

const UNSAVED = "What you typed last had not been saved. Check it, then submit again.";

const card = document.getElementById("claim");
const fields = () => [...card.querySelectorAll("[data-saved]")];
const lines = (parent) => [...parent.querySelectorAll(".line")];
// For each field, the last text that the server gave it or took from it.
const agreed = new WeakMap();
// The report's fingerprint when Submit was pressed. After that it follows only the user's own saves.
let seen;

function showSaved() {
  for (const field of fields()) {
    if (!agreed.has(field)) agreed.set(field, field.dataset.saved);
    if (field === document.activeElement || field.value !== agreed.get(field)) continue;
    field.value = field.dataset.saved;
    agreed.set(field, field.value);
  }
}

// `patch` goes by position, and would open a line that the user has closed.
function matchLines(next) {
  for (const line of lines(card)) {
    const twin = next.querySelector(`#${line.id}`);
    if (!twin) line.remove();
    else if (twin.dataset.state === line.dataset.state) twin.open = line.open;
  }
}

card.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  detail.shouldSwap = false;
  const next = detail.fragment.firstElementChild;
  const scroller = document.getElementById("content");
  const wasAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 24;
  const isInUse = card.contains(document.activeElement);
  const shown = fields().map((field) => [field, field.value]);
  // Once it has been assigned to, an input no longer follows its attribute, so its selection stays.
  for (const [field, value] of shown) field.value = value;
  matchLines(next);
  patch(card, next);
  for (const [field, value] of shown) field.value = value;
  showSaved();
  const section = card.firstElementChild;
  if (section) htmx.process(section);
  if (seen && section?.dataset.before === seen) seen = section.dataset.seen;
  const followsChat = document.getElementById("transcript") && !isInUse;
  if (wasAtEnd && followsChat) scroller.scrollTop = scroller.scrollHeight;
});

// Leaving a field saves it, and the answer can move a button from under the pointer.
// So the focus leaves only once the click is whole, and the save then goes first.
card.addEventListener("mousedown", (event) => {
  if (event.target.closest("button, summary")) event.preventDefault();
});

card.addEventListener(
  "click",
  ({ target }) => {
    const control = target.closest("button, summary");
    if (control?.id === "submit-report") seen = card.firstElementChild.dataset.seen;
    control?.focus({ focusVisible: control === document.activeElement });
    if (control?.dataset.opens) document.getElementById(control.dataset.opens).click();
  },
  { capture: true },
);

card.addEventListener("htmx:configRequest", (event) => {
  if (event.target.id !== "submit-report") return;
  event.detail.parameters.seen = seen;
  const unsaved = fields().filter((field) => field.value !== agreed.get(field));
  if (!unsaved.length) return;
  event.preventDefault();
  setTimeout(() => {
    for (const field of unsaved) htmx.trigger(field, "change");
    report(UNSAVED);
  });
});

card.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (target.type === "file") target.value = "";
  if (!detail.successful || !agreed.has(target)) return;
  agreed.set(target, detail.requestConfig.parameters[target.name]);
  showSaved();
});

document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (!detail.successful || !target.matches("[data-new-claim]")) return;
  const line = lines(card).at(-1);
  line.open = true;
  line.querySelector("[data-saved]").focus();
});

card.addEventListener("focusout", showSaved);
showSaved();
