import type { CallPlace } from "../../../analysis/src/index.js";

interface Flags {
  readonly policy: string;
  readonly conversationKey?: readonly string[];
  readonly service?: readonly string[];
  readonly since?: Date;
  readonly until?: Date;
}

/** Past this many inputs, as when a shell expanded a glob, the conversation's own file is shorter. */
const MAX_INPUTS = 3;

/** Returns a function that spells the `explain` command for a call. It leaves out `--header`, which may hold a secret. */
export function explainLineFor(inputs: readonly string[], flags: Flags): (place: CallPlace) => string {
  const reading = [
    ...(flags.conversationKey ?? []).flatMap((key) => ["--conversation-key", key]),
    ...(flags.service ?? []).flatMap((name) => ["--service", name]),
    ...(flags.since ? ["--since", flags.since.toISOString()] : []),
    ...(flags.until ? ["--until", flags.until.toISOString()] : []),
  ];
  return ({ conversation, file, call }) => {
    const from = inputs.length > MAX_INPUTS ? [file] : inputs;
    const words = [...from, ...reading, "--policy", flags.policy, "--conversation", conversation, "--call", `${call}`];
    return `spangate explain ${words.map(quoted).join(" ")}`;
  };
}

/** An id comes from a trace, so a shell must take it as one word and run nothing in it. */
function quoted(word: string): string {
  return /^[\w./:@%+,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
