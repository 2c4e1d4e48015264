// The pi coding agent: a session, written and opened by its session manager.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SessionManager, convertToLlm } from "@earendil-works/pi-coding-agent";
import { inScratchFolder } from "./scratch.js";
import { inputTokens, outcome, prompts, responses, system } from "./story.js";

function respond(session, { text, calls }) {
  const input = inputTokens(session.buildSessionContext().messages.map(({ content, summary }) => content ?? summary));
  const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0 };
  session.appendMessage({
    role: "assistant", api: "openai-responses", provider: "openai", model: "gpt-5", stopReason: calls.length ? "toolUse" : "stop", timestamp: Date.now(),
    usage: { input, output: 40, cacheRead: 0, cacheWrite: 0, totalTokens: input + 40, cost },
    content: [
      { type: "thinking", thinking: "", thinkingSignature: '{"type":"reasoning","id":"rs_1","encrypted_content":"c2VhbGVk"}' },
      ...(text ? [{ type: "text", text }] : []),
      ...calls.map(({ id, name, args }) => ({ type: "toolCall", id: `${id}|fc_${id}`, name, arguments: args })),
    ],
  });
  for (const call of calls) {
    const { text, failed } = outcome(call);
    const ids = { toolCallId: `${call.id}|fc_${call.id}`, toolName: call.name };
    session.appendMessage({ role: "toolResult", ...ids, content: [{ type: "text", text }], isError: failed, timestamp: Date.now() });
  }
}

// Before the story comes an exchange that pi compacts away, and one that the user rewinds.
export const make = () =>
  inScratchFolder((folder) => {
    const session = SessionManager.create("/srv/docks", folder);
    const ask = (content) => session.appendMessage({ role: "user", content, timestamp: Date.now() });
    session.appendMessage({ role: "system", content: system, timestamp: Date.now() });
    ask("Are you on duty?");
    respond(session, { text: "Yes, for the east zone.", calls: [] });
    const fork = session.getLeafId();
    ask("Check the west zone.");
    respond(session, { text: "That is not my zone.", calls: [] });
    session.branch(fork);
    const kept = ask(prompts[0]);
    respond(session, responses[0]);
    session.appendCompaction("The agent is on duty for the east zone.", kept, 900);
    responses.slice(1, 4).forEach((response) => respond(session, response));
    ask(prompts[1]);
    responses.slice(4).forEach((response) => respond(session, response));
    return { "samples/pi.jsonl": readFileSync(session.getSessionFile(), "utf8") };
  });

const load = (text) =>
  inScratchFolder((folder) => {
    const path = join(folder, "session.jsonl");
    writeFileSync(path, text);
    const context = SessionManager.open(path, folder).buildSessionContext();
    const messages = convertToLlm(context.messages);
    const calls = messages.flatMap(({ content }) => content).filter(({ type }) => type === "toolCall");
    assert.deepEqual(messages.filter(({ role }) => role === "toolResult").map(({ toolCallId }) => toolCallId), calls.map(({ id }) => id));
    assert.equal(messages[0].role, "system");
    assert(!/"(Check the west zone.|Are you on duty\?)"/.test(JSON.stringify(messages)), "a dead message is live again");
    return messages;
  });

export const loaders = { "samples/pi.jsonl": load };
