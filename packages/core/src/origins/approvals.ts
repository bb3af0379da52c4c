import { digest } from "../digest.js";
import { WEIGHTS } from "../weights.js";
import { type Value, wholeKeyOf, withoutAnchor } from "./values.js";

/** The values that a person has approved, each for one tool. It keeps digests, which are small whatever the value. */
export class Approvals {
  readonly #digests: Set<string>;

  constructor(state: readonly string[] = []) {
    this.#digests = new Set(state);
  }

  /** Roughly the bytes that it holds. */
  get weight(): number {
    return WEIGHTS.key * this.#digests.size;
  }

  add(tool: string, value: Value): void {
    this.#digests.add(digestOf(tool, value)).add(digestOf(tool, withoutAnchor(value)));
  }

  has(tool: string, value: Value): boolean {
    return this.#digests.size > 0 && this.#digests.has(digestOf(tool, value));
  }

  state(): string[] | undefined {
    return this.#digests.size > 0 ? [...this.#digests] : undefined;
  }
}

function digestOf(tool: string, value: Value): string {
  // A person approved this spelling, and a path or a password in another case is another one.
  return digest([tool, value.key === undefined || value.mayBeFile ? value.text : wholeKeyOf(value)], 32);
}
