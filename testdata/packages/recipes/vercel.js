// Plays the story on standard input through the recipe for the Vercel AI SDK, and prints the messages of every request.
import { readFileSync, writeFileSync } from "node:fs";
import { stepCountIs, tool } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { z } from "zod";
import { flags, runTurn } from "./winnow-turn.js";

const story = JSON.parse(readFileSync(0, "utf8"));
flags.splice(0, flags.length, ...story.flags);

const model = new MockLanguageModelV4({
  modelId: story.model,
  doGenerate: async () => {
    const { text, calls } = story.responses.shift();
    const parts = calls.map(({ id, args }) => ({ type: "tool-call", toolCallId: id, toolName: "inspect", input: JSON.stringify(args) }));
    return {
      content: [{ type: "text", text }, ...parts],
      finishReason: { unified: calls.length ? "tool-calls" : "stop" },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    };
  },
});
const parsedIfList = (text) => (text.startsWith("[") ? JSON.parse(text) : text);
const inspect = tool({
  inputSchema: z.object({ dock: z.number(), part: z.number() }),
  execute: (_, { toolCallId }) => parsedIfList(story.results[toolCallId]),
});

let history = [];
for (const content of story.prompts) {
  const settings = { model, instructions: story.system, tools: { inspect }, stopWhen: stepCountIs(100) };
  ({ history } = await runTurn([...history, { role: "user", content }], settings));
}

writeFileSync("history.json", JSON.stringify(history));

function inChatForm({ role, content }) {
  if (role === "system") return { role, content };
  if (role === "tool") {
    const textOf = ({ type, value }) => (type === "json" ? JSON.stringify(value) : value);
    return content.map(({ toolCallId, output }) => ({ role, tool_call_id: toolCallId, content: textOf(output) }));
  }
  const calls = content
    .filter((part) => part.type === "tool-call")
    .map((part) => ({ id: part.toolCallId, type: "function", function: { name: part.toolName, arguments: JSON.stringify(part.input) } }));
  return { role, content: content.map((part) => part.text ?? "").join(""), ...(calls.length && { tool_calls: calls }) };
}

console.log(JSON.stringify(model.doGenerateCalls.map(({ prompt }) => prompt.flatMap(inChatForm))));
