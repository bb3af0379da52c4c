import { readFileSync } from "node:fs";
import { ConfigError, parseDocument } from "../../../core/src/index.js";

const READ_PROBLEMS: Readonly<Record<string, string>> = {
  ENOENT: "no such file",
  EISDIR: "this is a folder, not a file",
  EACCES: "no permission to read it",
};

export function readDocument(file: string | URL): unknown {
  let bytes: Uint8Array;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    throw new ConfigError(String(file), [{ key: "", message: READ_PROBLEMS[code] ?? message }]);
  }
  return parseDocument(bytes, String(file));
}
