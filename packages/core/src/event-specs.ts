import type { Content } from "./content/content.js";
import type { InputRole, Outcome, Trust } from "./graph/events.js";

// What the engine is told of each event.
// In all of these, undefined content means that a recording didn't capture it. Empty content is null.

export interface InputSpec {
  readonly role: InputRole;
  readonly name?: string | undefined;
  /** The default is the policy's for a system or user message, and untrusted for the rest. */
  readonly trust?: Trust | undefined;
  readonly content: Content | undefined;
  /** For the role `lost`: the arguments of the lost turns' calls are in the origin index all the same. */
  readonly argumentsKnown?: boolean | undefined;
  /** It is private data, with the paths of each record's readers. It gives no origin. */
  readonly private?: { readonly readers: readonly string[] } | undefined;
}

export interface CallSpec {
  readonly tool: string;
  readonly arguments: Content | undefined;
  /** The model made this call together with the earlier ones of its turn, though some of them have finished. */
  readonly sameTurn?: boolean | undefined;
  /** The folder that a coding agent was started in. */
  readonly workspace?: string | undefined;
}

export interface ResultSpec {
  readonly outcome: Outcome;
  readonly content: Content | undefined;
  /** A model or a client wrote it, and not the tool, so no value gets an origin from it. */
  readonly hearsay?: boolean | undefined;
  /** It is untrusted whatever the policy says of its tool, as when it comes from a sub-agent that was exposed. */
  readonly tainted?: boolean | undefined;
  /** A history shows it. If its call ran, that counts for `maxCalls` whatever the verdict would be now. */
  readonly rebuilt?: boolean | undefined;
}
