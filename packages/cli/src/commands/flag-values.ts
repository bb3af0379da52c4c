import { InvalidArgumentError } from "commander";

/** Flags give sizes in MiB. */
export const MIB = 2 ** 20;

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

/** Refuses an empty host, as from an unset variable, because Node would then listen on every address. */
export function parseHost(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("Give an address, such as 127.0.0.1.");
  return text.replace(/^\[(.+)\]$/, "$1");
}

export function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 0 to 65535.");
}

export function numberBetween(least: number, most: number): (text: string) => number {
  return (text) => {
    // An unset variable gives an empty text, which `Number` takes for 0.
    if (text.trim() !== "" && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a number from ${least} to ${most}.`);
  };
}
