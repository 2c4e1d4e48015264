// The run that every fixture records: an invented bicycle-hire agent, its tools and a scripted model.
import { z } from "zod";

const docks = Array.from({ length: 24 }, (_, i) => ({
  dock_id: `DK-${310 + i * 7}`,
  street: `${["Mill", "Quay", "Orchard", "Station"][i % 4]} ${["Lane", "Road", "Square"][i % 3]}`,
  slots: 12 + (i % 5) * 4,
  bikes: i === 9 ? 0 : 3 + ((i * 5) % 9),
  status: i === 9 ? "offline" : "online",
}));

const log = (dock) =>
  Array.from({ length: 48 }, (_, i) => {
    const at = `2026-06-02T06:${String(i + 10).padStart(2, "0")}:00Z ${dock}`;
    return i < 41 ? `${at} INFO heartbeat battery=${(12.4 - i * 0.05).toFixed(2)}V` : `${at} ERROR modem brown-out, code E-217`;
  }).join("\n");

export const system = "You keep a city's bicycle docks running. Check the facts before you send anyone out.";
export const prompts = ["Riders say a dock in the east zone will not release bikes. Find out why.", "Send someone today."];

export const tools = {
  list_docks: { input: z.object({ zone: z.string() }), run: () => ({ zone: "east", docks }) },
  read_log: { input: z.object({ dock_id: z.string() }), run: ({ dock_id }) => log(dock_id) },
  ping: {
    input: z.object({ dock_id: z.string() }),
    run: ({ dock_id }) => {
      throw new Error(`no answer from ${dock_id} after 3 tries`);
    },
  },
  service_history: {
    input: z.object({ dock_id: z.string() }),
    run: () => Array.from({ length: 16 }, (_, i) => ({ job: `JOB-${4100 + i * 13}`, month: 2025 * 100 + (i % 12) + 1, work: i % 4 ? "panel cleaned" : "battery tested" })),
  },
  open_job: { input: z.object({ dock_id: z.string(), work: z.string() }), run: () => ({ job: "JOB-4388", due: "2026-06-02T15:00:00Z" }) },
};

const dock = { dock_id: "DK-373" };

// A response without calls ends a turn.
export const responses = [
  { text: "I'll see which dock it is.", calls: [["list_docks", { zone: "east" }]] },
  { calls: [["read_log", dock], ["ping", dock]] },
  { calls: [["service_history", dock]] },
  { text: "DK-373 is offline: its battery ran down this morning and the modem reports E-217." },
  { calls: [["open_job", { ...dock, work: "replace the battery" }]] },
  { text: "JOB-4388 is open, due at 15:00." },
].map(({ text = "", calls = [] }, step) => ({ text, calls: calls.map(([name, args], i) => ({ id: `call_${step + 1}${i + 1}`, name, args })) }));

// outcome runs a call as a harness would: it gives the result as text, and whether the tool threw.
export function outcome({ name, args }) {
  try {
    const value = tools[name].run(args);
    return { text: typeof value === "string" ? value : JSON.stringify(value), failed: false };
  } catch (error) {
    return { text: error.message, failed: true };
  }
}

// inputTokens makes up the usage of a request that holds a value.
export const inputTokens = (value) => 300 + Math.round(JSON.stringify(value).length / 3.5);
