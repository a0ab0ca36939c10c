// Picking, dropping and pasting files. Each goes in a request of its own, as the limit is on a file.

import { loadDraft, saveDraft } from "./drafts.js";
import { explain, report } from "./problems.js";

const form = document.getElementById("upload");
const picker = form.elements.file;
const sending = form.querySelector(".sending");
const waiting = [];
let refusals = [];
let begun; // The address of the conversation that the first file has begun.

function add(files) {
  if (sending.hidden) refusals = [];
  for (const file of files) {
    if (file.size > picker.dataset.maxBytes) refusals.push(`${file.name}: ${picker.dataset.tooLarge}`);
    else waiting.push(file);
  }
  picker.value = "";
  if (sending.hidden) sendNext();
}

function sendNext() {
  report(refusals.join(" "));
  sending.hidden = !waiting.length;
  if (waiting.length) {
    sending.firstChild.textContent = `Sending ${waiting[0].name}`;
    htmx.trigger(form, "submit");
  } else if (begun) {
    openBegun();
  }
}

function openBegun() {
  saveDraft("refusals", refusals.join(" "));
  saveDraft(begun.split("/").at(-2), loadDraft("new"));
  saveDraft("new", "");
  saveDraft("temporary", "");
  location.assign(begun);
}

form.addEventListener("htmx:configRequest", ({ detail }) => detail.formData.set("file", waiting[0]));

form.addEventListener("htmx:xhr:progress", ({ detail: { loaded, total } }) => {
  if (total) sending.lastChild.value = loaded / total;
});

form.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
  const { name } = waiting.shift();
  if (explain(xhr)) refusals.push(`${name}: ${explain(xhr)}`);
  begun = xhr.getResponseHeader("Location") ?? begun;
  setTimeout(sendNext); // Once htmx has let go of the form.
});

picker.addEventListener("change", () => add([...picker.files]));
document.querySelector("[data-pick]").addEventListener("click", () => picker.click());

document.addEventListener("paste", (event) => {
  // Cells copied from a spreadsheet come with a picture of themselves.
  if (!event.clipboardData.files.length || event.clipboardData.types.includes("text/rtf")) return;
  event.preventDefault();
  add([...event.clipboardData.files]);
});

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop") add([...event.dataTransfer.files]);
  });
}

// The page around an upload box shows what the files held.
document.addEventListener("file-read", () => {
  const isBusy = document.querySelector(".file:is([data-state=queued], [data-state=running], [data-state=asking])");
  if ("reloads" in form.dataset && sending.hidden && !isBusy && !refusals.length) location.reload();
});

report(loadDraft("refusals"));
saveDraft("refusals", "");
