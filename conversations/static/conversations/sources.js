// Keeping the open Sources panel true to its turn, through Edit, Regenerate and Undo.

const LINK = "a[hx-target='#panel']";
const panel = document.getElementById("panel");
let reply;
let shown;

document.addEventListener("htmx:beforeRequest", ({ target }) => {
  if (!target.matches(LINK)) return;
  reply = `#${target.closest(".turn").id} > .reply`;
  shown = target.href;
});

document.addEventListener("htmx:afterRequest", ({ detail: { requestConfig } }) => {
  if (!panel.open) return;
  const url = document.querySelector(`${reply} ${LINK}`)?.href;
  const isChange = requestConfig.verb === "post" && requestConfig.target?.id === "transcript";
  if (url && (url !== shown || isChange)) {
    htmx.ajax("GET", url, { source: panel, target: "#sources", select: "#sources", swap: "outerHTML" });
  } else if (!url && document.querySelector(`${reply}[data-poll]`)) {
    document.getElementById("sources").textContent = "Waiting for the new reply.";
  } else if (!url) {
    panel.close();
  }
  shown = url;
});
