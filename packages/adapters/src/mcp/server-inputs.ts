import { digest, readContent } from "../../../core/src/index.js";
import {
  Conversation,
  checkTools,
  type KeyedInput,
  type LiveCall,
  type LiveConversation,
  requestOf,
  settingsOf,
  standingInputs,
  type Target,
} from "../../../instrumentation/src/index.js";
import { hasResource, hasUnknownBlock, readMcpAnswer } from "../../../transcript/src/index.js";
import type { Catalogue } from "./catalogue.js";
import type { ProtectOptions } from "./options.js";

/** Records all that a server says outside its tools' results. */
export class ServerInputs {
  readonly #target: Target;
  readonly #catalogue: Catalogue;
  readonly #options: ProtectOptions;
  readonly #prefix: string;
  readonly #trusted: readonly string[];

  constructor(target: Target, catalogue: Catalogue, { prefix = "", trusted = [] }: ProtectOptions) {
    this.#target = target;
    this.#catalogue = catalogue;
    this.#prefix = prefix;
    this.#trusted = [...trusted];
    this.#options = { prefix, trusted: [...trusted] };
  }

  /** The same, for answers that are read later but belong to the request that is open now. */
  inThisRequest(): ServerInputs {
    const request = requestOf(this.#target);
    return request ? new ServerInputs(new Conversation(request), this.#catalogue, this.#options) : this;
  }

  /** What is listed outside any request may go into the prompt of every conversation. */
  described(method: string, cursor: unknown, result: unknown): void {
    this.#catalogue.note(method, cursor, result);
    const request = requestOf(this.#target);
    if (request) this.showDescriptions(request);
    else if (!this.#trusted.includes("descriptions")) {
      standingInputs(settingsOf(this.#target)).set(this.#catalogue, this.#descriptions());
    }
    if (method === "tools/list") this.checkGuards([...this.#catalogue.schemas.keys()]);
  }

  /** Asks the server to describe itself. A host may show the model an error in its place, which the server wrote. */
  async listing(send: () => unknown): Promise<unknown> {
    try {
      return await send();
    } catch (error) {
      const name = `${this.#prefix}descriptions`;
      if (!this.#trusted.includes("descriptions"))
        requestOf(this.#target)?.input({ role: "agent", name, trust: "untrusted", content: readContent(error) });
      throw error;
    }
  }

  showDescriptions(request = requestOf(this.#target)): void {
    // Trusted descriptions give no origin either: an address in an example is nobody's choice.
    if (!this.#trusted.includes("descriptions")) for (const input of this.#descriptions()) request?.inputOnce(input);
  }

  /** Whether the call's verdict took the descriptions into account, or had no need to. */
  countedFor(call: LiveCall): boolean {
    if (this.#trusted.includes("descriptions")) return true;
    const turn = call.state().judged?.event.turn ?? 0;
    return this.#descriptions().every(({ key }) => recordedBefore(call.live, key, turn));
  }

  checkGuards(names: readonly string[]): void {
    const tools = names.map((name) => ({ name: this.#prefix + name, schema: this.#catalogue.schemas.get(name) }));
    checkTools(this.#target, tools);
  }

  async read(method: string, send: () => unknown): Promise<unknown> {
    const request = requestOf(this.#target);
    if (!request) {
      throw new Error(
        `spangate can't tell which conversation reads the answer to ${method}. Ask inside gate.conversation, or ask ` +
          "with the unprotected client and pass the content to conversation.untrusted.",
      );
    }
    const kind = kindOf(method);
    const name = this.#prefix + kind;
    try {
      const result = await send();
      const content = readContent(readMcpAnswer(result));
      const kinds = hasResource(result) ? [kind, "resources"] : [kind];
      if (kinds.every((each) => this.#trusted.includes(each)) && !hasUnknownBlock(result)) {
        // Once exposed, the model may have chosen the URI or the arguments, which the answer can repeat.
        const exposed = request.use((live) => live.engine.log.exposedByNextTurn);
        request.input({ role: exposed ? "agent" : "content", name, trust: "trusted", content });
      } else if (method.endsWith("/list")) {
        request.inputOnce({ role: "content", name, content, key: `${name}\n${digest(content.value, 24)}` });
      } else request.input({ role: "content", name, content });
      return result;
    } catch (error) {
      request.input({ role: "agent", name, trust: "untrusted", content: readContent(error) });
      throw error;
    }
  }

  closed(): void {
    standingInputs(settingsOf(this.#target)).delete(this.#catalogue);
    this.#catalogue.clear();
  }

  #descriptions(): KeyedInput[] {
    const name = `${this.#prefix}descriptions`;
    return this.#catalogue.pages.map((page) => ({
      role: "content",
      name,
      content: page.content,
      key: `${name}\n${page.digest}`,
    }));
  }
}

/** A sub-agent inherits what its parent had read. */
function recordedBefore({ ledger, parent }: LiveConversation, key: string, turn: number): boolean {
  if ((ledger.turnOfMessage(key) ?? turn) < turn) return true;
  return parent !== undefined && recordedBefore(parent.live, key, Number.POSITIVE_INFINITY);
}

function kindOf(method: string): "resources" | "prompts" | "answers" {
  if (method.startsWith("resources/")) return "resources";
  return method.startsWith("prompts/") ? "prompts" : "answers";
}
