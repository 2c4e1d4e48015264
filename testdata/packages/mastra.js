// Mastra: the messages that an agent's memory stores.
import assert from "node:assert/strict";
import { Agent } from "@mastra/core/agent";
import { MockMemory } from "@mastra/core/memory";
import { createTool } from "@mastra/core/tools";
import { simulateReadableStream } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { prompts, responses, system, tools } from "./story.js";
import { chunks } from "./vercel.js";

const thread = { thread: "east-zone", resource: "dispatcher" };

function agentWith(script, memory) {
  const model = new MockLanguageModelV3({ modelId: "gpt-5", doStream: async () => ({ stream: simulateReadableStream({ chunks: chunks(script.shift()) }) }) });
  const all = Object.entries(tools).map(([id, { input, run }]) => [id, createTool({ id, description: id, inputSchema: input, execute: async (args) => run(args) })]);
  return { model, agent: new Agent({ id: "docks", name: "docks", instructions: system, model, memory, tools: Object.fromEntries(all) }) };
}

const ask = async (agent, prompt) => (await agent.stream(prompt, { memory: thread, maxSteps: 10 })).consumeStream();

export async function make() {
  const memory = new MockMemory();
  const { agent } = agentWith([...responses], memory);
  for (const prompt of prompts) {
    await ask(agent, prompt);
  }
  return { "samples/mastra.json": (await memory.recall({ threadId: thread.thread, resourceId: thread.resource })).messages };
}

async function load(text) {
  const memory = new MockMemory();
  const messages = JSON.parse(text).map((message) => ({ ...message, createdAt: new Date(message.createdAt) }));
  await memory.createThread({ threadId: thread.thread, resourceId: thread.resource });
  await memory.saveMessages({ messages });
  const stored = await memory.recall({ threadId: thread.thread, resourceId: thread.resource });
  assert.deepEqual(stored.messages.map(({ id }) => id), messages.map(({ id }) => id));
  const { agent, model } = agentWith([{ text: "ok", calls: [] }], memory);
  await ask(agent, "Go on.");
  const { prompt } = model.doStreamCalls[0];
  const ids = (type) => prompt.flatMap(({ content }) => content).filter((part) => part.type === type).map((part) => part.toolCallId);
  assert.deepEqual(ids("tool-result"), ids("tool-call"));
  return prompt;
}

export const loaders = { "samples/mastra.json": load };
