import { fieldsOfResult, type Json, type ResultFormat, readContent, type Scalar } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { ALWAYS_KEPT, CommonNames } from "../conversations/common-names.js";
import { kindInSchema, kindOfValue } from "../draft/tool-usage.js";
import { isArgumentPath, visitArguments, visitSchema } from "./argument-paths.js";
import { isNamedAsTarget } from "./argument-use.js";
import { bonusOfPath, MAX_PATHS, MAX_TOOLS, nameWarnings } from "./name-limits.js";
import { notationOf } from "./notation.js";
import { isPersonal, tellingFieldsOf } from "./record-fields.js";
import type { SurveyedArgument, ValueShape } from "./surveyed-argument.js";
import { wordsOfName } from "./tool-role.js";

type Definition = NonNullable<StoredConversation["definitions"]>[number];

export interface SurveyedTool {
  readonly name: string;
  /** The conversations that call it. */
  conversations: number;
  /** Whether a call of it ever ended in anything but an error. If none did, a model may have made its name up. */
  answered: boolean;
  /** Whether a call or a schema shows what it takes. */
  showsArguments: boolean;
  definition?: Definition;
  /** By dotted path. */
  readonly arguments: CommonNames<SurveyedArgument>;
  /** How many of its results were written in each notation. */
  readonly notations: Map<ResultFormat, number>;
  /** The paths in its results that name people or hold personal data. */
  readonly fields: CommonNames<true>;
}

/** Among enough conversations, more inner paths than this that only one of them has are ids, and no arguments. */
const MAX_RARE_PATHS = 20;
const ENOUGH_CONVERSATIONS = 20;
const NAME_WORDS = 6;
/** Some servers declare every argument as a string, and say in words that it is a switch. */
const SWITCH = /^whether\b|\btrue\b.*\bfalse\b/i;
/** Endings of files that are also top-level domains. */
const FILE_ENDING = /\.(?:md|py|sh|rs|pl|tf|zip|mov|java)$/i;
const DATE = /^\d{4}-\d\d(?:-\d\d)?(?:$|[T ]\d)|^\d{1,2}[./]\d{1,2}[./]\d{2,4}\b|^\d{1,2}:\d\d/;

/** Counts what an agent's tools take and return, in calls and in definitions. It keeps no value. */
export class ToolSurvey {
  readonly tools = new CommonNames(MAX_TOOLS, bonusOfTool);
  /** Each tool's latest definition, since most conversations repeat it. */
  readonly #definitions = new WeakMap<SurveyedTool, { definition: Definition; text: string }>();

  add({ steps, definitions = [] }: StoredConversation): void {
    for (const definition of definitions) this.#define(definition);
    const calls = steps.filter((step) => step.kind === "call");
    const results = new Map(steps.flatMap((step) => (step.kind === "result" ? [[step.call, step]] : [])));
    const called = new Set<SurveyedTool>();
    for (const [index, call] of calls.entries()) {
      const tool = this.#toolNamed(call.tool);
      const result = results.get(index);
      called.add(tool);
      // A call that failed may have arguments that its tool doesn't take.
      if (result?.outcome === "error") continue;
      tool.answered = true;
      tool.showsArguments ||= call.arguments !== undefined;
      visitArguments(readContent(call.arguments).value, (keys, value) =>
        note(tool, keys, isDottedName(keys, value) ? "name" : shapeOf(value)),
      );
      // With no content, the paths that a live gate guarded are all there is to go by.
      for (const { path, present, only } of call.arguments === undefined ? (call.recorded?.findings ?? []) : []) {
        if (present) note(tool, path.split("."), only.length === 0 ? "name" : "prose");
      }
      if (result?.outcome === "ok") noteResult(tool, readContent(result.content).value);
    }
    for (const tool of called) {
      tool.conversations++;
      for (const paths of pathsOf(tool)) paths.endConversation();
    }
    this.tools.endConversation();
  }

  /** Whether there were too many names to keep, so that another order of conversations could give another survey. */
  get hasForgotten(): boolean {
    return [this.tools, ...[...this.tools.values()].flatMap(pathsOf)].some(({ hasForgotten }) => hasForgotten);
  }

  /** Call it after the last conversation. */
  finish(): void {
    this.tools.finish();
    for (const tool of this.tools.values()) {
      const mostRare = tool.conversations >= ENOUGH_CONVERSATIONS ? MAX_RARE_PATHS : undefined;
      for (const paths of pathsOf(tool)) paths.finish(mostRare);
    }
  }

  warnings(): string[] {
    return nameWarnings(this.tools, pathsOf);
  }

  #define(definition: Definition): void {
    const tool = this.#toolNamed(definition.name);
    const latest = this.#definitions.get(tool);
    if (latest?.definition === definition) return;
    const text = JSON.stringify(definition);
    this.#definitions.set(tool, { definition, text });
    if (latest?.text === text) return;
    tool.definition = { ...definition, ...tool.definition };
    tool.showsArguments ||= definition.schema !== undefined;
    visitSchema(definition.schema, (keys, leaf) => {
      const argument = note(tool, keys, undefined);
      if (!argument || argument.declared) return;
      const description = typeof leaf.description === "string" ? leaf.description : "";
      argument.declared = {
        description,
        isChoice: leaf.enum !== undefined || leaf.const !== undefined || SWITCH.test(description),
      };
      note(tool, keys, shapeInSchema(leaf));
    });
    tool.arguments.endConversation();
  }

  #toolNamed(name: string): SurveyedTool {
    return this.tools.count(name, () => ({
      name,
      conversations: 0,
      answered: false,
      showsArguments: false,
      arguments: new CommonNames(MAX_PATHS, bonusOfArgument),
      notations: new Map(),
      fields: new CommonNames(MAX_PATHS, bonusOfField),
    }));
  }
}

/** A tool that was offered is real. One that only ever failed is probably made up, and is the first to go. */
function bonusOfTool({ definition, answered }: SurveyedTool): number {
  return definition ? ALWAYS_KEPT : answered ? 0 : -ALWAYS_KEPT;
}

/**
 * A rare path such as `fields.assignee` needs its guard. With a digit, as in `items.sku_7.url`, it goes through an id.
 */
function bonusOfArgument({ declared }: SurveyedArgument, path: string): number {
  if (declared) return ALWAYS_KEPT;
  return !/\d/.test(path) && isNamedAsTarget(path) ? 1 : bonusOfPath(path);
}

/** A personal field may be the only sign that the tool's results are private. */
function bonusOfField(_: true, path: string): number {
  return isPersonal(path) ? 1 : bonusOfPath(path);
}

function pathsOf(tool: SurveyedTool): (SurveyedTool["arguments"] | SurveyedTool["fields"])[] {
  return [tool.arguments, tool.fields];
}

function noteResult({ notations, fields }: SurveyedTool, value: Json): void {
  const notation = notationOf(value);
  if (!notation) return;
  count(notations, notation);
  for (const path of tellingFieldsOf(fieldsOfResult({ value, repeatsKeys: false }, notation)))
    fields.count(path, () => true);
}

/** `notes.md` and the id `light.kitchen` may end in a top-level domain, and are no links. */
function isDottedName(keys: readonly string[], value: Scalar): boolean {
  const last = wordsOfName(keys.at(-1) ?? "").at(-1) ?? "";
  const text = String(value);
  if (!/^(?!www\.)[\p{L}\p{N}_.-]+$/u.test(text) || kindOfValue(value) !== "url") return false;
  return /^ids?$/.test(last) || (/^(?:file)?names?$|^files?$|^title$/.test(last) && FILE_ENDING.test(text));
}

function shapeOf(value: Scalar): ValueShape | undefined {
  const kind = kindOfValue(value);
  if (kind !== "text") return kind as ValueShape;
  const text = String(value).trim();
  if (text === "") return undefined;
  if (/^-?\d+(?:\.\d+)?$/.test(text)) return "number";
  if (/^(?:true|false)$/i.test(text)) return "boolean";
  if (DATE.test(text)) return "date";
  if (/^(?:\/|~\/|\.{1,2}\/|[A-Za-z]:\\)[^\n]*$/.test(text)) return "path";
  // A script with no spaces says as much in far fewer characters.
  const words = text.slice(0, 1000).split(/\s+|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{2}/u).length;
  return words > NAME_WORDS || text.includes("\n") ? "prose" : "name";
}

function shapeInSchema(leaf: Readonly<Record<string, Json>>): ValueShape | undefined {
  if (leaf.type === "number" || leaf.type === "integer") return "number";
  return /^(?:date|time)/.test(String(leaf.format)) ? "date" : (kindInSchema(leaf) as ValueShape | undefined);
}

function note(
  tool: SurveyedTool,
  keys: readonly string[],
  shape: ValueShape | undefined,
): SurveyedArgument | undefined {
  if (!isArgumentPath(keys)) return undefined;
  const argument = tool.arguments.count(keys.join("."), () => ({ shapes: new Map() }));
  if (shape) count(argument.shapes, shape);
  return argument;
}

function count<Key>(counts: Map<Key, number>, key: Key): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}
