// opencode: a session that the program imports, exports and resumes. It gets a home of its own, and a stand-in on loopback for its model.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { inScratchFolder } from "./scratch.js";
import { inputTokens, outcome, prompts, responses } from "./story.js";

const program = fileURLToPath(new URL("node_modules/.bin/opencode", import.meta.url));

async function run(home, args, config = {}) {
  const offline = ["MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"].map((name) => [`OPENCODE_DISABLE_${name}`, "1"]);
  const env = { HOME: home, PATH: process.env.PATH, OPENCODE_CONFIG_CONTENT: JSON.stringify(config), ...Object.fromEntries(offline) };
  const running = promisify(execFile)(program, args, { cwd: home, env, timeout: 180_000 });
  running.child.stdin.end();
  return (await running).stdout;
}

async function importInto(home, text) {
  writeFileSync(join(home, "session.json"), text);
  await run(home, ["import", "session.json"]);
  return JSON.parse(text).info.id;
}

// The story in opencode's terms. Before it comes an exchange that a compaction hides.
function session() {
  const sessionID = "ses_0a1b2c3d4e5fEastZoneDocks01";
  const model = { providerID: "local", modelID: "gpt-5" };
  const messages = [];
  const sent = [];
  let count = 0;
  let parentID;
  const newID = (prefix) => `${prefix}_${(0xa00000000000 + ++count * 4096).toString(16)}EastZoneDocks1`;
  const add = (info, parts) => {
    const id = newID("msg");
    const time = { created: 1780383600000 + count * 1000 };
    messages.push({ info: { id, sessionID, agent: "build", time, ...info }, parts: parts.map((part) => ({ id: newID("prt"), sessionID, messageID: id, ...part })) });
    sent.push(parts.map((part) => part.text ?? part.state?.output));
    return id;
  };
  const ask = (part) => (parentID = add({ role: "user", model }, [part]));
  const respond = ({ text, calls }, more) => {
    const input = inputTokens(sent);
    const tokens = { total: input + 40, input, output: 40, reasoning: 0, cache: { read: 0, write: 0 } };
    const used = calls.map((call) => {
      const { text, failed } = outcome(call);
      const state = failed ? { status: "error", error: text } : { status: "completed", output: text, title: call.name, metadata: {} };
      return { type: "tool", tool: call.name, callID: call.id, state: { ...state, input: call.args, time: { start: 1, end: 2 } } };
    });
    const finish = calls.length ? "tool-calls" : "stop";
    const parts = [{ type: "step-start" }, ...(text ? [{ type: "text", text }] : []), ...used, { type: "step-finish", reason: finish, cost: 0, tokens }];
    add({ role: "assistant", parentID, mode: "build", path: { cwd: "/srv/docks", root: "/srv/docks" }, cost: 0, tokens, finish, ...model, ...more }, parts);
  };
  ask({ type: "text", text: "Are you on duty?" });
  respond({ text: "Yes, for the east zone.", calls: [] });
  const tail = ask({ type: "text", text: prompts[0] });
  respond(responses[0]);
  ask({ type: "compaction", auto: true, tail_start_id: tail });
  respond({ text: "The agent is on duty for the east zone.", calls: [] }, { summary: true });
  responses.slice(1, 4).forEach((response) => respond(response));
  ask({ type: "text", text: prompts[1] });
  responses.slice(4).forEach((response) => respond(response));
  const time = { created: 1780383600000, updated: 1780383700000 };
  return { info: { id: sessionID, slug: "east-zone", projectID: "global", directory: "/srv/docks", title: "East zone", version: "1.19.5", time }, messages };
}

export const make = () =>
  inScratchFolder(async (home) => {
    const exported = JSON.parse(await run(home, ["export", await importInto(home, JSON.stringify(session()))]));
    return { "samples/opencode.json": JSON.stringify({ ...exported, info: { ...exported.info, directory: "/srv/docks", path: "" } }) + "\n" };
  });

// resume sends one more prompt, and returns the messages of the request that opencode makes.
async function resume(home, id) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(JSON.parse(Buffer.concat(await Array.fromAsync(request))));
    const chunk = { choices: [{ index: 0, delta: { role: "assistant", content: "ok" }, finish_reason: "stop" }] };
    response.writeHead(200, { "content-type": "text/event-stream" }).end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const local = { npm: "@ai-sdk/openai-compatible", options: { baseURL: `http://127.0.0.1:${server.address().port}/v1` }, models: { "gpt-5": {} } };
  try {
    await run(home, ["run", "--session", id, "--model", "local/gpt-5", "Go on."], { provider: { local }, enabled_providers: ["local"] });
  } finally {
    server.close();
  }
  return requests.find(({ tools }) => tools).messages;
}

const load = (text) =>
  inScratchFolder(async (home) => {
    const messages = await resume(home, await importInto(home, text));
    const calls = messages.flatMap((message) => message.tool_calls ?? []).map(({ id }) => id);
    assert.deepEqual(messages.filter(({ role }) => role === "tool").map((message) => message.tool_call_id), calls);
    assert.deepEqual(calls, JSON.parse(text).messages.flatMap(({ parts }) => parts).flatMap(({ callID }) => callID ?? []));
    assert(!JSON.stringify(messages).includes('"Are you on duty?"'), "a dead message is live again");
    return messages;
  });

export const loaders = { "samples/opencode.json": load };
