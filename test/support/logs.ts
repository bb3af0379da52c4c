import { Policy, replaySteps } from "../../packages/core/src/index.js";
import { InputWarnings, readFile, type StoredConversation } from "../../packages/traces/src/index.js";

const POLICY = new Policy({
  version: 1,
  tools: {
    read: { sensitive: false },
    clock: { sensitive: false, output: "trusted" },
    send: { output: "trusted", guard: { to: ["trusted"] } },
  },
});

export function lines(records: readonly unknown[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

/**
 * Reads the text as the file `log.jsonl`, and gives each conversation's verdicts on its calls of `send`. Once `read` has
 * run, `send` needs a trusted `to`.
 */
export async function readLog(text: string) {
  async function* bytes() {
    yield Buffer.from(text);
  }
  const warnings = new InputWarnings();
  const conversations: StoredConversation[] = [];
  for await (const found of readFile("log.jsonl", bytes(), warnings))
    conversations.push(...found.filter((item) => "steps" in item));
  const verdicts = conversations.map(({ steps }) =>
    replaySteps(steps, POLICY).calls.flatMap(({ decision }) => (decision.sensitive ? decision.verdict : [])),
  );
  return { conversations, verdicts, warnings: warnings.list() };
}
