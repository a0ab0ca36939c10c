// Bringing the claim card up to date, without touching a field that is in use or not yet saved.

import { patch } from "../conversations/patch.js";

const card = document.getElementById("claim");
const fields = () => [...card.querySelectorAll("[data-saved]")];
// For each field, the last text that the server gave it or took from it.
const agreed = new WeakMap();

function showSaved() {
  for (const field of fields()) {
    if (!agreed.has(field)) agreed.set(field, field.dataset.saved);
    if (field === document.activeElement || field.value !== agreed.get(field)) continue;
    field.value = field.dataset.saved;
    agreed.set(field, field.value);
  }
}

card.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  detail.shouldSwap = false;
  const next = detail.fragment.firstElementChild;
  const isNew = card.firstElementChild?.id !== next.firstElementChild?.id;
  const scroller = document.getElementById("content");
  const wasAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 24;
  const shown = fields().map((field) => [field, field.value]);
  // Once it has been assigned to, an input no longer follows its attribute, so its selection stays.
  for (const [field, value] of shown) field.value = value;
  patch(card, next);
  for (const [field, value] of shown) field.value = value;
  showSaved();
  if (isNew) htmx.process(card);
  if (wasAtEnd) scroller.scrollTop = scroller.scrollHeight;
});

card.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (!detail.successful || !agreed.has(target)) return;
  agreed.set(target, detail.requestConfig.parameters[target.name]);
  showSaved();
});

card.addEventListener("focusout", showSaved);
showSaved();

document.getElementById("new-claim")?.addEventListener("htmx:afterRequest", () => {
  card.querySelector("select")?.focus();
});
