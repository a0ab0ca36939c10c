// Telling the server what is being typed, so that the model can read ahead.

import { signature } from "./signing.js";

// Text that is sent within this time, such as a paste, would gain nothing.
const SETTLE_MS = 1000;
// Half a word recalls the wrong things, so it counts only once the typing has paused.
const PAUSE_MS = 600;
const BETWEEN_MS = 500;
const ENDS_A_WORD = /[\s\p{P}]$/u;
const DRAFT_CHARACTERS = 4000;

export function keepWarm(box) {
  const url = box.dataset.warm;
  if (!url) return;
  let notBefore = 0;
  let isTelling = false;
  let told = "";
  let timer;

  async function tell(news) {
    const options = { method: "POST", headers: signature(), body: new URLSearchParams(news), redirect: "manual" };
    const answer = await fetch(url, options).catch(() => null);
    return answer?.ok ? Number(answer.headers.get("Retry-After")) * 1000 : 10000;
  }

  async function tellDraft() {
    const draft = box.value.trim().slice(0, DRAFT_CHARACTERS);
    if (!draft || draft === told) return;
    if (isTelling) return tellIn(BETWEEN_MS);
    [isTelling, told] = [true, draft];
    const pause = await tell({ typing: box.form.elements.temporary?.checked ? "" : draft });
    [isTelling, notBefore] = [false, Date.now() + Math.max(pause, BETWEEN_MS)];
  }

  function tellIn(milliseconds) {
    clearTimeout(timer);
    timer = setTimeout(tellDraft, Math.max(milliseconds, notBefore - Date.now()));
  }

  let wasEmpty = true;
  box.addEventListener("input", () => {
    if (wasEmpty) notBefore = Math.max(notBefore, Date.now() + SETTLE_MS);
    wasEmpty = !box.value;
    tellIn(ENDS_A_WORD.test(box.value) ? 0 : PAUSE_MS);
  });
  box.form.addEventListener("submit", () => {
    clearTimeout(timer);
    [wasEmpty, told] = [true, ""];
  });
  tell({});
}
