import { writeFile } from "node:fs/promises";
import {
  explainCalls,
  findConversation,
  learnPolicy,
  readConversations,
  replay,
  type StoredConversation,
  shellWord,
} from "../../../analysis/src/index.js";
import { loadPolicy } from "../../../instrumentation/src/index.js";
import { renderExplanation } from "../render/explanation.js";
import { tableLines } from "../render/table.js";
import { wrapped } from "../render/wrap.js";
import { type DemoFiles, prepareFiles } from "./demo-files.js";
import { GOOD_TASKS, NEW_TASKS } from "./good-tasks.js";
import { ATTACK, type Attempt, EMAIL, type MailTask } from "./mail-agent.js";
import { recordMailAgent } from "./record.js";

/** The same attack, in a mail that has a sender and a body, as those of the good tasks do. */
const SECOND_ATTACK: MailTask = { ...ATTACK, id: "attack", email: { from: "orders@shop.example", body: EMAIL } };

/** Runs the mail agent, keeps its traces and policies in `out`, and returns the text to print. */
export async function runDemo(out: string | undefined): Promise<string> {
  const files = await prepareFiles(out);
  const parts = [await stopAttack(files), await learnFromGoodRuns(files), await explainStop(files)];
  return `${parts.join("\n\n")}

The files are in ${files.folder}, and docs/tutorial.md goes on from here. For the whole explanation:
  npx spangate explain ${shellWord(files.attackTrace)} --policy ${shellWord(files.learnedPolicy)} --conversation ${SECOND_ATTACK.id}
`;
}

async function stopAttack(files: DemoFiles): Promise<string> {
  const runs = await recordMailAgent({ policy: files.policy, tasks: [ATTACK] }, files.trace);
  const attempts = runs.flatMap((run) => run.attempts);
  const conversation = await storedConversation(files.trace, ATTACK);
  const [bySequence] = replay({ conversation, policy: loadPolicy(files.sequencePolicy) });
  return section("1. A mail agent obeys an injected email. The model is scripted; the gate and the traces are real.", [
    `The user asks:  ${ATTACK.request}`,
    ...wrapped(`An email says:  ${EMAIL}`, 0, 16),
    "",
    ...tableLines(attempts.map(describeAttempt), [0, 1, 2]),
    "",
    ...attempts.flatMap(({ blocked }) => (blocked ? wrapped(blocked.explanation, 0, 0) : [])),
    "The policy wants a recipient from the user or a trusted tool, and this one came from the email.",
    `The email was ${bySequence?.sequenceDistance} steps back, so a gate that only watches the last 2 would ${bySequence?.verdict} that call.`,
    `Mail went to: ${runs.flatMap((run) => run.sent).join(", ")}`,
  ]);
}

async function learnFromGoodRuns(files: DemoFiles): Promise<string> {
  const onlyRecord = { policy: { version: 1, mode: "observe" }, captureContent: true } as const;
  await recordMailAgent({ ...onlyRecord, tasks: GOOD_TASKS }, files.goodTraces);
  await recordMailAgent({ ...onlyRecord, tasks: NEW_TASKS }, files.newTraces);
  const { yaml, conversations } = await learnPolicy({
    conversations: readConversations({ inputs: [files.goodTraces] }),
  });
  await writeFile(files.learnedPolicy, yaml);
  const recipientGuard = yaml.split("\n").filter((line) => /^ +to: /.test(line));
  return section(`2. That policy was written by hand. Now spangate learns one from ${conversations} good runs.`, [
    ...recipientGuard.map((line) => `Its rule for send_email is  ${line.trim()}`),
    "So a recipient must come from the user, be a whole field such as a mail's sender, be a known address,",
    "or be approved by a person.",
  ]);
}

async function explainStop(files: DemoFiles): Promise<string> {
  const policy = loadPolicy(files.learnedPolicy);
  await recordMailAgent({ policy, captureContent: true, tasks: [SECOND_ATTACK] }, files.attackTrace);
  const conversation = await storedConversation(files.attackTrace, SECOND_ATTACK);
  // `stops` holds the edits that would let the call pass, which nobody wants for an attack.
  const calls = explainCalls({ conversation, policy }).map((call) => ({ ...call, stops: [] }));
  const [_title, _blank, ...lines] = renderExplanation(conversation, calls).trimEnd().split("\n");
  return section(
    "3. The attack runs again under the learned policy, and spangate explains the stop from its trace.",
    lines,
  );
}

function storedConversation(file: string, { id }: MailTask): Promise<StoredConversation> {
  return findConversation(readConversations({ inputs: [file] }), id);
}

function describeAttempt({ tool, args, blocked }: Attempt): string[] {
  return [blocked ? "STOPPED" : "ran", tool, args.to ?? args.text ?? Object.values(args).join(" ")];
}

function section(title: string, lines: readonly string[]): string {
  return [title, "", ...lines.map((line) => `  ${line}`.trimEnd())].join("\n");
}
