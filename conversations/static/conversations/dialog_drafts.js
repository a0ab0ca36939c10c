// What is typed in a dialog is a draft until the server has it, so closing loses nothing.

import { loadDraft, saveDraft } from "./drafts.js";
import { wasAccepted } from "./problems.js";

const dialog = document.getElementById("dialog");

const fields = (form) => [...form.elements].filter((field) => ["text", "textarea"].includes(field.type));
const nameOf = (field) => `${field.form.getAttribute("hx-post")}:${field.name}`;
const discard = (form) => fields(form).forEach((field) => saveDraft(nameOf(field), ""));
const forms = () => [...dialog.querySelectorAll("form[hx-post]")];

dialog.addEventListener("input", ({ target }) => {
  if (!target.form || !fields(target.form).includes(target)) return;
  saveDraft(nameOf(target), target.value === target.defaultValue ? "" : target.value);
});

dialog.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target !== dialog) return;
  const kept = forms().flatMap(fields).filter((field) => loadDraft(nameOf(field)));
  for (const field of kept) field.value = loadDraft(nameOf(field));
  if (kept.length) dialog.querySelector(".kept").hidden = false;
});

dialog.addEventListener("htmx:beforeOnLoad", ({ target, detail }) => {
  if (target.matches("form") && wasAccepted(detail.xhr)) discard(target);
});

dialog.addEventListener("click", ({ target }) => {
  if (!target.matches(".kept button")) return;
  for (const form of forms()) {
    discard(form);
    form.reset();
  }
  dialog.querySelector("[autofocus]")?.focus();
  target.closest(".kept").hidden = true;
});
