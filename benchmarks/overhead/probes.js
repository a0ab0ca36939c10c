// Clocks inside the page, so that the time to drive the browser is in no figure.

const sinceEpoch = (moment) => (performance.timeOrigin + moment) / 1000;
const newestReply = () => [...document.querySelectorAll(".turn > .reply")].at(-1);

window.probes = {
  wordsShownAt: {},

  // Resolves in the first frame that has the end of this turn on the screen.
  shown: (turn) =>
    new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error(`Turn ${turn} was not shown.`)), 60000);
      requestAnimationFrame(function look() {
        const box = document.querySelector(`#turn-${turn} > .reply .actions`)?.getBoundingClientRect();
        if (box && box.top >= 0 && box.bottom <= innerHeight) resolve(performance.now());
        else requestAnimationFrame(look);
      });
    }),

  watchWords() {
    new MutationObserver(() => {
      const now = sinceEpoch(performance.now());
      for (const word of newestReply().textContent.match(/word\d+/g) ?? []) this.wordsShownAt[word] ??= now;
    }).observe(document.getElementById("transcript"), { subtree: true, childList: true, characterData: true });
  },
};

addEventListener("keydown", (event) => (probes.keyAt = sinceEpoch(event.timeStamp)), true);

if (location.hash.startsWith("#await-")) probes.opened = probes.shown(location.hash.slice("#await-".length));
