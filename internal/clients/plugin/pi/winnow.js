// Written by winnow install. It passes events to winnow, which decides everything.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

const winnow = "winnow";
// If winnow has moved since it was installed, it is looked for on the PATH.
const program = () => (existsSync(winnow) ? winnow : "winnow");

export default function (pi) {
  // If this throws, pi says so and compacts in its own way.
  pi.on("session_before_compact", ({ preparation, reason, customInstructions }, { sessionManager: session, model, ui }) => {
    const input = JSON.stringify({
      hook_event_name: "PiCompact", entries: [session.getHeader(), ...session.getEntries()], leaf: session.getLeafId(),
      reason, instructions: customInstructions, tokens: preparation.tokensBefore, window: model?.contextWindow,
    });
    const { note, skip, pi: compaction } = JSON.parse(execFileSync(program(), ["hook"], { input, stdio: "pipe", timeout: 30_000, maxBuffer: Infinity }));
    if (note || skip) ui.notify(skip ?? `winnow ${note}`, "info");
    return skip ? { cancel: true } : { compaction };
  });

  pi.registerTool({
    name: "recall", label: "Recall", description: RECALL_DESCRIPTION, parameters: RECALL_SCHEMA,
    async execute(_id, { query }, signal, _onUpdate, { sessionManager: session }) {
      const { stdout, stderr } = await pi.exec(program(), ["recall", "--format", "text", "--", session.getSessionFile() ?? "", query], { signal });
      return { content: [{ type: "text", text: stdout || stderr }], details: {} };
    },
  });
}
