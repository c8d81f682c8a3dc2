// Talks to the server, with the token of this launch or with an API key.

export const remember = (token) => sessionStorage.setItem("token", token);
const headers = () => ({ Authorization: `Bearer ${sessionStorage.getItem("token") ?? ""}` });

export async function post(path, body) {
  const response = await fetch(path, { method: "POST", headers: headers(), body: JSON.stringify(body) });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.detail), { status: response.status });
  return answer;
}

export const call = async (name, args = {}) =>
  (await post(`api/v1/operations/${name}`, { arguments: args })).result;

const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

// Calls back after each change, whoever made it. EventSource cannot send a credential.
export async function watch(changed) {
  for (let attempt = 0; ; attempt++) {
    try {
      const response = await fetch("api/v1/changes", { headers: headers() });
      if (response.status === 401) {
        // Asking again is pointless until someone has signed in.
        const refused = headers().Authorization;
        while (headers().Authorization === refused) await pause(500);
        continue;
      }
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      if (attempt && response.ok) changed();
      for (let part; !(part = await reader.read()).done; ) {
        if (part.value.includes("event: change")) changed();
      }
    } catch {
      // The server is away for now.
    }
    await pause(3000);
  }
}
