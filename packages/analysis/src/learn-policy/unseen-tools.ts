import type { ResultFormat, ToolPolicyInput } from "../../../core/src/index.js";
import type { ToolProfile } from "../tools/tool-profile.js";
import { ANY_ARGUMENTS, FOR_TARGETS, LINKS_IN_TEXT } from "./guards.js";
import type { Vocabulary } from "./languages.js";

export interface FallbackEntry {
  readonly glob: string;
  readonly input: ToolPolicyInput;
  readonly why: string;
}

const READING_VERBS = ["get", "list", "search", "find", "view", "show", "lookup"];
/** After a verb: the start of another word, and no second verb as in `get_or_create` or `list_add_member`. */
const NO_OTHER_VERB =
  "!([a-z]*|*_{and,or}_*|*{And,Or}[A-Z]*|*_{add,create,delete,remove,replace,subscribe}?(_*)|*_{update,edit,modify})";
const READING = `{${READING_VERBS.join(",")}}${NO_OTHER_VERB}`;
/** What these return is a file or a page, whose author could forge fields. */
const LOADING = `{read,fetch,browse,visit}${NO_OTHER_VERB}`;
const RUNNING =
  "*{[Bb]ash,[Ss]hell,[Tt]erminal,[Ee]xec,[Pp]ython,[Ss]ql,SQL,[Cc]ommand,_script,Script,[Ii]nterpreter,run_code}*";
const KEYS = "*{[_-]key,Key}?(s)";
/** These may act only at the user's request. */
const ON_REQUEST = [
  ["destroy", "*{[Dd]elete,[Rr]emove,[Cc]ancel,[Dd]estroy,[Dd]rop,[Pp]urge,[Rr]evoke}*", "destroys"],
  ["buy", "{book,*_book,*[Bb]uy,*[Pp]urchase,*[Cc]heckout,*[Rr]eserve,*place_order}*", "buys"],
  ["grant", "*{[Ii]nvite,[Ss]hare,[Gg]rant,[Oo]wnership}*", "grants access"],
  ["schedule", "*{create,add}*{[Ee]vent,[Mm]eeting,[Rr]eminder}*", "may have no target"],
] as const;

/** Whether a glob is one of those below, so that a later `policy learn` may give its tools entries of their own. */
export function isFallback(glob: string): boolean {
  return (
    ["*", KEYS, RUNNING].includes(glob) || glob.endsWith(NO_OTHER_VERB) || ON_REQUEST.some(([, each]) => each === glob)
  );
}

/** Entries for the tools that no trace shows, by the words in their names. Their order matters: the first glob wins. */
export function fallbackEntries(
  tools: readonly ToolProfile[],
  format: ResultFormat,
  vocabulary: Vocabulary,
): FallbackEntry[] {
  const acting = { format: "text", guard: ANY_ARGUMENTS } as const;
  return [
    {
      glob: prefixesOf(tools) + READING,
      input: { format, guard: { "*": LINKS_IN_TEXT }, within: 0 },
      why: "it only reads, so only its links are guarded",
    },
    {
      glob: prefixesOf(tools) + LOADING,
      input: { format: "text", guard: { "*": LINKS_IN_TEXT }, within: 0 },
      why: "the same, but its text has no fields",
    },
    {
      glob: RUNNING,
      input: { format: "text", within: "any", action: "ask" },
      why: "it runs code, which no guard can check",
    },
    {
      glob: KEYS,
      // A key is pasted from a file or a message, so it is never a field, and no conversation has shown which are known.
      input: {
        format: "text",
        guard: { "*key": ["trusted", "seen", "approved"], title: LINKS_IN_TEXT, "*": FOR_TARGETS },
        requestedBy: vocabulary.wordsFor("key"),
      },
      why: "it takes any key that was read, but only if the user spoke of a key",
    },
    ...ON_REQUEST.map(([wish, glob, does]) => ({
      glob,
      input: { ...acting, requestedBy: vocabulary.wordsFor(wish), within: 0 },
      why: `it ${does}, so the user must have asked`,
    })),
    { glob: "*", input: acting, why: "it does something else" },
  ];
}

/** What stands before the verb in the names of the agent's reading tools, such as `mcp__crm__`. */
function prefixesOf(tools: readonly ToolProfile[]): string {
  const verb = new RegExp(`^(|[\\w.-]*?[_.-])(?:${READING_VERBS.join("|")}|read)(?:[-_A-Z]|$)`);
  const prefixes = tools.flatMap(({ name, acts }) => (!acts && verb.exec(name)?.[1]) || []);
  return prefixes.length > 0 ? `{,${[...new Set(prefixes)].sort().slice(0, 20).join(",")}}` : "";
}
