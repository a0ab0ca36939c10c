// Bringing the claim card up to date, without touching what is being typed in it.

import { patch } from "./patch.js";

const card = document.getElementById("claim");

card.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  detail.shouldSwap = false;
  const next = detail.fragment.firstElementChild;
  const isNew = card.firstElementChild?.id !== next.firstElementChild?.id;
  const scroller = document.getElementById("content");
  const wasAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 24;
  const fields = [...card.querySelectorAll("[data-saved]")];
  const before = fields.map((field) => [field, field.dataset.saved, field.value]);
  patch(card, next);
  for (const [field, saved, shown] of before) {
    const isTyping = field === document.activeElement && shown !== saved;
    const value = isTyping || field.dataset.saved === saved ? shown : field.dataset.saved;
    if (field.value !== value) field.value = value;
  }
  if (isNew) htmx.process(card);
  if (wasAtEnd) scroller.scrollTop = scroller.scrollHeight;
});

document.getElementById("new-claim")?.addEventListener("htmx:afterRequest", () => {
  card.querySelector("select")?.focus();
});
