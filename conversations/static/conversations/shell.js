// What every logged-in page does: sign requests, report their failures, open dialogs.

import "./dialog_drafts.js";
import { forgetDrafts } from "./drafts.js";
import { explain, report } from "./problems.js";
import "./shortcuts.js";
import "./signing.js";

const dialog = document.getElementById("dialog");
const sidebar = document.getElementById("sidebar");
const panel = document.getElementById("panel");
const roomForPanel = matchMedia("(width >= 72rem)");
const roomForSidebar = matchMedia("(width >= 52rem)");

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["Time-Zone"] = Intl.DateTimeFormat().resolvedOptions().timeZone;
});

document.addEventListener("htmx:afterRequest", ({ detail: { xhr, requestConfig } }) => {
  const source = requestConfig.elt;
  if (source.matches("#poller, [data-background]")) return;
  report(explain(xhr), source);
  if (xhr.status === 200 && dialog.contains(source)) dialog.close();
});

function show(target) {
  target.close();
  if (target === panel && roomForPanel.matches) target.show();
  else target.showModal();
}

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target === dialog || target === panel) show(target);
});

// Turning a tablet, or resizing a window, changes what fits beside the page.
roomForPanel.addEventListener("change", () => panel.open && show(panel));
roomForSidebar.addEventListener("change", () => sidebar.togglePopover(false));

document.addEventListener("click", ({ target }) => {
  target.closest("[data-close]")?.closest("dialog").close();
});

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && !dialog.open) panel.close();
});

// On a narrow screen the list covers the page, so it must not stay over what has the focus.
sidebar.addEventListener("focusout", ({ relatedTarget }) => {
  const hasLeft = relatedTarget && !sidebar.contains(relatedTarget) && !dialog.contains(relatedTarget);
  if (hasLeft) sidebar.togglePopover(false);
});

document.getElementById("logout").addEventListener("submit", () => forgetDrafts());
