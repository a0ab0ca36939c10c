// One chord opens the list, and a letter chooses from it. So no other key is taken from the browser.

const list = document.getElementById("shortcuts");
const sidebar = document.getElementById("sidebar");

function press(control) {
  if (!control?.matches("input, textarea")) return control?.click();
  if (!control.offsetParent) sidebar.showPopover();
  control.focus();
}

function step(by) {
  const links = [...sidebar.querySelectorAll("#conversations a")];
  links[links.findIndex((link) => link.hasAttribute("aria-current")) + by]?.click();
}

function inTheBox(key, box) {
  const isCovered = document.querySelector("dialog[open], :popover-open");
  if (key === "Escape" && !isCovered) return document.querySelector("#stop:not([hidden])");
  if (key !== "ArrowUp" || box.value || document.querySelector("#later button")) return null;
  return [...document.querySelectorAll(".turn")].at(-1)?.querySelector(":scope > .question [hx-get$='/edit/']");
}

function controlFor({ key, code, ctrlKey, shiftKey, target }) {
  if (ctrlKey) return key === "/" && document.querySelector(list.open ? "#shortcuts [data-close]" : ".shell:not(:has(:modal)) #show-shortcuts");
  // A keyboard without Latin letters goes by the key's place.
  const letter = (/^[ -~]+$/.test(key) ? key : code.replace("Key", "")).toLowerCase();
  if (list.open) return [...list.querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === letter);
  return target.id === "text" && !shiftKey && inTheBox(key, target);
}

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.metaKey || event.repeat || event.isComposing || event.keyCode === 229) return;
  const control = controlFor(event);
  if (!control) return;
  event.preventDefault();
  control.click();
}, { capture: true }); // Before Escape has closed the panel.

document.getElementById("show-shortcuts").addEventListener("click", () => list.showModal());

list.addEventListener("click", ({ target }) => {
  const chosen = target.closest("[data-key]")?.dataset;
  if (chosen) list.close();
  if (chosen?.press) press(document.querySelector(chosen.press));
  if (chosen?.step) step(Number(chosen.step));
});
