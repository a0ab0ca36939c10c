// Telling the server that a message may be coming, so that the model can read ahead.

import { signature } from "./signing.js";

// Text that is sent within this time, such as a paste, would gain nothing.
const SETTLE_MS = 1000;
const REPEAT_MS = 10000;

export function keepWarm(box) {
  const url = box.dataset.warm;
  if (!url) return;
  let nextAt = 0;

  function tell(news) {
    const body = new URLSearchParams(news);
    fetch(url, { method: "POST", headers: signature(), body, redirect: "manual" }).catch(() => {});
  }

  box.addEventListener("input", () => {
    if (Date.now() < nextAt) return;
    nextAt = Date.now() + REPEAT_MS;
    setTimeout(() => box.value && tell({ typing: "" }), SETTLE_MS);
  });
  tell({});
}
