import { type Content, digest, keptIn, readContent } from "../../../core/src/index.js";
import { readMcpAnswer } from "../../../transcript/src/index.js";
import type { Fields } from "../members.js";

const MAX_PAGES = 100;

type Client = { listTools(params?: { cursor: unknown }): unknown };
interface Page {
  readonly content: Content;
  readonly digest: string;
}

const catalogues = new WeakMap<object, Catalogue>();

/** The instructions and lists that a server has given one client. All protected wrappers of that client share it. */
export class Catalogue {
  readonly schemas = new Map<string, unknown>();
  readonly #listings = new Map<string, Map<unknown, Page>>();
  readonly #client: Client;
  #fetching: Promise<void> | undefined;

  private constructor(client: Client) {
    this.#client = client;
  }

  static of(client: Client): Catalogue {
    return keptIn(catalogues, client, () => new Catalogue(client));
  }

  get pages(): Page[] {
    return [...this.#listings.values()].flatMap((pages) => [...pages.values()]);
  }

  /** Keeps one page of a list. A first page, which has no cursor, replaces the list's earlier pages. */
  note(method: string, cursor: unknown, result: unknown): void {
    const content = readContent(readMcpAnswer(result));
    const pages = (cursor !== undefined && this.#listings.get(method)) || new Map<unknown, Page>();
    this.#listings.set(method, pages.set(cursor, { content, digest: digest(content.value, 24) }));
    const { tools }: Fields = Object(result);
    for (const tool of Array.isArray(tools) ? tools.map(Object) : [])
      this.schemas.set(String(tool.name), tool.inputSchema);
  }

  /** Lists the tools if nobody has. A host that listed them before `protect` has still shown them to its model. */
  ensureTools(): Promise<void> | undefined {
    if (this.#fetching || this.#listings.has("tools/list")) return this.#fetching;
    this.#fetching = this.#fetchTools().finally(() => {
      this.#fetching = undefined;
    });
    return this.#fetching;
  }

  clear(): void {
    this.#listings.clear();
    this.schemas.clear();
  }

  async #fetchTools(): Promise<void> {
    let cursor: unknown;
    for (let page = 0; page < MAX_PAGES && (page === 0 || cursor); page++) {
      const result = await this.#client.listTools(page === 0 ? undefined : { cursor });
      this.note("tools/list", cursor, result);
      cursor = Object(result).nextCursor;
    }
  }
}
