import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

// inScratchFolder gives work a folder of its own, and removes that afterwards.
export async function inScratchFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), "winnow-packages-"));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
