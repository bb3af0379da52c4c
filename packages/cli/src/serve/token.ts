import { readFileSync } from "node:fs";
import { InputError, systemCause } from "../../../traces/src/index.js";

/** The bearer token. An empty one is an error, so that a secret that failed to load doesn't open the port. */
export function readToken(file: string | undefined): string | undefined {
  return file === undefined ? tokenIn("SPANGATE_TOKEN") : checked(readText(file), "the token", file);
}

export function tokenIn(variable: string): string | undefined {
  const text = process.env[variable];
  return text === undefined ? undefined : checked(text, variable);
}

function checked(text: string, name: string, file?: string): string {
  const token = text.trim();
  if (/^[!-~]+$/.test(token)) return token;
  throw new InputError(`${name} ${token === "" ? "is empty" : "must be one word of printable ASCII"}`, { file });
}

function readText(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch (error) {
    throw new InputError(systemCause(error), { file });
  }
}
