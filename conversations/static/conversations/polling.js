// Following unfinished replies, with one request at a time and none when there are none.

import { explain, report } from "./problems.js";

const PAUSE_MS = 40;
const LONGEST_PAUSE_MS = 4000;

const poller = document.getElementById("poller");
const stop = document.getElementById("stop");
let isFollowing = false;
let lastAnswer;
export let polled;

const unfinished = () =>
  document.querySelector("[data-poll][data-status=streaming]") ?? document.querySelector("[data-poll]");

export async function follow() {
  stop.hidden = !unfinished();
  if (isFollowing) return;
  isFollowing = true;
  let failures = 0;
  while (unfinished()) {
    polled = unfinished().dataset.poll;
    // A failure to connect rejects, and shows below as status 0.
    await htmx.ajax("GET", polled, { source: poller }).catch(() => {});
    if (lastAnswer.getResponseHeader("HX-Redirect")) return;
    if ([403, 404].includes(lastAnswer.status)) return giveUp();
    if (lastAnswer.status !== 200) {
      if (++failures > 2) report("The server is not answering. Trying again…");
    } else if (failures) {
      failures = 0;
      report("");
    }
    const pause = Math.min(PAUSE_MS * 4 ** failures, LONGEST_PAUSE_MS);
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
  isFollowing = false;
}

function giveUp() {
  report(explain(lastAnswer));
  stop.hidden = true;
  for (const phase of document.querySelectorAll(".phase")) phase.remove();
}

poller.addEventListener("htmx:beforeSend", ({ detail }) => (lastAnswer = detail.xhr));

stop.addEventListener("click", () => {
  htmx.ajax("POST", unfinished().dataset.stop, { source: unfinished() });
  document.getElementById("text").focus();
});
