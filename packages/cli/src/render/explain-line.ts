import { dirname, join, relative, sep } from "node:path";
import { type CallPlace, shellWord } from "../../../analysis/src/index.js";
import { isUrl } from "../../../traces/src/index.js";

interface Flags {
  readonly policy: string;
  readonly plan?: string | undefined;
  readonly conversationKey?: readonly string[];
  readonly service?: readonly string[];
  readonly since?: Date;
  readonly until?: Date;
}

/** Past this many inputs, as when a shell expanded a glob, the folder that holds them all is shorter. */
const MAX_INPUTS = 3;
const MAX_ID_CHARACTERS = 240;

/**
 * Returns a function that spells the `explain` command for a call. It leaves out `--header` and a URL's credentials,
 * which are secrets.
 */
export function explainLineFor(
  inputs: readonly string[],
  flags: Flags,
): (place: CallPlace & { readonly traceId?: string | null }) => string {
  const urls = inputs.filter(isUrl).map((url) => url.replace(/\/\/[^/]*@/, "//"));
  const paths = inputs.filter((input) => !isUrl(input));
  const words = [
    // The command names every input, since a conversation's spans may be spread over several files.
    ...(paths.length > MAX_INPUTS ? [commonFolder(paths)] : paths),
    ...urls,
    ...(flags.conversationKey ?? []).flatMap((key) => ["--conversation-key", key]),
    ...(flags.service ?? []).flatMap((name) => ["--service", name]),
    ...(flags.since ? ["--since", flags.since.toISOString()] : []),
    ...(flags.until ? ["--until", flags.until.toISOString()] : []),
    ...["--policy", flags.policy, ...(flags.plan === undefined ? [] : ["--plan", flags.plan])],
  ];
  return ({ conversation, call, traceId }) => {
    const id = conversation.length > MAX_ID_CHARACTERS ? (traceId ?? conversation) : conversation;
    return `spangate explain ${[...words, "--conversation", id, "--call", `${call}`].map(shellWord).join(" ")}`;
  };
}

function commonFolder(paths: readonly string[]): string {
  let folder = dirname(paths[0] ?? "");
  const isOutside = (path: string): boolean => relative(folder, path).split(sep)[0] === "..";
  while (paths.some(isOutside)) folder = join(folder, "..");
  return folder;
}
