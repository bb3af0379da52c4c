import * as z from "zod";
import { RESULT_FORMATS } from "../content/records.js";
import { guardsSchema, pathSchema, patternsSchema } from "./guard-schema.js";
import { RESULT_PREFIX, SINK_KEYS } from "./tool-keys.js";
import { choice, closedObject, describe, oneOrMany } from "./validation.js";

/** The keys that matter only once the result has come. */
const RESULT_KEYS = ["when", "output", "trustedFields", "private", "readers"];

export const trust = choice(["trusted", "untrusted"]);
export const mode = choice(["enforce", "observe"]).describe("observe records the verdict and lets the call run.");
export const action = choice(["block", "ask"]).describe("What happens to a stopped call.");
const paths = oneOrMany(pathSchema, "a dotted path");

const withinError = { error: "expected a whole number of hops from 0, or any" };
export const within = z
  .union([z.literal("any", withinError), z.int(withinError).min(0, withinError)], withinError)
  .describe("Stop a call that has a source at most this many hops away.");

const stateKeys = oneOrMany(
  z.string().regex(/^(?:[^{}]|\{[^{}.[\]*]+(?:\.[^{}.[\]*]+)*\})+$/, {
    error: ({ input }) =>
      `${describe(input)} is not a state key; write text with placeholders such as {name} or {item.id}`,
  }),
  'a quoted state key such as "note:{name}"',
);

const requestWords = oneOrMany(
  z.string().regex(/^[^\s*](?:[^*]*[^\s*])?$/, {
    error: ({ input }) => `${describe(input)} is not the start of a word; write delet for delete, deleted and deleting`,
  }),
  "the start of a word, such as delete",
).refine((words) => words.length > 0, "name at least one word, such as delete");

const somePaths = paths.refine((list) => list.length > 0, "name at least one path");
const countError = { error: "expected a whole number of calls from 0" };

const entryKeys = {
  output: trust.optional().describe("Whether an attacker can write any of the result. Default: untrusted."),
  trustedFields: paths.optional().describe("Fields of an untrusted result that an attacker can't write."),
  verifies: paths.optional().describe("Fields whose values the tool itself checks."),
  ids: z
    .record(
      z.string().regex(/^[A-Za-z][\w-]*$/, "an identifier type is a letter, then letters, digits, _ or -"),
      paths,
      { error: "expected a mapping from a type of your own to its paths, such as { file: id }" },
    )
    .optional()
    .describe("Identifier types of your own, each with its paths into arguments and results."),
  reads: stateKeys.optional().describe("State keys that the result reads."),
  writes: stateKeys.optional().describe("State keys that the call writes."),
  sensitive: z.boolean({ error: "expected true or false" }).optional().describe("Whether a call is a sink."),
  guard: guardsSchema.optional(),
  requestedBy: requestWords
    .optional()
    .describe(
      "Weak origins count, and a call with no guarded value passes, only if the user wrote a word that starts so.",
    ),
  within: within.optional(),
  action: action.optional(),
  mode: mode.optional(),
  private: z
    .boolean({ error: "expected true or false" })
    .optional()
    .describe("Whether the result is private data: one record, or a list of them."),
  readers: paths.optional().describe("Paths in a private record whose values may be sent that record."),
  audience: somePaths.optional().describe("public, or the arguments that say who will see what the call sends."),
  maxCalls: z.int(countError).min(0, countError).optional().describe("The most calls in one conversation."),
  shell: somePaths.optional().describe("The argument that is a shell command."),
  acts: closedObject({
    read: somePaths.optional().describe("A file that is read."),
    write: somePaths.optional().describe("A file that is written whole."),
    edit: somePaths.optional().describe("A file that is changed."),
    patch: somePaths.optional().describe("A patch in the format of Codex's apply_patch."),
    fetch: somePaths.optional().describe("A URL that is fetched, or text that holds such URLs."),
    folder: somePaths.optional().describe("The folder that the call works in."),
  })
    .optional()
    .describe("The arguments that name files and URLs, which are judged as a shell command's are."),
};

type SinkKeys = { readonly [Key in (typeof SINK_KEYS)[number] | "sensitive"]?: unknown };

const isConsistent = (entry: SinkKeys): boolean =>
  entry.sensitive !== false || SINK_KEYS.every((key) => entry[key] === undefined);
const INCONSISTENT = {
  error: "can't be false beside guard, within, requestedBy, audience, shell or acts, which make a tool sensitive",
  path: ["sensitive"],
};

const toolCase = closedObject({
  when: z
    .record(pathSchema, patternsSchema, {
      error: "expected a mapping from a path to its patterns, such as { repo: acme/site }",
    })
    .refine((when) => Object.keys(when).length > 0, "name at least one path")
    .describe(
      "Holds if each path has a value, and every value matches. A path that starts with result. reads the result.",
    ),
  ...entryKeys,
})
  .refine(isConsistent, INCONSISTENT)
  .refine(
    (each) =>
      !Object.keys(each.when).some((path) => path.startsWith(RESULT_PREFIX)) ||
      Object.keys(each).every((key) => RESULT_KEYS.includes(key)),
    "a case that reads the result comes after the call has run, so it can set only output, trustedFields, private and readers",
  );

export const toolSchema = closedObject({
  ...entryKeys,
  format: choice(RESULT_FORMATS)
    .optional()
    .describe("How the result's text is decoded into fields. Text from a template is text, and has none."),
  cases: z
    .array(toolCase, { error: "expected a list of cases, each with when and the keys that it changes" })
    .optional()
    .describe("The first case that matches a call changes the entry for that call."),
}).refine(isConsistent, INCONSISTENT);

export type ToolEntry = z.output<typeof toolSchema>;
