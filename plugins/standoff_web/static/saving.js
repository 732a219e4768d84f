// Sending each change as it is made, and saying whether it was saved.

const CONFLICT = 409;
const PATIENCE_MILLISECONDS = 120_000;

/** Changes that did not reach the store. They can be sent again, or kept in a file. */
let unsaved = [];
let isSending = false;

function say(text, state) {
  byId("status").textContent = text;
  byId("status").className = state;
}

function showFailure(cause) {
  say("Not saved", "failed");
  const count = unsaved.length > 1 ? `${unsaved.length} changes were` : "The change was";
  byId("cause").textContent = `${count} not saved: ${cause}`;
  byId("rescue").hidden = !unsaved.length;
  byId("download").hidden = !rescuable().length;
  byId("discard").textContent = unsaved.length ? "Discard" : "Dismiss";
  byId("unsaved").hidden = false;
}

async function send(address, body) {
  try {
    const response = await fetch(address, {
      method: "POST",
      body: JSON.stringify(body),
      referrerPolicy: "same-origin", // under the page's own policy, some browsers name no origin
      signal: AbortSignal.timeout(PATIENCE_MILLISECONDS),
    });
    const isJson = response.headers.get("content-type") === "application/json";
    return { status: response.status, ...(isJson ? await response.json() : { problem: await response.text() }) };
  } catch {
    return { problem: "the server does not answer. If it has stopped, download the changes for `standoff correct`." };
  }
}

/**
 * Send a change: {body, address, context, answered, saved}. `context` gives the rest of the body
 * at the moment of sending. `answered` gets any answer, and `saved` only one that tells of success.
 */
async function save(change) {
  say("Saving…", "");
  isSending = true;
  const answer = await send(change.address ?? "save", { ...change.body, ...change.context?.() });
  isSending = false;
  change.answered?.(answer);
  if (answer.status !== 200) {
    if (answer.status !== CONFLICT) unsaved.push(change);
    return showFailure(answer.problem);
  }
  say(unsaved.length ? "Saved, but not what failed before" : "Saved", unsaved.length ? "failed" : "saved");
  byId("unsaved").hidden = !unsaved.length;
  change.saved?.(answer);
}

/** A check is left out: from a file, it would vouch for whatever the store then held. */
const rescuable = () => unsaved.flatMap(({ body }) => body.corrections ?? []).filter(({ action }) => action !== "check");

command(byId("retry"), [], async () => {
  for (const change of unsaved.splice(0)) await save(change);
});
command(byId("download"), [], () => {
  const file = new Blob(rescuable().map((correction) => `${JSON.stringify(correction)}\n`));
  element("a", { href: URL.createObjectURL(file), download: "corrections.jsonl" }).click();
});
command(byId("discard"), [], () => {
  [unsaved, byId("unsaved").hidden] = [[], true];
  say("", "");
});
addEventListener("beforeunload", (event) => (unsaved.length || isSending) && event.preventDefault());
