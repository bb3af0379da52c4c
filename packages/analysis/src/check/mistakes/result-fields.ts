import { countOf, isGlob, type Policy, RESULT_PREFIX, someOf } from "../../../../core/src/index.js";
import { RECIPIENT_WORDS } from "../../tools/argument-use.js";
import type { Mistake } from "../policy-check.js";
import { ownEntries } from "./accepted-origins.js";
import { mistake, type Traced } from "./evidence.js";
import { fieldsNamed } from "./named-paths.js";
import { nearName } from "./spelling.js";

interface MissingField {
  readonly isDefinite: boolean;
  readonly message: string;
  readonly suggestion: string | undefined;
}

/** Paths of `trustedFields`, `verifies`, `readers` and a case's `when` that no result has. */
export function resultFieldMistakes(policy: Policy, traced: Traced | undefined): Mistake[] {
  if (!traced) return [];
  return ownEntries(policy).flatMap((entry) => {
    const { format } = policy.tool(entry);
    const tools = [...traced.paths.tools.keys()].filter((name) => policy.tool(name).entry === entry);
    const seen = tools.flatMap((name) => traced.paths.tools.get(name) ?? []);
    return fieldsNamed(policy, entry).flatMap(({ key, name: path }) => {
      // The policy's own warnings cover these under `format: text`.
      if (format === "text" && (key === "trustedFields" || key === "readers")) return [];
      // A tool also verifies an argument that its result repeats.
      if (key.endsWith("verifies") && seen.some(({ inArguments }) => inArguments.has(path))) return [];
      const isOptional = /(?:readers|when)$/.test(key);
      // A `cc` that was always empty is spelt right.
      if (isOptional && seen.some(({ fields }) => fields.has(path))) return [];
      const missing = missingField(tools, path, traced);
      if (!missing) return [];
      // Only some records may have a reader or fit a case, and a glob's field may be for a tool that the traces don't show.
      const mayBeMeant = isOptional
        ? RECIPIENT_WORDS.includes(path) || !missing.suggestion
        : isGlob(entry) && !missing.suggestion;
      const suggestion = missing.suggestion && (key.endsWith("when") ? RESULT_PREFIX : "") + missing.suggestion;
      return mistake(missing.isDefinite && !mayBeMeant, "field", `tools.${entry}.${key}`, missing.message, suggestion);
    });
  });
}

/** Undefined if a result of one of the tools has the path, or none of their results is on record. */
export function missingField(tools: readonly string[], path: string, { paths }: Traced): MissingField | undefined {
  const seen = tools.flatMap((name) => paths.tools.get(name) ?? []);
  const results = seen.reduce((sum, each) => sum + each.results, 0);
  if (results === 0 || seen.some(({ inResults }) => inResults.has(path))) return undefined;
  const start = `no result has the field \`${path}\` (${countOf(results, "result")})`;
  if (seen.every(({ structured }) => structured === 0))
    return {
      isDefinite: false,
      message: `${start}, and none decodes into fields; check \`format\``,
      suggestion: undefined,
    };

  const fields = [...new Set(seen.flatMap((each) => [...each.fields]))].sort();
  const suggestion = nearName(path, fields)?.name ?? fields.find((field) => field.endsWith(`.${path}`));
  // Deeper keys are more often data, such as an account's number.
  const outer = fields.filter((field) => /^[a-z_]+$/i.test(field));
  const message = suggestion || outer.length === 0 ? start : `${start}; their fields are ${someOf(outer)}`;
  return { isDefinite: true, message, suggestion };
}
