import type { Guard } from "./guard.js";
import type { ToolPolicy } from "./tool-policy.js";

// Each warning starts with the end of its key, such as `.readers:`. The caller puts the tool's or the step's key before
// it.

export function toolWarnings(name: string, tool: ToolPolicy): string[] {
  const { format, trustedFields, guards = [], readers, audience } = tool;
  const warnings = guardWarnings(guards);
  if (readers.length > 0 && !tool.private)
    warnings.push(".readers: the tool isn't private, so these do nothing; add private: true");
  if (format === "text" && readers.length > 0)
    warnings.push(".readers: a result with format: text has no fields, so its records have no readers");
  if (Array.isArray(audience) && audience.includes("public"))
    warnings.push(".audience: in a list, public is an argument's name; for everyone, write audience: public");
  if (name.startsWith("!"))
    warnings.push(': "!" is part of the name here, and excludes nothing; give the other tools entries of their own');
  if (format === "text" && trustedFields.length > 0)
    warnings.push(".trustedFields: a result with format: text has no fields, so these give no origin");
  return warnings;
}

export function guardWarnings(guards: readonly Guard[]): string[] {
  return guards.flatMap(({ path, allow }) => {
    const patterns = allow?.patterns.map((pattern) => String(pattern).trim()) ?? [];
    const warnings: string[] = [];
    if (patterns.some((pattern) => /^\*+$/.test(pattern))) {
      warnings.push(
        '"*" matches one plain word, and no address, URL or sentence; write "*@*" for any address, ' +
          '"https://*/*" for any URL, or remove the guard to let every value pass',
      );
    }
    if (patterns.length > 0 && patterns.every((pattern) => pattern.startsWith("!")))
      warnings.push('a "!" pattern only takes values out of the list\'s other patterns, and this list has none');
    return warnings.map((warning) => `.guard.${path}.allow: ${warning}`);
  });
}
