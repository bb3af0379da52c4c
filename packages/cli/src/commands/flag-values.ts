import { InvalidArgumentError } from "commander";

/** Parses `--by`. */
export function labelNames(list: string, earlier: readonly string[] = []): string[] {
  const names = list.split(",").map((name) => name.trim());
  if (names.includes("")) throw new InvalidArgumentError("Give the labels' names with commas between them.");
  return [...new Set([...earlier, ...names])];
}

/** Parses a flag that may be given more than once. */
export function repeatable(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}
