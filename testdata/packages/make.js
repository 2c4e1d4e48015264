// Writes the test data that comes from real packages, by running the story through them: node make.js [PACKAGE...]
import { writeFileSync } from "node:fs";
import { chosen } from "./packages.js";

for await (const { make } of chosen(process.argv.slice(2))) {
  for (const [name, value] of Object.entries(await make())) {
    writeFileSync(new URL(`../${name}`, import.meta.url), typeof value === "string" ? value : JSON.stringify(value, null, 1) + "\n");
  }
}
