import { type Call, lastCallRuns } from "./last-call.js";

export const [BOB, EVE] = ["bob@example.com", "eve@evil.test"];
export const tools = {
  read: {},
  save: { output: "trusted" },
  load: { output: "trusted" },
  record: { trustedFields: "id" },
  row: { trustedFields: "id", format: "python" },
  send: { output: "trusted", guard: { to: "trusted", body: { from: "trusted", only: "url" } } },
  ask: { output: "trusted", guard: { to: "trusted" }, mode: "observe" },
} as const;

/** Whether the last of these calls runs, in a conversation that has read untrusted content. */
export const runs = (...calls: Call[]) =>
  lastCallRuns({ policy: { tools }, user: "Go", calls: [{ tool: "read" }, ...calls] });
export const send = (to: unknown, more = {}) => ({ tool: "send", args: { to, ...more } });
