import { append } from "../../../core/src/index.js";
import type { ResultMessage } from "../messages/message.js";
import type { Call } from "./entries.js";

interface Waiting {
  readonly id: string | undefined;
  readonly call: Call;
  isOver: boolean;
}

/** The calls of a model's latest answer that have no result yet. */
export class UnansweredCalls {
  size = 0;
  readonly #calls: Waiting[] = [];
  readonly #byId = new Map<string | undefined, Waiting[]>();
  /** For each kind of search, how many calls at the start of its list it needn't look at again. */
  readonly #passed = new Map<string, number>();

  add(id: string | undefined, call: Call): void {
    const waiting = { id, call, isOver: false };
    this.#calls.push(waiting);
    append(this.#byId, id, waiting);
    this.size++;
  }

  /** Drops the calls that have this id. */
  forget(id: string): void {
    while (this.#take(`id ${id}`, this.#byId.get(id)));
  }

  /** Takes out the call that a result answers: the first with its id, else the first of its tool that no id rules out. */
  answeredBy({ id, tool }: ResultMessage): Call | undefined {
    const ofTool = tool === undefined ? "" : ` of ${tool}`;
    const hasTool = ({ request }: Call): boolean => tool === undefined || request.tool === tool;
    if (id === undefined) return this.#take(`any${ofTool}`, this.#calls, hasTool);
    return (
      this.#take(`id ${id}`, this.#byId.get(id)) ?? this.#take(`unnamed${ofTool}`, this.#byId.get(undefined), hasTool)
    );
  }

  #take(search: string, list: readonly Waiting[] = [], fits: (call: Call) => boolean = () => true): Call | undefined {
    let at = this.#passed.get(search) ?? 0;
    let waiting = list[at];
    while (waiting && (waiting.isOver || !fits(waiting.call))) waiting = list[++at];
    if (at > 0) this.#passed.set(search, at);
    if (!waiting) return undefined;
    waiting.isOver = true;
    this.size--;
    return waiting.call;
  }
}
