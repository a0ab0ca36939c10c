// Telling the user why a request failed.

const CAUSES = {
  0: "The server cannot be reached. Check your connection, then try again.",
  400: "The server could not read that. Reload the page, then try again.",
  403: "This page is out of date. Reload it; what you typed is kept.",
  404: "This has been deleted or has expired. Reload the page, or start a new conversation.",
  413: "That is too large to send. Shorten it, or send it in parts.",
};

// A login that has ended also answers 200, with a redirect to the login page.
export const wasAccepted = (xhr) => xhr.status === 200 && !xhr.getResponseHeader("HX-Redirect")?.includes("?next=");

export function explain(xhr) {
  if (xhr.status >= 200 && xhr.status < 400) return "";
  const isOurs = xhr.status < 500 || xhr.status === 503;
  if (isOurs && xhr.getResponseHeader("Content-Type")?.startsWith("text/plain")) return xhr.responseText;
  return CAUSES[xhr.status] ?? `The server failed (error ${xhr.status}). Try again in a moment.`;
}

export function report(text, source) {
  const place = source?.closest("dialog")?.querySelector(".problem") ?? document.getElementById("problem");
  if (place.textContent !== text) place.textContent = text;
}
