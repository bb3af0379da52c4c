import { type Command, InvalidArgumentError } from "commander";
import { InputError, readConversations } from "../../../analysis/src/index.js";
import { type ConversationStream, readIsoNanos } from "../../../traces/src/index.js";
import { printWarnings } from "../terminal/output.js";
import { ProgressBar } from "../terminal/progress-bar.js";
import { repeatable } from "./flag-values.js";

/** The flags that `addInputs` adds, as Commander hands them to an action. */
export interface InputFlags {
  readonly conversationKey?: readonly string[];
  readonly service?: readonly string[];
  readonly since?: Date;
  readonly until?: Date;
  readonly header?: readonly string[];
  readonly timeout?: number;
  /** No input flag: the labels that the command groups by, or that its plans match. Each may name an attribute. */
  readonly by?: readonly string[] | undefined;
  /** No input flag: the ids of the only conversations or traces that the command wants. */
  readonly ids?: readonly string[] | undefined;
}

const UNIT_MILLIS: Readonly<Record<string, number>> = { s: 1e3, m: 6e4, h: 36e5, d: 864e5, w: 6048e5 };

/** Gives a command the input argument and every flag about reading. */
export function addInputs(command: Command, { optional = false } = {}): Command {
  return command
    .argument(
      optional ? "[input...]" : "<input...>",
      "files, folders, globs, - for standard input, or the base URL of Jaeger or Tempo",
    )
    .optionsGroup("Input options:")
    .option("--conversation-key <attribute>", "an attribute that holds the conversation's id (repeatable)", repeatable)
    .option("--service <name>", "only the conversations of this service (repeatable)", repeatable)
    .option(
      "--since <time>",
      "only those active since this ISO time, or this long ago (default for a URL: 24h)",
      parseTime,
    )
    .option("--until <time>", "only those active by this time", parseTime)
    .option("--header <header>", "send 'Name: value' with each request to a URL (repeatable)", repeatable)
    .option("--timeout <seconds>", "how long one request to a URL may take (default: 60)", parseSeconds)
    .optionsGroup("Options:");
}

/** Does the work on the inputs' conversations, with a progress bar that is gone by the time it ends or fails. */
export async function withConversations<Result>(
  inputs: readonly string[],
  flags: InputFlags,
  work: (conversations: ConversationStream, progress: ProgressBar) => Promise<Result>,
): Promise<Result> {
  const progress = new ProgressBar();
  let conversationsRead = 0;
  const conversations = readConversations({
    inputs,
    conversationKeys: flags.conversationKey,
    labelAttributes: flags.by,
    ids: flags.ids,
    services: flags.service,
    since: flags.since,
    until: flags.until,
    headers: flags.header && Object.fromEntries(flags.header.map(parseHeader)),
    timeoutMillis: flags.timeout && flags.timeout * 1000,
    onProgress(read) {
      conversationsRead = read.conversations;
      progress.update(read);
    },
    onWait(why) {
      progress.clear();
      printWarnings([why]);
    },
  });
  try {
    return await work(conversations, progress);
  } catch (error) {
    progress.clear();
    // What a filter didn't find may be in a part that was left out. With nothing read, the error says that itself.
    const isFiltered = (flags.ids ?? flags.service ?? flags.since ?? flags.until) !== undefined;
    if (isFiltered && conversationsRead > 0) printWarnings(conversations.warnings);
    throw error;
  } finally {
    progress.clear();
  }
}

function parseTime(text: string): Date {
  if (text === "now") return new Date();
  const [, count, unit = ""] = /^(\d{1,6}(?:\.\d+)?)([smhdw])$/.exec(text) ?? [];
  if (count) return new Date(Math.max(0, Date.now() - Number(count) * (UNIT_MILLIS[unit] ?? 0)));
  const nanos = readIsoNanos(/^[\d-]{10}$/.test(text) ? `${text}T00:00` : text);
  if (nanos !== undefined) return new Date(Number(nanos / 1_000_000n));
  throw new InvalidArgumentError("Give a time such as 2026-03-01 or 2026-03-01T09:30Z, or an age such as 90m or 7d.");
}

function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= 86_400) return seconds;
  throw new InvalidArgumentError("Give a number of seconds, above 0 and up to 86400.");
}

/** Not a Commander parser, whose error would print the secret. */
function parseHeader(header: string): [string, string] {
  const colon = header.indexOf(":");
  if (colon < 1) throw new InputError("a --header must have the form 'Name: value'");
  return [header.slice(0, colon).trim(), header.slice(colon + 1).trim()];
}
