// Every request says whom its page was drawn for, since another user may have logged in since.

export const user = document.querySelector("[data-user]").dataset.user;

// Read each time, since logging in from another tab changes it. Of several, Django reads the last.
const csrfToken = () => [...document.cookie.matchAll(/(?:^|; )csrftoken=([^;]*)/g)].at(-1)?.[1] ?? "";

export const signature = () => ({ "X-CSRFToken": csrfToken(), "Drawn-For": user });

document.addEventListener("htmx:configRequest", ({ detail }) => {
  Object.assign(detail.headers, signature());
  detail.formData.delete("csrfmiddlewaretoken"); // Django would prefer it to the header.
});

// A form that the browser sends itself can have no headers.
document.addEventListener("formdata", ({ target, formData }) => {
  if (target.method !== "post" || target.matches("[hx-post]") || !csrfToken()) return;
  formData.set("csrfmiddlewaretoken", csrfToken());
  formData.set("drawn_for", user);
});
