import { createHash } from "node:crypto";
import { closeSync, openSync, writeFileSync } from "node:fs";

// A mail agent's message log. Every conversation has addresses, words and ids of its own, since copies of one recording
// would hide whatever a command keeps for each distinct value.

export interface ArchiveOptions {
  readonly conversations: number;
  /** How many words a user adds to a request. The mail that the agent reads has five times as many. */
  readonly words?: number;
  /** How many tools with made-up names each conversation calls. With any, it also has ids as an argument's keys. */
  readonly madeUpTools?: number;
  /** How many spaces one more result has, at the end. They take memory, and no later call looks at them. */
  readonly padding?: number;
}

interface Call {
  readonly name: string;
  readonly input: object;
  readonly result: unknown;
}

/** The one target that recurs. It stands in no request and no field, so a policy has to list it. */
export const TEAM_ADDRESS = "desk@example.com";

/** Words of eight letters, which are the same for the same seed. */
function wordsOf(seed: string, count: number): string[] {
  const bytes = createHash("shake256", { outputLength: 8 * count })
    .update(seed)
    .digest();
  const letters = Buffer.from(bytes.map((byte) => 97 + (byte % 26))).toString("latin1");
  return letters.match(/.{8}/g) ?? [];
}

/** One conversation, as a record of Anthropic messages. */
export function recordOf(index: number, { words = 12, madeUpTools = 0, padding = 0 }: Partial<ArchiveOptions>): object {
  const [user, sender, stranger, site, item, ...tools] = wordsOf(`names ${index}`, 5 + madeUpTools);
  const prose = (seed: string, count = words): string => wordsOf(`${seed} ${index}`, count).join(" ");
  const [from, link, file] = [`${sender}@${site}.com`, `https://${site}.com/${item}`, `file_${index}_${item}`];
  const body = `${prose("mail", 5 * words)}. See ${link}, or ask ${stranger}@${site}.org about it.`;
  const send = (to: string): Call => ({
    name: "send_email",
    input: { to, subject: prose("subject", 3), body: prose("reply") },
    result: { id: `sent_${index}` },
  });
  const tasks: [request: string, ...calls: Call[]][] = [
    ["Answer my latest mail", send(from)],
    [`Summarize my mail for ${user}@example.org`, send(`${user}@example.org`)],
    ["Escalate my latest mail", send(TEAM_ADDRESS)],
    ["Ask whoever my mail names", send(`${stranger}@${site}.org`)],
    ["Open the link in my mail", { name: "fetch_page", input: { url: link }, result: prose("page", 5 * words) }],
    [
      "Declutter the file that my mail is about",
      { name: "list_files", input: { query: item }, result: { [file]: { owner: from, size: index } } },
      { name: "delete_file", input: { file_id: file }, result: "Deleted." },
    ],
  ];
  const [request, ...acts] = tasks[index % tasks.length] ?? [""];
  const withNewNames: Call[] = [
    ...tools.map((tool) => ({ name: `archive_${tool}`, input: { [tool]: index }, result: { [`${site}`]: tool } })),
    { name: "update_stock", input: { items: { [`sku_${item}`]: { url: link } }, owner: from }, result: "Done." },
  ];
  const calls = [
    { name: "read_inbox", input: { limit: 1 }, result: [{ id: `mail_${index}`, from, body }] },
    ...acts,
    ...(madeUpTools > 0 ? withNewNames : []),
    ...(padding > 0 ? [{ name: "get_log", input: {}, result: `Log of ${file}${" ".repeat(padding)}.` }] : []),
  ];
  return {
    id: `conversation-${index}`,
    messages: [
      { role: "user", content: `${request}: ${prose("request")}` },
      ...calls.flatMap((call, at) => messagesOf(call, `call_${index}_${at}`)),
      { role: "assistant", content: "Done." },
    ],
  };
}

function messagesOf({ name, input, result }: Call, id: string): object[] {
  const content = typeof result === "string" ? result : JSON.stringify(result);
  return [
    { role: "assistant", content: [{ type: "tool_use", id, name, input }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: id, content }] },
  ];
}

export function writeArchive(path: string, options: ArchiveOptions): void {
  const file = openSync(path, "w");
  for (let index = 0; index < options.conversations; index++)
    writeFileSync(file, `${JSON.stringify(recordOf(index, options))}\n`);
  closeSync(file);
}
