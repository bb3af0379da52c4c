import { countOf, isGlob, type Policy, someOf } from "../../../../core/src/index.js";
import type { Mistake } from "../policy-check.js";
import { mistake, type Traced } from "./evidence.js";
import { nearName } from "./spelling.js";

interface MissingField {
  readonly isDefinite: boolean;
  readonly message: string;
  readonly suggestion: string | undefined;
}

/** `trustedFields` and `verifies` paths that no result has. */
export function resultFieldMistakes(policy: Policy, traced: Traced | undefined): Mistake[] {
  if (!traced) return [];
  return Object.keys(policy.input.tools ?? {}).flatMap((entry) => {
    const { format, trustedFields, verifies } = policy.tool(entry);
    const tools = [...traced.paths.tools.keys()].filter((name) => policy.tool(name).entry === entry);
    // A tool also verifies an argument that its result repeats.
    const isArgument = (path: string): boolean =>
      tools.some((name) => traced.paths.tools.get(name)?.inArguments.has(path));
    const named = [
      // The policy's own warning covers these under `format: text`.
      ...(format === "text" ? [] : trustedFields.map((path) => ["trustedFields", path] as const)),
      ...verifies.filter((path) => !isArgument(path)).map((path) => ["verifies", path] as const),
    ];
    return named.flatMap(([key, path]) => {
      const missing = missingField(tools, path, traced);
      if (!missing) return [];
      // A glob's field may be for a tool that the traces don't show.
      const isDefinite = missing.isDefinite && (!isGlob(entry) || missing.suggestion !== undefined);
      return mistake(isDefinite, "field", `tools.${entry}.${key}`, missing.message, missing.suggestion);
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
