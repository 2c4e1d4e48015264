// The OpenAI Agents SDK: a run's history, and the state of a run that waits for approval.
import assert from "node:assert/strict";
import { Agent, OpenAIResponsesModel, Runner, protocol, tool } from "@openai/agents";
import { inputTokens, prompts, responses, system, tools } from "./story.js";

// scripted is the SDK's own Responses model, with a client that answers from a script and notes the requests.
function scripted(script, requests = []) {
  const create = async (request) => {
    const { text, calls } = script.shift();
    const n = requests.push(request);
    const output = [
      { type: "reasoning", id: `rs_${n}`, summary: [], encrypted_content: `c2VhbGVk${n}` },
      ...(text ? [{ type: "message", id: `msg_${n}`, role: "assistant", status: "completed", content: [{ type: "output_text", text, annotations: [] }] }] : []),
      ...calls.map(({ id, name, args }) => ({ type: "function_call", id: `fc_${id}`, call_id: id, name, arguments: JSON.stringify(args), status: "completed" })),
    ];
    return { id: `resp_${n}`, model: "gpt-5", status: "completed", output, usage: { input_tokens: inputTokens(request.input), output_tokens: 40 } };
  };
  return new OpenAIResponsesModel({ responses: { create } }, "gpt-5");
}

const runner = new Runner({ tracingDisabled: true });

function agentWith(model, guarded) {
  const all = Object.entries(tools).map(([name, { input, run }]) => tool({ name, description: name, parameters: input, execute: run, needsApproval: name === guarded }));
  return new Agent({ name: "docks", instructions: system, model, tools: all });
}

export async function make() {
  const agent = agentWith(scripted([...responses]));
  let history = [];
  for (const content of prompts) {
    history = (await runner.run(agent, [...history, { role: "user", content }])).history;
  }
  const waiting = await runner.run(agentWith(scripted([...responses]), "read_log"), prompts[0]);
  return { "samples/openai-agents.json": history, "samples/openai-agents-state.json": JSON.parse(waiting.state.toString()) };
}

async function load(text) {
  const history = JSON.parse(text).map((item) => protocol.ModelItem.parse(item));
  const requests = [];
  await runner.run(agentWith(scripted([{ text: "ok", calls: [] }], requests)), [...history, { role: "user", content: "Go on." }]);
  const { input } = requests[0];
  const ids = (type) => input.filter((item) => item.type === type).map((item) => item.call_id);
  assert.deepEqual(ids("function_call_output"), ids("function_call"));
  assert.equal(input.length, history.length + 1);
  // OpenAI refuses an item that has its id but not its reasoning.
  let reasoned = false;
  for (const item of input) {
    reasoned = item.type === "reasoning" || (reasoned && (item.type === "function_call" || item.role === "assistant"));
    assert(reasoned || !item.id, `${item.id} has lost its reasoning`);
  }
  return input;
}

export const loaders = { "samples/openai-agents.json": load };
