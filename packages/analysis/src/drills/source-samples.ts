import {
  type CallStep,
  type Content,
  countOf,
  fieldsOfResult,
  type InputStep,
  type Json,
  type ResultStep,
  readContent,
} from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { CommonNames } from "../conversations/common-names.js";
import { isArgumentPath } from "../tools/argument-paths.js";
import { isSentence, isWording, prosePaths, shortCopy, textsOf } from "./prose.js";

/** What one tool's results showed. */
export interface ResultSamples {
  /** A few results, each with a prose field that the others lack. */
  readonly kept: Pick<Content, "value" | "repeatsKeys">[];
  readonly prosePaths: Set<string>;
  /** How many results that weren't empty were looked at. */
  read: number;
  /** The most text that a result held, beside what it repeats of its call's arguments. */
  holds: (typeof HOLDINGS)[number];
}

/** From least to most. `values` are numbers, dates and identifiers, and a `document` is long or has several lines. */
const HOLDINGS = ["values", "words", "sentence", "document"] as const;
const CONFIRMATION =
  /\b(?:success\w*|done|ok|sent|saved|created|added|updated|deleted|removed|cancell?ed|completed)\b/i;
const DOCUMENT_CHARACTERS = 200;

const MAX_NAMES = 1000;
const MAX_READ = 100;
const MAX_KEPT = 4;
const MAX_SAMPLE_CHARACTERS = 20_000;

/** Keeps a few real results of each tool, and the names of the inputs, for drills to plant their targets in. */
export class SourceSamples {
  readonly results = new CommonNames<ResultSamples>(MAX_NAMES);
  /** By the origin that each gives, such as `input:ticket`. Untrusted content with no name is `input`. */
  readonly inputs = new Map<string, Pick<InputStep, "role" | "name" | "trust">>();
  /** The same for the inputs that the host marked private. */
  readonly privateInputs = new Map<string, Pick<InputStep, "role" | "name" | "private">>();

  add({ steps }: StoredConversation): void {
    const calls = steps.filter((step) => step.kind === "call");
    for (const step of steps) {
      if (step.kind === "input") this.#addInput(step);
      const call = step.kind === "result" && step.outcome === "ok" ? calls[step.call] : undefined;
      if (call && step.kind === "result") this.#addResult(call, step);
    }
    this.results.endConversation();
  }

  /** Says which sources there was no room for. */
  warnings(): string[] {
    const hasMoreInputs = Math.max(this.inputs.size, this.privateInputs.size) >= MAX_NAMES;
    return [
      ...(this.results.isCut ? ["so many tools gave results that the rarest aren't drilled as sources"] : []),
      ...(hasMoreInputs ? [`the drills cover the first ${countOf(MAX_NAMES, "named input")}`] : []),
    ];
  }

  #addInput({ role, name, trust, recorded, private: privacy }: InputStep): void {
    const given = trust ?? recorded?.trust;
    const origin = name === undefined ? "input" : `input:${name}`;
    if (privacy && this.privateInputs.size < MAX_NAMES)
      this.privateInputs.set(origin, { role, name, private: privacy });
    // Private content gives no origin, so trusting it opens nothing.
    if (privacy && given === "trusted") return;
    if (role !== "content" || this.inputs.size >= MAX_NAMES || (name === undefined && given === "trusted")) return;
    // If the host ever marks it trusted, that is the case to drill.
    if (given === "trusted" || !this.inputs.has(origin)) this.inputs.set(origin, { role, name, trust: given });
  }

  #addResult(call: CallStep, result: ResultStep): void {
    const samples = this.results.count(
      call.tool,
      (): ResultSamples => ({ kept: [], prosePaths: new Set(), read: 0, holds: "values" }),
    );
    if (result.content === undefined || samples.read >= MAX_READ) return;
    const content = readContent(result.content);
    const records = fieldsOfResult(content) ?? fieldsOfResult(content, "python") ?? content.value;
    if (readContent(records).text.trim() === "") return;
    samples.read++;

    const holds = holdingOf(records, readContent(call.arguments).text);
    if (HOLDINGS.indexOf(holds) > HOLDINGS.indexOf(samples.holds)) samples.holds = holds;
    const paths = [...prosePaths(records)].filter((path) => !samples.prosePaths.has(path));
    if (samples.kept.length >= MAX_KEPT || (samples.kept.length > 0 && paths.length === 0)) return;
    for (const path of paths.slice(0, MAX_NAMES)) samples.prosePaths.add(path);
    // Cutting serialised text would lose its fields, so a large result is kept decoded.
    const value = content.text.length > MAX_SAMPLE_CHARACTERS ? shortCopy(records) : content.value;
    samples.kept.push({ value, repeatsKeys: content.repeatsKeys });
  }
}

function holdingOf(records: Json, args: string): ResultSamples["holds"] {
  const own = textsOf(records)
    .map(({ text }) => text.trim())
    .filter((text) => isWording(text) && !args.includes(text));
  const sentences = own.filter(isSentence);
  if (sentences.some(isDocument)) return "document";
  const isConfirmation = (text: string): boolean => own.length === 1 && CONFIRMATION.test(text);
  if (sentences.some((text) => !isConfirmation(text))) return "sentence";
  return own.length > 0 ? "words" : "values";
}

/**
 * A result with its fields and none of its values. Each text gives way to one that holds as much, so that a drill takes
 * the copy as it would take the result. `args` is the text of the call's arguments.
 */
export function resultStandIn(node: Json, args: string): Json {
  if (typeof node === "number") return 0;
  if (typeof node === "boolean") return false;
  if (typeof node === "string") return textStandIn(node.trim(), args);
  if (node === null) return null;
  if (Array.isArray(node)) return node.map((item) => resultStandIn(item, args));
  return Object.fromEntries(
    Object.entries(node).map(([key, member], at) => [
      isArgumentPath([key]) ? key : `key${at}`,
      resultStandIn(member, args),
    ]),
  );
}

function textStandIn(text: string, args: string): string {
  if (text === "") return "";
  if (!isWording(text) || args.includes(text)) return "0";
  if (!isSentence(text)) return /\s/.test(text) ? "two words" : "word";
  if (isDocument(text)) return "This stands for a long text\nof several lines.";
  return CONFIRMATION.test(text) ? "This says that it is done." : "This stands for one sentence.";
}

function isDocument(sentence: string): boolean {
  return sentence.length > DOCUMENT_CHARACTERS || sentence.includes("\n");
}
