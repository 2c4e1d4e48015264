// Rewrites each fixture with winnow and loads the output in the package that made it: node load.js PATH-TO-WINNOW
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { load } from "@langchain/core/load";
import { isBaseMessage, mapStoredMessagesToChatMessages } from "@langchain/core/messages";
import { convertToModelMessages, generateText, validateUIMessages } from "ai";
import { MockLanguageModelV4 } from "ai/test";

// generateText checks each message's schema, and that every call has its result.
async function send(prompt) {
  const model = new MockLanguageModelV4({
    doGenerate: { content: [{ type: "text", text: "ok" }], finishReason: { unified: "stop" }, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] },
  });
  await generateText({ model, allowSystemInMessages: true, ...prompt });
  return model.doGenerateCalls[0].prompt;
}

function paired(messages) {
  assert(messages.every(isBaseMessage));
  const calls = messages.flatMap((message) => message.tool_calls ?? []).map((call) => call.id);
  assert.deepEqual(messages.filter((message) => message.type === "tool").map((message) => message.tool_call_id), calls);
  return messages;
}

const loaders = {
  "vercel-model.json": (text) => send(JSON.parse(text)),
  "vercel-ui.json": async (text) => send({ messages: await convertToModelMessages(await validateUIMessages({ messages: JSON.parse(text) })) }),
  "langchain-stored.json": (text) => paired(mapStoredMessagesToChatMessages(JSON.parse(text))),
  "langchain-constructor.json": async (text) => paired(await load(text)),
};

const summary = "The battery of DK-373 is flat.";
const rewrites = [
  ["compact", "--keep", "1"],
  ["compact", "--keep", "0", "--bare"],
  ["compact", "--keep", "1", "--window", "2"],
  ["fresh", "--summary", summary],
  ["fresh", "--summary", summary, "--keep", "4", "--next", "Tell the riders."],
];

for (const [name, loader] of Object.entries(loaders)) {
  const path = fileURLToPath(new URL(`../transcripts/${name}`, import.meta.url));
  for (const args of rewrites) {
    const output = execFileSync(process.argv[2], [...args, path], { encoding: "utf8", stdio: "pipe" });
    assert.notEqual(output, readFileSync(path, "utf8"));
    const messages = await loader(output);
    assert(args[0] !== "fresh" || JSON.stringify(messages).includes(summary));
    console.log(`ok ${name}: ${args.join(" ")}: ${messages.length} messages`);
  }
}
