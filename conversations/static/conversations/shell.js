// What every logged-in page does: sign requests, report their failures, open dialogs.

import { forgetDrafts } from "./drafts.js";
import { explain, report } from "./problems.js";

const dialog = document.getElementById("dialog");
const panel = document.getElementById("panel");

// Read each time, since logging in from another tab changes it.
const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";

function renewToken(form) {
  const field = form.elements.csrfmiddlewaretoken;
  if (field) field.value = csrfToken() || field.value;
}

document.addEventListener("submit", (event) => renewToken(event.target), { capture: true });

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = csrfToken();
  detail.headers["Time-Zone"] = Intl.DateTimeFormat().resolvedOptions().timeZone;
});

document.addEventListener("htmx:afterRequest", ({ detail: { xhr, requestConfig } }) => {
  const source = requestConfig.elt;
  if (source.matches("#poller, [data-background]")) return;
  report(explain(xhr), source);
  if (xhr.status === 200 && dialog.contains(source)) dialog.close();
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target !== dialog && target !== panel) return;
  target.close();
  if (target === panel && matchMedia("(width >= 72rem)").matches) target.show();
  else target.showModal();
});

document.addEventListener("click", ({ target }) => {
  target.closest("[data-close]")?.closest("dialog").close();
});

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && !dialog.open) panel.close();
});

document.getElementById("logout").addEventListener("submit", () => forgetDrafts());
