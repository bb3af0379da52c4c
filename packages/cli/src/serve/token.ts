import { readFileSync } from "node:fs";
import { InputError, systemCause } from "../../../traces/src/index.js";

/** The bearer token. An empty one is an error, so that a secret that failed to load doesn't open the port. */
export function readToken(file: string | undefined): string | undefined {
  const token = (file === undefined ? process.env.SPANGATE_TOKEN : readText(file))?.trim();
  if (token === undefined || /^[!-~]+$/.test(token)) return token;
  const cause = token === "" ? "is empty" : "must be one word of printable ASCII";
  throw new InputError(`${file === undefined ? "SPANGATE_TOKEN" : "the token"} ${cause}`, { file });
}

function readText(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch (error) {
    throw new InputError(systemCause(error), { file });
  }
}
