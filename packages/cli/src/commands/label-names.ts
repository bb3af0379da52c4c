import { InvalidArgumentError } from "commander";

/** Parses `--by`. */
export function labelNames(list: string, earlier: readonly string[] = []): string[] {
  const names = list.split(",").map((name) => name.trim());
  if (names.includes("")) throw new InvalidArgumentError("Give the labels' names with commas between them.");
  return [...new Set([...earlier, ...names])];
}
