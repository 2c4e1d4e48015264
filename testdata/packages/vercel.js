// The Vercel AI SDK: model messages and UI messages.
import { convertToModelMessages, generateText, readUIMessageStream, simulateReadableStream, stepCountIs, streamText, tool, validateUIMessages } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { z } from "zod";
import { prompts, responses, system, tools } from "./story.js";

export function chunks({ text, calls }) {
  const words = [{ type: "text-start", id: "t" }, { type: "text-delta", id: "t", delta: text }, { type: "text-end", id: "t" }];
  return [
    ...(text ? words : []),
    ...calls.map(({ id, name, args }) => ({ type: "tool-call", toolCallId: id, toolName: name, input: JSON.stringify(args) })),
    { type: "finish", finishReason: { unified: calls.length ? "tool-calls" : "stop" }, usage: { inputTokens: {}, outputTokens: {} } },
  ];
}

export async function make() {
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
  return { "transcripts/vercel-model.json": { instructions: system, messages }, "transcripts/vercel-ui.json": ui };
}

// generateText checks each message's schema, and that every call has its result.
async function send(prompt) {
  const model = new MockLanguageModelV4({
    doGenerate: { content: [{ type: "text", text: "ok" }], finishReason: { unified: "stop" }, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] },
  });
  await generateText({ model, allowSystemInMessages: true, ...prompt });
  return model.doGenerateCalls[0].prompt;
}

// These tools read their own old outputs again, so an output of another shape throws.
const dock = z.strictObject({ dock_id: z.string(), street: z.string(), slots: z.number(), bikes: z.number(), status: z.string() });
const typedTools = {
  ...Object.fromEntries(Object.entries(tools).map(([name, { input }]) => [name, tool({ inputSchema: input })])),
  list_docks: tool({
    inputSchema: tools.list_docks.input,
    outputSchema: z.strictObject({ zone: z.string(), docks: z.array(dock).min(1) }),
    toModelOutput: ({ output }) => ({ type: "text", value: output.docks.map((dock) => `${dock.dock_id} ${dock.status.toUpperCase()}`).join("\n") }),
  }),
  service_history: tool({
    inputSchema: tools.service_history.input,
    outputSchema: z.array(z.strictObject({ job: z.string(), month: z.number(), work: z.string() })),
    toModelOutput: ({ output }) => ({ type: "text", value: output.map((record) => record.work.trim()).join("\n") }),
  }),
};

export const loaders = {
  "transcripts/vercel-model.json": (text) => send(JSON.parse(text)),
  "transcripts/vercel-ui.json": async (text) => {
    const messages = await validateUIMessages({ messages: JSON.parse(text), tools: typedTools });
    return send({ messages: await convertToModelMessages(messages, { tools: typedTools }) });
  },
};
