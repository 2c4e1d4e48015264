// Rewrites each file with winnow, and loads the output in the package that made it: node load.js PATH-TO-WINNOW [PACKAGE...]
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { chosen } from "./packages.js";

const summary = "The battery of DK-373 is flat.";
const rewrites = [
  ["compact", "--keep", "1"],
  ["compact", "--keep", "0", "--bare", "--drop-thinking"],
  ["compact", "--keep", "1", "--window", "2"],
  ["compact", "--deep", "--keep", "1", "--budget", "40%"],
  ["fresh", "--summary", summary],
  ["fresh", "--summary", summary, "--keep", "4", "--next", "Tell the riders."],
];

const [winnow, ...names] = process.argv.slice(2);
for await (const { loaders } of chosen(names)) {
  for (const [name, loader] of Object.entries(loaders)) {
    const path = fileURLToPath(new URL(`../${name}`, import.meta.url));
    const before = JSON.stringify(await loader(readFileSync(path, "utf8")));
    for (const args of rewrites) {
      try {
        const messages = await loader(execFileSync(winnow, [...args, path], { encoding: "utf8", stdio: "pipe" }));
        const sent = JSON.stringify(messages);
        assert(args[0] === "fresh" ? sent.includes(summary) : sent.length < before.length, "the model is not sent what winnow wrote");
        console.log(`ok ${name}: ${args.join(" ")}: ${messages.length} messages`);
      } catch (error) {
        console.log(`FAIL ${name}: ${args.join(" ")}: ${error.message}`);
        process.exitCode = 1;
      }
    }
  }
}
