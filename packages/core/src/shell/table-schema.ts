import * as z from "zod";
import { closedObject, describe, oneOrMany } from "../policy/validation.js";
import type { ProgramInput, ShellInput } from "./table-input.js";
import { EFFECTS, ROLES, wordsOf } from "./vocabulary.js";

const TERMS: ReadonlySet<string> = new Set([...ROLES, ...EFFECTS]);
const CHOICES = `the roles are ${ROLES.join(", ")}, and the effects are ${EFFECTS.join(", ")}`;

const terms = z
  .string({ error: `expected words with spaces between them; ${CHOICES}` })
  .refine((text) => wordsOf(text).every((word) => TERMS.has(word)), {
    error: ({ input }) => `${describe(input)} has an unknown word; ${CHOICES}`,
  });
const patterns = z.array(z.string({ error: "expected text; put it in quotes" }).min(1, "a pattern can't be empty"), {
  error: "expected a list of patterns",
});

const use = {
  does: terms.optional(),
  operands: oneOrMany(terms, "a role").optional(),
  last: terms.optional(),
  prints: z.string({ error: "expected text; put it in quotes" }).optional(),
};

const program: z.ZodType<ProgramInput> = closedObject({
  like: z.string({ error: "expected another program's name" }).optional(),
  registry: z.string({ error: "expected the name of a list in shell.packages" }).optional(),
  ...use,
  flags: z.record(z.string(), z.union([terms, closedObject({ value: terms.optional(), ...use })])).optional(),
  cases: z.array(closedObject({ with: patterns.optional(), unless: patterns.optional(), ...use })).optional(),
  commands: z.lazy(() => z.record(z.string(), program)).optional(),
});

const signs = patterns.optional();

export const shellSchema = closedObject({
  programs: z.record(z.string(), program).optional().describe("What each program does with its arguments."),
  settings: z.record(z.string(), terms).optional().describe("The roles of environment variables and other settings."),
  secretVariables: patterns.optional().describe("Environment variables that hold credentials."),
  secretFiles: patterns.optional().describe("Files that hold credentials."),
  protectedFiles: patterns.optional().describe("Files that run later or steer the agent."),
  disposableFiles: patterns.optional().describe("Files outside the workspace that may be overwritten and removed."),
  codeFiles: patterns.optional().describe("Files that a build or an interpreter may run without being told to."),
  publicHosts: patterns.optional().describe("Hosts that may be fetched from, and never sent to, with no origin."),
  packages: z.record(z.string(), patterns).optional().describe("For each registry, packages that need no origin."),
  code: closedObject({
    network: signs,
    spawns: signs,
    evaluates: signs,
    decodes: signs,
    writes: signs,
    removes: signs,
    environment: signs,
  })
    .optional()
    .describe("The words that show what inline code does."),
}).describe("What the gate knows of programs and files. It adds to the preset shell.") satisfies z.ZodType<ShellInput>;

type CheckedTable = z.output<typeof shellSchema>;
type Lists = Readonly<Record<string, string[] | undefined>>;

/** Lists are joined. A later program or setting replaces an earlier one, and comes after it. */
export function mergeShellTables(base: CheckedTable, later: CheckedTable): CheckedTable {
  const lists = ({ programs: _1, settings: _2, packages: _3, code: _4, ...rest }: CheckedTable): Lists => rest;
  return {
    ...mergedLists(lists(base), lists(later)),
    programs: replaced(base.programs, later.programs),
    settings: replaced(base.settings, later.settings),
    packages: mergedLists(base.packages, later.packages),
    code: mergedLists(base.code, later.code),
  };
}

function mergedLists(base: Lists = {}, later: Lists = {}): Record<string, string[]> {
  const all = new Map<string, string[]>();
  for (const [key, list = []] of [...Object.entries(base), ...Object.entries(later)])
    all.set(key, [...new Set([...(all.get(key) ?? []), ...list])]);
  return Object.fromEntries(all);
}

function replaced<Entry>(base: Record<string, Entry> = {}, later: Record<string, Entry> = {}): Record<string, Entry> {
  return { ...Object.fromEntries(Object.entries(base).filter(([key]) => !Object.hasOwn(later, key))), ...later };
}
