import { digest, readContent } from "../../../core/src/index.js";
import {
  checkTools,
  type GatedCall,
  GatedRun,
  type KeyedInput,
  setStandingInputs,
  type Target,
} from "../../../instrumentation/src/index.js";
import { hasResource, hasUnknownBlock, readMcpAnswer } from "../../../transcript/src/index.js";
import type { Catalogue } from "./catalogue.js";

/** Records all that a server says outside its tools' results. */
export class ServerInputs {
  readonly target: Target;
  readonly prefix: string;
  readonly catalogue: Catalogue;
  readonly #trusted: readonly string[];

  constructor(target: Target, catalogue: Catalogue, prefix: string, trusted: readonly string[]) {
    this.target = target;
    this.catalogue = catalogue;
    this.prefix = prefix;
    this.#trusted = trusted;
  }

  /** A copy that is tied to the request that is open now, for responses that are read after it has closed. */
  inThisRequest(): ServerInputs {
    const gatedRun = GatedRun.current(this.target);
    return gatedRun ? new ServerInputs(gatedRun.conversation, this.catalogue, this.prefix, this.#trusted) : this;
  }

  /**
   * Records a list or the instructions. Outside any request they count for every conversation, since they may go into
   * any prompt.
   */
  noteDescription(method: string, cursor: unknown, result: unknown): void {
    this.catalogue.note(method, cursor, result);
    const gatedRun = GatedRun.current(this.target);
    if (gatedRun) this.showDescriptions(gatedRun);
    else if (!this.#trusted.includes("descriptions"))
      setStandingInputs(this.target, this.catalogue, this.#descriptions());
    if (method === "tools/list") this.checkGuards([...this.catalogue.schemas.keys()]);
  }

  /** Asks the server to describe itself. A host may show the model an error in its place, which the server wrote. */
  async requestListing(send: () => unknown): Promise<unknown> {
    try {
      return await send();
    } catch (error) {
      const name = `${this.prefix}descriptions`;
      if (!this.#trusted.includes("descriptions"))
        GatedRun.current(this.target)?.input({ role: "agent", name, trust: "untrusted", content: readContent(error) });
      throw error;
    }
  }

  showDescriptions(gatedRun = GatedRun.current(this.target)): void {
    for (const input of this.#descriptions()) gatedRun?.inputOnce(input);
  }

  /** Whether the call's verdict took the descriptions into account, or had no need to. */
  descriptionsCountedFor(call: GatedCall): boolean {
    return this.#descriptions().every(({ key }) => call.tookIntoAccount(key));
  }

  /** Sends a request for content, such as a resource or a prompt, and records the answer or the error. */
  async read(method: string, send: () => unknown): Promise<unknown> {
    const gatedRun = GatedRun.current(this.target);
    if (!gatedRun) {
      throw new Error(
        `spangate can't tell which conversation reads the answer to ${method}. Ask inside gate.conversation, or ask ` +
          "with the unprotected client and pass the content to conversation.untrusted.",
      );
    }
    const kind = ["resources", "prompts"].find((each) => method.startsWith(`${each}/`)) ?? "answers";
    const name = this.prefix + kind;
    try {
      const result = await send();
      const content = readContent(readMcpAnswer(result));
      const kinds = hasResource(result) ? [kind, "resources"] : [kind];
      if (kinds.every((each) => this.#trusted.includes(each)) && !hasUnknownBlock(result)) {
        // Once exposed, the model may have chosen the URI or the arguments, which the answer can repeat.
        gatedRun.input({ role: gatedRun.exposed ? "agent" : "content", name, trust: "trusted", content });
      } else if (method.endsWith("/list")) {
        gatedRun.inputOnce({ role: "content", name, content, key: `${name}\n${digest(content.value, 24)}` });
      } else gatedRun.input({ role: "content", name, content });
      return result;
    } catch (error) {
      gatedRun.input({ role: "agent", name, trust: "untrusted", content: readContent(error) });
      throw error;
    }
  }

  closed(): void {
    setStandingInputs(this.target, this.catalogue, []);
    this.catalogue.clear();
  }

  checkGuards(names: readonly string[]): void {
    const tools = names.map((name) => ({ name: this.prefix + name, schema: this.catalogue.schemas.get(name) }));
    checkTools(this.target, tools);
  }

  /**
   * Trusted descriptions aren't recorded at all, so they give no origin: an example address in one is no target that
   * anybody chose.
   */
  #descriptions(): KeyedInput[] {
    const name = `${this.prefix}descriptions`;
    const pages = this.#trusted.includes("descriptions") ? [] : this.catalogue.pages;
    return pages.map(({ content, digest }) => ({ role: "content", name, content, key: `${name}\n${digest}` }));
  }
}
