import { randomUUID } from "node:crypto";
import type { AssistantModelMessage, ProviderMetadata } from "ai";
import { readContent } from "../../../core/src/index.js";
import { type GatedRun, policyOf } from "../../../instrumentation/src/index.js";
import type { AttachmentMessage } from "../../../transcript/src/index.js";

/** A part of a model's answer, whole or streamed. */
export interface AnswerPart {
  readonly type: string;
  readonly id?: string;
  readonly toolName?: string;
  readonly citations?: readonly unknown[];
  readonly providerExecuted?: boolean;
  readonly providerMetadata?: ProviderMetadata;
}

/** What the model wrote itself, and tool parts, which are recorded as calls. A provider's `custom` part is neither. */
const ORDINARY = new Set([
  ...["text", "reasoning", "file", "reasoning-file", "tool-call", "tool-result", "tool-approval-request"],
  ...["text", "reasoning", "tool-input"].flatMap((block) => [`${block}-start`, `${block}-delta`, `${block}-end`]),
  ...["stream-start", "response-metadata", "finish", "ping", "raw", "error"],
]);

/**
 * The sources in one answer that are no tool's result: what the provider cites, and parts of an unknown kind.
 *
 * The SDK drops citations from the messages that an app stores. So the answer's text gets a tag, the metadata
 * `{ spangate: { source: id } }`, by which a process that rebuilds the conversation counts the source too.
 */
export class AnswerSources {
  readonly #gatedRun: GatedRun;
  readonly #cited: unknown[] = [];
  readonly #unknownKinds: string[] = [];
  /** The latest metadata of each streamed text, which the tag at its end would otherwise replace. */
  readonly #metadata = new Map<string | undefined, ProviderMetadata>();
  /** A provider's tool has run, and its result counts as the source of any citation after it. */
  #accountedFor = false;
  /** The model is offered some of the provider's tools, and the policy trusts them all. */
  #offersOnlyTrusted = false;
  #id: string | undefined;

  constructor(gatedRun: GatedRun) {
    this.#gatedRun = gatedRun;
  }

  /** Takes the tools that the model is offered. */
  offer(tools: readonly { readonly type: string; readonly name: string }[] = []): void {
    const providers = tools.filter(({ type }) => type === "provider");
    this.#offersOnlyTrusted = providers.length > 0 && providers.every(({ name }) => this.#trusts(name));
  }

  hear(part: AnswerPart): void {
    const byProvider = part.type === "tool-result" || (part.type === "tool-call" && part.providerExecuted === true);
    // A trusted tool's result doesn't account for later citations, which may come from a search that showed no call. It
    // does if all the provider's tools on offer are trusted.
    this.#accountedFor ||= byProvider && (this.#offersOnlyTrusted || !this.#trusts(part.toolName ?? ""));
    if (part.type.startsWith("text-") && part.providerMetadata) this.#metadata.set(part.id, part.providerMetadata);
    if (part.type !== "source" && !ORDINARY.has(part.type)) this.#unknownKinds.push(part.type);
    // Some providers search with no tool call, and show only what they cite.
    else if (!this.#accountedFor) this.#cited.push(...(part.type === "source" ? [part] : (part.citations ?? [])));
    if (this.#cited.length + this.#unknownKinds.length > 0) this.#id ??= randomUUID();
  }

  get heardAny(): boolean {
    return this.#id !== undefined;
  }

  /** Adds the tag to a part that the SDK will store, once the answer has a source. */
  tag<Part extends AnswerPart>(part: Part): Part {
    if (this.#id === undefined || !["text", "text-end", "custom"].includes(part.type)) return part;
    const own = part.type === "text-end" ? this.#metadata.get(part.id) : part.providerMetadata;
    return { ...part, providerMetadata: { ...own, spangate: { source: this.#id } } };
  }

  /** Records the sources found since the last call, and returns whether there were any. */
  record(): boolean {
    const cited = this.#cited.splice(0);
    const kinds = this.#unknownKinds.splice(0);
    if (cited.length + kinds.length === 0) return false;
    const content = readContent(cited);
    if (cited.length > 0) this.#gatedRun.input({ role: "content", name: "provider", trust: "untrusted", content });
    for (const kind of kinds) this.#gatedRun.attach(kind);
    this.#gatedRun.remember(keyOf(this.#id));
    return true;
  }

  #trusts(tool: string): boolean {
    return policyOf(this.#gatedRun.conversation).tool(tool).output === "trusted";
  }
}

/** The citations and unknown parts of a stored answer, leaving out those that the conversation has already recorded. */
export function sourcesIn({ content }: AssistantModelMessage, gatedRun: GatedRun): AttachmentMessage<unknown>[] {
  const tags = new Set<unknown>();
  const untagged: AttachmentMessage<unknown>[] = [];
  for (const part of typeof content === "string" ? [] : content) {
    const tag: unknown = Object(part).providerOptions?.spangate?.source;
    if (tag !== undefined) tags.add(tag);
    else if (!ORDINARY.has(part.type)) untagged.push({ role: "attachment", kind: part.type, part });
  }
  const missing = [...tags].filter((tag) => !gatedRun.remembers(keyOf(tag)));
  return [...missing.map((part) => ({ role: "attachment", kind: "provider", part }) as const), ...untagged];
}

function keyOf(id: unknown): string {
  return `answer\n${id}`;
}
