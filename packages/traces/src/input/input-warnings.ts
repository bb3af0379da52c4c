import { countOf } from "../../../core/src/index.js";
import { atPlace, InputError, type Place } from "./input-error.js";

/** A part of the input that was left out. */
export interface InputWarning extends Place {
  /** The file, the line and the cause in one line. */
  readonly message: string;
}

const LISTED = 20;

/** Counts what was left out of the input, and keeps the first few. */
export class InputWarnings {
  readonly #listed: (Place & { cause: string })[] = [];
  readonly #onWarning: ((warning: InputWarning) => void) | undefined;
  #count = 0;
  /** Warnings about the input as a whole. They are always listed, however many others there are. */
  readonly #closing: string[] = [];

  constructor(onWarning?: (warning: InputWarning) => void) {
    this.#onWarning = onWarning;
  }

  add(cause: string, place: Place): void {
    if (this.#count++ < LISTED) this.#listed.push({ ...place, cause });
    this.#onWarning?.({ ...place, message: atPlace(cause, place) });
  }

  close(message: string): void {
    this.#closing.push(message);
    this.#onWarning?.({ message });
  }

  list(): string[] {
    const messages = this.#listed.map((warning) => atPlace(warning.cause, warning));
    const more = this.#count - this.#listed.length;
    if (more > 0) messages.push(`${countOf(more, "more part")} of the input couldn't be read, ${this.#count} in all`);
    return [...messages, ...this.#closing];
  }

  /** The first warning as the reason why nothing could be read. */
  asError(): InputError | undefined {
    const [first] = this.#listed;
    if (!first) return undefined;
    const others = this.#count > 1 ? ` (and ${countOf(this.#count - 1, "more problem")}; nothing could be read)` : "";
    return new InputError(first.cause + others, first);
  }
}
