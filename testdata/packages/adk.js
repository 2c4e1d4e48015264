// Google's Agent Development Kit: a session and its events.
import assert from "node:assert/strict";
import { BaseLlm, FunctionTool, InMemoryRunner, LlmAgent, LogLevel, setLogLevel } from "@google/adk";
import { inputTokens, prompts, responses, system, tools } from "./story.js";

setLogLevel(LogLevel.ERROR);

class Scripted extends BaseLlm {
  requests = [];

  constructor(script) {
    super({ model: "gemini-2.5-pro" });
    this.script = script;
  }

  async *generateContentAsync({ contents }) {
    this.requests.push(structuredClone(contents));
    const { text, calls } = this.script.shift();
    const parts = [...(text ? [{ text }] : []), ...calls.map((functionCall) => ({ functionCall }))];
    yield { content: { role: "model", parts }, modelVersion: this.model, usageMetadata: { promptTokenCount: inputTokens(contents), candidatesTokenCount: 40 } };
  }
}

const key = { appName: "docks", userId: "dispatcher", sessionId: "east-zone" };

async function start(model) {
  const all = Object.entries(tools).map(([name, { input, run }]) => new FunctionTool({ name, description: name, parameters: input, execute: run }));
  const runner = new InMemoryRunner({ appName: key.appName, agent: new LlmAgent({ name: "docks", instruction: system, model, tools: all }) });
  return { runner, session: await runner.sessionService.createSession(key) };
}

const ask = (runner, text) => Array.fromAsync(runner.runAsync({ ...key, newMessage: { role: "user", parts: [{ text }] } }));

export async function make() {
  const { runner } = await start(new Scripted([...responses]));
  for (const prompt of prompts) {
    await ask(runner, prompt);
  }
  return { "samples/google-adk.json": await runner.sessionService.getSession(key) };
}

async function load(text) {
  const model = new Scripted([{ text: "ok", calls: [] }]);
  const { runner, session } = await start(model);
  const { events } = JSON.parse(text);
  for (const event of events) {
    await runner.sessionService.appendEvent({ session, event });
  }
  await ask(runner, "Go on.");
  const [contents] = model.requests;
  assert.deepEqual(contents.slice(0, -1), events.map(({ content }) => content));
  return contents;
}

export const loaders = { "samples/google-adk.json": load };
