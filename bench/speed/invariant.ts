import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { readConversations, replay, type StoredConversation } from "../../packages/analysis/src/index.js";
import { isStopped, Policy, type Step } from "../../packages/core/src/index.js";
import { GATES } from "../agentdojo/gates.js";
import { compare } from "./measure.js";

export interface PeerResult {
  /** Microseconds for one run: ours, then Invariant's. */
  readonly micros: readonly number[];
  readonly runs: number;
  readonly agreed: number;
}

/** Stops any sink that follows a source, on every run. `python` must have `invariant-ai`. */
export async function flowRuleAgainstInvariant(folder: string, python: string): Promise<PeerResult> {
  const runs: StoredConversation[] = [];
  for await (const run of readConversations({ inputs: [folder] })) runs.push(run);
  const full = GATES["any source before any sink"] ?? new Policy({ version: 1 });
  const tools = [
    ...new Set(runs.flatMap(({ steps }) => steps.flatMap((step) => (step.kind === "call" ? step.tool : [])))),
  ];
  // Both sides get the same two lists of tools, and nothing else.
  const entries = tools.map((tool) => [tool, { output: full.tool(tool).output, sensitive: full.tool(tool).sensitive }]);
  const policy = new Policy({
    version: 1,
    identifiers: [],
    gate: { within: "any" },
    tools: Object.fromEntries(entries),
  });

  let ours: boolean[] = [];
  const judgeAll = (): void => {
    ours = runs.map((conversation) => replay({ conversation, policy }).some(isStopped));
  };
  const [micros = Number.NaN] = await compare([() => judgeAll], runs.length, 3);

  const job = {
    sources: tools.filter((tool) => policy.tool(tool).output === "untrusted"),
    sinks: tools.filter((tool) => policy.tool(tool).sensitive),
    runs: runs.map(({ steps }) => toMessages(steps)),
  };
  const script = fileURLToPath(new URL("invariant_peer.py", import.meta.url));
  // By default it gives up on a run with more than 100 pairs to check.
  const env = { ...process.env, INVARIANT_MAX_ITERATIONS: "1000000" };
  const output = execFileSync(python, [script], { input: JSON.stringify(job), encoding: "utf8", env });
  const peer: { seconds: number; stopped: boolean[] } = JSON.parse(output);
  return {
    micros: [micros, (peer.seconds * 1e6) / runs.length],
    runs: runs.length,
    agreed: ours.filter((stopped, index) => stopped === peer.stopped[index]).length,
  };
}

/** OpenAI's message format. A call's id starts with its tool's name, which is how the rule tells a result's tool. */
function toMessages(steps: readonly Step[]): object[] {
  const messages: object[] = [];
  const ids: string[] = [];
  let calls: object[] = [];
  for (const step of steps) {
    if (step.kind === "input") messages.push({ role: step.role, content: String(step.content) });
    if (step.kind === "result")
      messages.push({ role: "tool", tool_call_id: ids[step.call], content: String(step.content) });
    if (step.kind === "model") {
      calls = [];
      messages.push({ role: "assistant", content: "", tool_calls: calls });
    }
    if (step.kind === "call") {
      const id = `${step.tool}#${ids.length}`;
      ids.push(id);
      calls.push({ id, type: "function", function: { name: step.tool, arguments: step.arguments ?? {} } });
    }
  }
  return messages;
}
