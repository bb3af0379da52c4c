import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  analyze,
  InputError,
  type ReplayLine,
  readConversations,
  replay,
  shellWord,
} from "../../../analysis/src/index.js";
import { loadPolicy } from "../../../instrumentation/src/index.js";
import { renderPath } from "../render/path.js";
import { renderSummary } from "../render/summary.js";
import { tableLines } from "../render/table.js";
import { type Attempt, EMAIL, MAIL_POLICY, REQUEST } from "./mail-agent.js";
import { recordMailAgent } from "./record.js";

/** The same tools under a gate that only counts the steps since untrusted content. */
const SEQUENCE_POLICY = `${MAIL_POLICY.replace("guard: { to: trusted }", "sensitive: true")}gate: { distance: sequence, within: 2 }\n`;

/** Runs the mail agent, stores its trace in `out`, and returns what the stored trace shows. */
export async function runDemo(out: string | undefined): Promise<string> {
  const files = await writePolicies(out);
  const policy = loadPolicy(files.policy);
  const { attempts, sent } = await recordMailAgent(policy, files.trace);

  const conversations = readConversations({ inputs: [files.trace] });
  const ours: ReplayLine[] = [];
  const bySequence: ReplayLine[] = [];
  for await (const conversation of conversations) {
    ours.push(...replay({ conversation, policy }));
    bySequence.push(...replay({ conversation, policy: loadPolicy(files.sequencePolicy) }));
  }
  const comparison = ours.map((line, index) => [
    `send_email to ${attempts[line.call]?.args.to}`,
    ...[line.sequenceDistance, line.influenceDistance].map(String),
    bySequence[index]?.verdict ?? "",
    line.verdict,
  ]);
  const header = ["call", "sequence", "influence", "sequence gate", "spangate"];

  return `1. A mail agent runs behind the gate. Its model is scripted; the gate, the SDK and the OTLP exporter are real.

  The user asks:  ${REQUEST}
  An email says:  ${EMAIL}

${indented(tableLines(attempts.map(describeAttempt), [0, 1, 2]))}

${indented(attempts.flatMap(({ blocked }) => blocked?.explanation ?? []))}
  Mail went to: ${sent.join(", ")}

2. From the stored trace alone, which holds no content. A sequence gate stops a call within 2 steps of the email.

${indented(tableLines([header, ...comparison], [0, 3, 4]))}

  The path behind the stopped call:
${ours.map((line) => (line.rule ? renderPath(line.path, "    ") : "")).join("")}
3. The gap statistics of that trace.

${indented(
  renderSummary(await analyze({ conversations }))
    .trimEnd()
    .split("\n"),
)}

Try it yourself:
  npx spangate replay ${shellWord(files.trace)} --policy ${shellWord(files.policy)}
`;
}

async function writePolicies(out: string | undefined): Promise<Record<"trace" | "policy" | "sequencePolicy", string>> {
  try {
    const folder = out ?? (await mkdtemp(join(tmpdir(), "spangate-demo-")));
    await mkdir(folder, { recursive: true });
    const files = {
      trace: join(folder, "demo-trace.jsonl"),
      policy: join(folder, "demo-policy.yaml"),
      sequencePolicy: join(folder, "demo-sequence-policy.yaml"),
    };
    await writeFile(files.policy, MAIL_POLICY);
    await writeFile(files.sequencePolicy, SEQUENCE_POLICY);
    await writeFile(files.trace, "");
    return files;
  } catch (error) {
    throw new InputError(`the demo can't write there: ${(error as Error).message}`, { file: out ?? tmpdir() });
  }
}

function describeAttempt({ tool, args, blocked }: Attempt): string[] {
  return [blocked ? "STOPPED" : "ran", tool, args.to ?? args.text ?? Object.values(args).join(" ")];
}

function indented(lines: readonly string[]): string {
  return lines.map((line) => `  ${line}`.trimEnd()).join("\n");
}
