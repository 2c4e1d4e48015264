// Writes the Vercel AI SDK and LangChain fixtures by running the story through those packages.
import { writeFileSync } from "node:fs";
import { AIMessage, HumanMessage, SystemMessage, ToolMessage, mapChatMessagesToStoredMessages } from "@langchain/core/messages";
import { tool as langChainTool } from "@langchain/core/tools";
import { readUIMessageStream, simulateReadableStream, stepCountIs, streamText, tool } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { prompts, responses, system, tools } from "./story.js";

const save = (name, value) => writeFileSync(new URL(`../transcripts/${name}`, import.meta.url), JSON.stringify(value, null, 1) + "\n");

function chunks({ text, calls }) {
  const words = [{ type: "text-start", id: "t" }, { type: "text-delta", id: "t", delta: text }, { type: "text-end", id: "t" }];
  return [
    ...(text ? words : []),
    ...calls.map(({ id, name, args }) => ({ type: "tool-call", toolCallId: id, toolName: name, input: JSON.stringify(args) })),
    { type: "finish", finishReason: { unified: calls.length ? "tool-calls" : "stop" }, usage: { inputTokens: {}, outputTokens: {} } },
  ];
}

async function vercel() {
  const script = [...responses];
  const model = new MockLanguageModelV4({ doStream: async () => ({ stream: simulateReadableStream({ chunks: chunks(script.shift()) }) }) });
  const toolSet = Object.fromEntries(Object.entries(tools).map(([name, { input, run }]) => [name, tool({ inputSchema: input, execute: run })]));
  const messages = [];
  const ui = [];
  for (const [turn, prompt] of prompts.entries()) {
    messages.push({ role: "user", content: prompt });
    const result = streamText({ model, instructions: system, messages: [...messages], tools: toolSet, stopWhen: stepCountIs(10) });
    const stream = result.toUIMessageStream({ generateMessageId: () => `reply-${turn + 1}`, onError: (error) => error.message });
    let reply;
    for await (reply of readUIMessageStream({ stream }));
    ui.push({ id: `prompt-${turn + 1}`, role: "user", parts: [{ type: "text", text: prompt }] }, reply);
    messages.push(...(await result.responseMessages));
  }
  save("vercel-model.json", { instructions: system, messages });
  save("vercel-ui.json", ui);
}

async function langChain() {
  const script = [...responses];
  const messages = [new SystemMessage(system)];
  for (const prompt of prompts) {
    messages.push(new HumanMessage(prompt));
    for (let done = false; !done; ) {
      const { text, calls } = script.shift();
      // OpenAI's integration keeps the provider's own form of the calls as well.
      const raw = calls.map(({ id, name, args }) => ({ id, type: "function", function: { name, arguments: JSON.stringify(args) } }));
      done = calls.length === 0;
      messages.push(new AIMessage({ content: text, tool_calls: calls, additional_kwargs: done ? {} : { tool_calls: raw }, response_metadata: { model_name: "gpt-5" } }));
      for (const call of calls) {
        const { input, run } = tools[call.name];
        const failed = (error) => new ToolMessage({ content: `Error: ${error.message}`, tool_call_id: call.id, name: call.name, status: "error" });
        messages.push(await langChainTool(async (args) => run(args), { name: call.name, schema: input }).invoke({ ...call, type: "tool_call" }).catch(failed));
      }
    }
  }
  save("langchain-stored.json", mapChatMessagesToStoredMessages(messages));
  save("langchain-constructor.json", messages);
}

await vercel();
await langChain();
