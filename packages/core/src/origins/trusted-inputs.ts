import { TEXT_SEPARATOR } from "../content/content.js";
import { LIMITS } from "../limits.js";

export interface TrustedInput {
  /** `content` is what the host handed in as trusted. */
  readonly role: "system" | "user" | "content";
  readonly name?: string | undefined;
  readonly text: string;
}

/** Keeps a conversation's trusted inputs for a planner, up to the size of one event. */
export class TrustedInputs {
  readonly #inputs: TrustedInput[] = [];
  #characters = 0;

  constructor(state: readonly TrustedInput[] = []) {
    for (const input of state) this.add(input);
  }

  add(input: TrustedInput): void {
    this.#characters += input.text.length;
    if (this.#characters <= LIMITS.contentCharacters) this.#inputs.push(input);
  }

  list(waiting: readonly TrustedInput[]): TrustedInput[] {
    return [...this.#inputs, ...waiting].map(({ role, name, text }) => ({
      role,
      ...(name !== undefined && { name }),
      text: text
        .split(TEXT_SEPARATOR)
        .filter((part) => part.trim() !== "")
        .join("\n"),
    }));
  }

  state(): readonly TrustedInput[] {
    return this.#inputs;
  }
}
