import { type Content, digest, readContent } from "../../../core/src/index.js";
import { readMcpAnswer } from "../../../transcript/src/index.js";
import { fieldsOf, listOf } from "./results.js";

const MAX_PAGES = 100;

interface Page {
  readonly content: Content;
  readonly digest: string;
}

const catalogues = new WeakMap<object, Catalogue>();

/** How a server has described itself to one client, through whichever wrapper of it. */
export class Catalogue {
  readonly schemas = new Map<string, unknown>();
  readonly #listings = new Map<string, Map<unknown, Page>>();
  #fetching: Promise<void> | undefined;

  static of(client: object): Catalogue {
    const catalogue = catalogues.get(client) ?? new Catalogue();
    catalogues.set(client, catalogue);
    return catalogue;
  }

  get pages(): Page[] {
    return [...this.#listings.values()].flatMap((pages) => [...pages.values()]);
  }

  /** A first page starts its listing afresh. */
  note(method: string, cursor: unknown, result: unknown): void {
    const content = readContent(readMcpAnswer(result));
    const pages = (cursor !== undefined && this.#listings.get(method)) || new Map<unknown, Page>();
    this.#listings.set(method, pages.set(cursor, { content, digest: digest(content.value, 24) }));
    for (const { name, inputSchema } of listOf(fieldsOf(result).tools).map(fieldsOf)) {
      this.schemas.set(String(name), inputSchema);
    }
  }

  /** A host that listed the tools before it protected the client has still shown them to its model. */
  ensureTools(listTools: (params?: { cursor: unknown }) => unknown): Promise<void> | undefined {
    if (this.#fetching || this.#listings.has("tools/list")) return this.#fetching;
    this.#fetching = this.#fetch(listTools).finally(() => {
      this.#fetching = undefined;
    });
    return this.#fetching;
  }

  clear(): void {
    this.#listings.clear();
    this.schemas.clear();
  }

  async #fetch(listTools: (params?: { cursor: unknown }) => unknown): Promise<void> {
    let cursor: unknown;
    for (let page = 0; page < MAX_PAGES && (page === 0 || cursor); page++) {
      const result = await listTools(page === 0 ? undefined : { cursor });
      this.note("tools/list", cursor, result);
      cursor = fieldsOf(result).nextCursor;
    }
  }
}
