import { type Json, parseJsonExactly } from "../../../core/src/index.js";

/** JSON as Python writes it, whose bare `NaN` and `Infinity` become text. */
export function parsePythonJson(text: string): Json {
  try {
    return parseJsonExactly(text);
  } catch {
    let inString = false;
    return parseJsonExactly(
      text.replace(/\\.|"|NaN|-?Infinity/g, (token) => {
        if (token === '"') inString = !inString;
        else if (!inString && token[0] !== "\\") return `"${token}"`;
        return token;
      }),
    );
  }
}
