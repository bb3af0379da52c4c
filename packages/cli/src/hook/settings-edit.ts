import { isDeepStrictEqual } from "node:util";
import {
  applyEdits,
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  modify,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { InputError } from "../../../traces/src/index.js";
import { isOurCommand } from "./hook-command-line.js";

export interface SettingsFile {
  readonly file: string;
  readonly allowsComments: boolean;
}

/**
 * The settings with one hook of ours for each of these events, and all else as it was.
 *
 * @throws InputError if the text isn't what the agent would read.
 */
export function withHooks(text: string, entries: ReadonlyMap<string, object>, settings: SettingsFile): string {
  let edited = text.trim() === "" ? "{}\n" : text;
  const indent = /^[ \t]+(?=")/m.exec(edited)?.[0] ?? "  ";
  const formattingOptions = {
    insertSpaces: !indent.includes("\t"),
    tabSize: indent.includes("\t") ? 4 : indent.length,
  };
  for (const [event, entry] of entries) {
    const root = parse(edited, settings);
    const groups = listAt(root, event, edited, settings);
    const [ours] = groups.flatMap((group, at) => ourHooksIn(group).map((hook) => ["hooks", event, at, "hooks", hook]));
    const path: JSONPath = ours ?? ["hooks", event, groups.length];
    const before = ours && findNodeAtLocation(root, ours);
    if (before && isDeepStrictEqual({ ...getNodeValue(before) }, entry)) continue;
    edited = applyEdits(edited, modify(edited, path, ours ? entry : { hooks: [entry] }, { formattingOptions }));
  }
  return edited;
}

export function settingAt(text: string, path: string, settings: SettingsFile): unknown {
  return findNodeAtLocation(parse(text, settings), path.split("."))?.value;
}

/**
 * The indexes of our hooks in a group. A group with a matcher doesn't see every tool, so a hook there doesn't count.
 */
function ourHooksIn(group: Node): number[] {
  const { matcher = "", hooks } = Object(getNodeValue(group)) as { matcher?: unknown; hooks?: unknown };
  if (!Array.isArray(hooks) || (matcher !== "" && matcher !== "*")) return [];
  return hooks.flatMap((hook, at) => (isOurCommand(Object(hook).command) ? at : []));
}

function parse(text: string, { file, allowsComments }: SettingsFile): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { disallowComments: !allowsComments });
  const [first] = errors;
  if (first) throw refusal(`this is not JSON (${printParseErrorCode(first.error)})`, text, first.offset, file);
  if (root?.type !== "object") throw refusal("expected a JSON object", text, root?.offset ?? 0, file);
  return root;
}

function listAt(root: Node, event: string, text: string, { file }: SettingsFile): readonly Node[] {
  const member = (object: Node, key: string, type: "object" | "array"): Node | undefined => {
    const [first, second] = object.children?.filter(({ children }) => children?.[0]?.value === key) ?? [];
    // We would change the first, and the agent would read the last.
    if (second) throw refusal(`the key ${key} is repeated`, text, second.offset, file);
    const value = first?.children?.[1];
    if (value && value.type !== type) throw refusal(`${key} must be an ${type}`, text, value.offset, file);
    return value;
  };
  const hooks = member(root, "hooks", "object");
  return (hooks && member(hooks, event, "array"))?.children ?? [];
}

function refusal(cause: string, text: string, offset: number, file: string): InputError {
  return new InputError(`${cause}; nothing was changed`, { file, line: text.slice(0, offset).split("\n").length });
}
