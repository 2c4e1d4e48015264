// Written by winnow install. It passes events to winnow, which decides everything.
const winnow = "winnow";

// If winnow has moved since it was installed, it is looked for on the PATH.
function run($, args, options) {
  return $.process.run([winnow, ...args], options).catch(() => $.process.run(["winnow", ...args], options));
}

export function register(on) {
  // If this throws, the client skips it and compacts in its own way.
  on("session.compact", async ($, event, next) => {
    await $.env.set("WINNOW_FOLDED_LOG", undefined);
    const [{ transcriptPath }, { context }] = [await $.session.info(), await $.session.usage()];
    const input = { ...event, hook_event_name: "ClaudeCodeCompact", transcript_path: transcriptPath, window: context.window };
    const { stdout, stderr } = await run($, ["hook"], { stdin: JSON.stringify(input) });
    if (!stdout) throw new Error(stderr || "winnow gave no answer");
    const { note, skip, claudeCode } = JSON.parse(stdout);
    if (note) $.ui.log(`winnow ${note}`);
    if (skip) return { skip };
    if (!claudeCode) return next(event);
    await $.env.set("WINNOW_FOLDED_LOG", transcriptPath);
    return { ...claudeCode, messages: claudeCode.messages.map((part) => (part.new ? { toolUses: [], ...part.new } : event.messages[part.keep])) };
  });

  on("session.start", async ($, event, next) => {
    await $.tool.register({ name: "recall", description: RECALL_DESCRIPTION, inputSchema: RECALL_SCHEMA, isDeferred: false, isReadOnly: true, isConcurrencySafe: true });
    return next(event);
  });

  on("tool.call", { tool: "mcp__winnow__recall" }, async ($, { query }) => {
    const { stdout, stderr } = await run($, ["recall", "--format", "text", "--", (await $.session.info()).transcriptPath, query]);
    return { result: stdout || stderr };
  });
}
