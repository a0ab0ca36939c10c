// Writing and sending a message. The text leaves the box only once the server has it.

import { loadDraft, saveDraft } from "./drafts.js";
import { wasAccepted } from "./problems.js";
import { keepWarm } from "./warming.js";

const form = document.getElementById("composer");
const box = form.elements.text;
// Its keyboard has no Shift+Enter, so Enter must start a new line.
const touchScreen = matchMedia("(pointer: coarse)");

function changed() {
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight}px`;
  saveDraft(form.dataset.draft, box.value);
}

function write(text) {
  box.value = text;
  changed();
}

box.addEventListener("input", changed);
keepWarm(box);

document.addEventListener("keydown", (event) => {
  // Safari ends a composition before its Enter arrives, and marks that Enter with 229.
  const isComposing = event.isComposing || event.keyCode === 229;
  if (event.key !== "Enter" || event.shiftKey || isComposing) return;
  if (!event.target.matches("textarea[name=text]")) return;
  if (touchScreen.matches && !event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});

form.addEventListener("htmx:configRequest", (event) => {
  if (!box.value.trim()) event.preventDefault();
  box.focus();
});

form.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr, requestConfig } }) => {
  const redirect = xhr.getResponseHeader("HX-Redirect");
  if (!wasAccepted(xhr)) return;
  const sent = requestConfig.formData.get("text");
  if (box.value.startsWith(sent)) write(box.value.slice(sent.length));
  if (!redirect) form.elements.request_key.value = crypto.getRandomValues(new Uint32Array(4)).join("-");
});

for (const opener of document.querySelectorAll("[data-opener]")) {
  opener.addEventListener("click", () => {
    write(opener.textContent);
    form.requestSubmit();
  });
}

// The tick belongs to the draft, or a reload would get its text remembered.
const temporary = form.elements.temporary;
if (temporary) {
  temporary.checked ||= Boolean(loadDraft("temporary"));
  temporary.addEventListener("change", () => saveDraft("temporary", temporary.checked ? "on" : ""));
  document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr } }) => {
    const hasStarted = wasAccepted(xhr) && xhr.getResponseHeader("HX-Redirect");
    if (hasStarted && !box.value) saveDraft("temporary", "");
  });
}

write(box.value || loadDraft(form.dataset.draft));
