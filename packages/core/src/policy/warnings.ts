import type { Guard } from "./guard.js";

// Each warning starts with the rest of its key, to follow the name of a tool or a step.

interface CheckedKeys {
  readonly format: string | undefined;
  readonly trustedFields: readonly string[];
  readonly guards: readonly Guard[] | undefined;
}

export function toolWarnings(name: string, { format, trustedFields, guards = [] }: CheckedKeys): string[] {
  const warnings = guardWarnings(guards);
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
