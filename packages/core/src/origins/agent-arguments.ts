import { LIMITS } from "../limits.js";
import { WEIGHTS } from "../weights.js";
import { asEcho } from "./echoes.js";
import type { Passage, TimedPassage } from "./passage.js";
import { TextIndex } from "./text-index.js";
import type { Value } from "./values.js";

export const NEVER = Number.POSITIVE_INFINITY;

export interface ArgumentsState {
  /** `held` marks those of a call that may still be stopped. */
  readonly arguments: readonly (TimedPassage & { readonly held?: boolean })[];
  readonly argumentsLostAt: number | null;
}

/** What the agent has put in arguments since it was exposed. A later result that repeats any of it is an echo. */
export class AgentArguments {
  /** How many calls' arguments there was no room for. */
  dropped = 0;
  readonly #kept = new TextIndex();
  /** The arguments of calls that may still be stopped, by their time. */
  readonly #held = new Map<number, Passage | undefined>();
  /** From this time on some arguments are unknown, so any result may be an echo. */
  #lostAt: number | null;
  #characters = 0;
  #below: AgentArguments | undefined;

  constructor(state?: ArgumentsState) {
    this.#lostAt = state?.argumentsLostAt ?? null;
    for (const passage of state?.arguments ?? []) {
      if (passage.held) this.#held.set(passage.time, passage);
      else this.#characters += this.#kept.add(passage);
    }
  }

  /** One that knows all that this one does, and can keep the held arguments without changing this one. */
  layer(): AgentArguments {
    const layer = new AgentArguments();
    for (const [time, passage] of this.#held) layer.hold(time, passage);
    [layer.#below, layer.#lostAt, layer.#characters] = [this, this.#lostAt, this.#characters];
    return layer;
  }

  /**
   * Roughly the bytes that it holds. With what was decoded from them, arguments can come to much more than their calls.
   */
  get weight(): number {
    let characters = this.#characters;
    for (const passage of this.#held.values()) characters += passage?.text.length ?? 0;
    return this.#kept.weight + WEIGHTS.character * characters;
  }

  /** Undefined means that the arguments are unknown. */
  hold(time: number, passage: Passage | undefined): void {
    this.#held.set(time, passage);
  }

  forget(time: number): void {
    this.#held.delete(time);
  }

  keepHeld(): void {
    if (this.#held.size === 0) return;
    for (const [time, passage] of this.#held) {
      this.#held.delete(time);
      if (passage && this.#characters + passage.text.length <= LIMITS.originCharacters) {
        const { text, identifiers } = passage;
        this.#characters += this.#kept.add({ text, identifiers, time });
      } else {
        this.#lostAt ??= time;
        if (passage) this.dropped++;
      }
    }
  }

  /** When the agent first put the value in a call that is on record. */
  firstUse(value: Value): number {
    return Math.min(this.#below?.firstUse(value) ?? NEVER, this.#kept.earliest(asEcho(value), true) ?? NEVER);
  }

  /** From this time on, a text that holds the value may only be repeating the agent. */
  echoesFrom(value: Value): number {
    return Math.min(this.firstUse(value), this.#lostAt ?? NEVER);
  }

  state(): ArgumentsState {
    const held = [...this.#held];
    return {
      arguments: [
        ...this.#kept.passages,
        ...held.flatMap(([time, passage]) => (passage ? { ...passage, time, held: true } : [])),
      ],
      argumentsLostAt: this.#lostAt ?? held.find(([, passage]) => !passage)?.[0] ?? null,
    };
  }
}
