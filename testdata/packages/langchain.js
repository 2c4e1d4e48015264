// LangChain: stored messages, and messages as constructors.
import assert from "node:assert/strict";
import { load } from "@langchain/core/load";
import {
  AIMessage, HumanMessage, SystemMessage, ToolMessage, isBaseMessage, mapChatMessagesToStoredMessages, mapStoredMessagesToChatMessages,
} from "@langchain/core/messages";
import { tool as langChainTool } from "@langchain/core/tools";
import { prompts, responses, system, tools } from "./story.js";

export async function make() {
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
  return { "transcripts/langchain-stored.json": mapChatMessagesToStoredMessages(messages), "transcripts/langchain-constructor.json": messages };
}

function paired(messages) {
  assert(messages.every(isBaseMessage));
  const calls = messages.flatMap((message) => message.tool_calls ?? []).map((call) => call.id);
  assert.deepEqual(messages.filter((message) => message.type === "tool").map((message) => message.tool_call_id), calls);
  return messages;
}

export const loaders = {
  "transcripts/langchain-stored.json": (text) => paired(mapStoredMessagesToChatMessages(JSON.parse(text))),
  "transcripts/langchain-constructor.json": async (text) => paired(await load(text)),
};
