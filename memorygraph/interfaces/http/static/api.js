// Talks to the server, with the token of a local launch, an API key or a provider's token.

import { state, update } from "./state.js";

// A proxy may put several servers under one host name.
const CREDENTIAL = `credential ${location.pathname}`;
const RETRY_MILLISECONDS = 2000;
const PROXY_FAILURES = [502, 503, 504];

export const credential = () => localStorage.getItem(CREDENTIAL) ?? "";
export const keepCredential = (secret) => localStorage.setItem(CREDENTIAL, secret);
export const isSendable = (secret) => /^[\w.~+/=-]*$/.test(secret);
export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

// The server's clock decides what is retired, and this machine's may differ from it.
let clockDifference = 0;
export const serverTime = () => Date.now() + clockDifference;

const failure = (message, status) => Object.assign(new Error(message), { status });

// A failure has a `status`, which is 0 if the server did not answer.
async function send(path, secret, options) {
  const headers = { Authorization: `Bearer ${isSendable(secret) ? secret : ""}` };
  const response = await fetch(path, { headers, ...options }).catch(() => null);
  if (response?.ok) return response;
  const answer = await response?.json().catch(() => null);
  if (answer?.detail) throw failure(answer.detail, response.status);
  if (!response || PROXY_FAILURES.includes(response.status))
    throw failure("The server does not answer.", 0);
  throw failure(`The server answered with status ${response.status}.`, response.status);
}

// The same with the kept credential. The state learns of a refusal, and of a server that is away.
async function request(path, options = {}) {
  const secret = credential();
  try {
    const response = await send(path, secret, options);
    // The header is cut to whole seconds, and renewed once a second.
    clockDifference = Date.parse(response.headers.get("Date")) + 2000 - Date.now() || 0;
    if (state.isOffline) update({ isOffline: false });
    return response;
  } catch (error) {
    if (error.status === 0 && !options.signal?.aborted) update({ isOffline: true });
    if (error.status === 401 && secret === credential()) await showRefusal(secret);
    throw error;
  }
}

async function showRefusal(secret) {
  const refused = await fetch("viewer").catch(() => null);
  const isLocal = refused?.headers.get("WWW-Authenticate") === 'Bearer realm="local"';
  update({
    viewer: null,
    loaded: {},
    toast: null,
    isOffline: false,
    refusal: { isLocal, hadCredential: Boolean(secret) },
  });
}

export const get = async (path) => (await request(path)).json();
export const post = async (path, body) =>
  (await request(path, { method: "POST", body: JSON.stringify(body) })).json();
export const call = async (name, args = {}) =>
  (await post(`api/v1/operations/${name}`, { arguments: args })).result;
export const checkCredential = (secret) => send("viewer", secret);

// Calls back after each change, whoever made it, and whenever changes may have been missed.
// A hidden tab lets go of its stream, because a browser has only six connections to a server.
export async function watch(changed) {
  let stream;
  let hasMissed = false;
  document.addEventListener("visibilitychange", () => document.hidden && stream?.abort());
  for (;;) {
    if (document.hidden || state.refusal) {
      hasMissed = true;
      await pause(200);
      continue;
    }
    stream = new AbortController();
    try {
      // EventSource cannot send a credential.
      const response = await request("api/v1/changes", { signal: stream.signal });
      if (hasMissed) changed();
      await follow(response, changed);
    } catch {
      // The next request finds out what is wrong.
    }
    hasMissed = true;
    await pause(state.isOffline ? RETRY_MILLISECONDS : RETRY_MILLISECONDS / 4);
  }
}

async function follow(response, changed) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    if (part.value.includes("event: change")) changed();
  }
}
