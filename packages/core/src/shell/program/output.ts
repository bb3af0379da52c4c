import { posix } from "node:path";
import { unescapeBackslashes } from "../../text/escapes.js";
import { currentFolder } from "../expand.js";
import { type Flow, isComputed, madeFrom, type Taint, taintOf, UNKNOWN } from "../flow.js";
import { filesWith, type ProgramCall, wordsWith } from "./program-call.js";

/**
 * What a program prints. `made` is the taint of its own output, and `others` are the outputs of the commands that it
 * ran.
 */
export function outputOf(call: ProgramCall, made: Taint, others: readonly Flow[]): Flow {
  const { effects, prints, input, uses, name, line } = call;
  const [other, another] = others;
  if (other && (another || effects.has("lists"))) return madeFrom(others);
  // A wrapper such as `timeout` prints what its command does. With `ssh`, that comes from the network.
  if (other) return { ...other, downloaded: other.downloaded || (made.downloaded && !input?.downloaded) };
  if (effects.has("lists"))
    return { text: listedPaths(call).join("\n"), isListing: true, ...taintOf([input]), secret: undefined };
  if (effects.has("counts")) return { text: "0" };
  if (prints !== undefined)
    return {
      secret: made.secret,
      text: prints === "." ? currentFolder(call.scope.folders) : prints.replace("#", call.scope.reading.freshName()),
    };
  if (effects.has("echoes")) {
    const operands = uses.flatMap(({ isOperand, word }) => (isOperand ? word.text : []));
    return { ...made, text: echoed(call, operands) };
  }
  if (!input || !effects.has("filters") || filesWith(call, "read").some(({ text }) => text !== "-"))
    return madeFrom([made]);
  // A filtered list of paths holds only paths from that list. Filtering any other text can change what it says.
  const passesAll = (name === "cat" || name === "tee") && !/ -[^a ]/.test(line);
  return passesAll || input.isListing ? { ...input, ...made } : madeFrom([made]);
}

/** Globs for the paths that a program `lists`. */
export function listedPaths(call: ProgramCall): string[] {
  const operands = call.uses.filter(({ isOperand, terms }) => isOperand && !terms.includes("match"));
  const files = operands.filter(({ terms }) => terms.includes("read"));
  const folders = (files.length > 0 ? files : operands)
    .map(({ word }) => word.text)
    .filter((text) => !/^[()!]?$/.test(text));
  const names = call.effects.has("inverts") ? [] : wordsWith(call, "match").map(({ text }) => text);
  call.scope.reading.spend((1 + folders.join().length) * (1 + names.join().length));
  return (folders.length > 0 ? folders : ["."]).flatMap((folder) =>
    (names.length > 0 ? names : ["*"]).map((name) => `${folder}/${name}`),
  );
}

function echoed({ name, line }: ProgramCall, operands: readonly string[]): string {
  const [first = "", suffix] = operands;
  if (name === "printf") return formatted(operands);
  if (name !== "basename" && name !== "dirname") return unescapeBackslashes(operands.join(" "));
  // With a flag, as in `basename -s .md a.md`, the operands have other meanings.
  if (isComputed(first) || / --?\w/.test(line) || (name === "dirname" && operands.length > 1)) return UNKNOWN;
  return name === "basename" ? posix.basename(first, suffix) : posix.dirname(first);
}

/** What `printf` prints. A format with any other directive than `%s` is unknown. */
function formatted([format = "", ...values]: readonly string[]): string {
  const parts = unescapeBackslashes(format).split("%s");
  if (parts.some((part) => part.includes("%"))) return UNKNOWN;
  // With more values than directives, the format is used again.
  if (parts.length === 2 && values.length > 1 && format.length < 100)
    return values.map((value) => parts.join(value)).join("");
  const once = parts.map((part, at) => (at === 0 ? part : (values[at - 1] ?? "") + part)).join("");
  return values.length >= parts.length ? once + UNKNOWN : once;
}
