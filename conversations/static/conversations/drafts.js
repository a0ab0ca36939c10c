// Unsent text. It lasts as long as the tab, and only for the user who typed it.

import { user } from "./signing.js";

const PREFIX = "draft:";
const mine = `${PREFIX}${user}:`;

export const loadDraft = (name) => sessionStorage.getItem(mine + name) ?? "";

export function saveDraft(name, text) {
  if (text) sessionStorage.setItem(mine + name, text);
  else sessionStorage.removeItem(mine + name);
}

export function forgetDrafts(keep = () => false) {
  for (const key of Object.keys(sessionStorage)) {
    if (key.startsWith(PREFIX) && !keep(key)) sessionStorage.removeItem(key);
  }
}

forgetDrafts((key) => key.startsWith(mine));
