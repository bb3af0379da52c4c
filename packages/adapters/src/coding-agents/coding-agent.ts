import type { Fields } from "../members.js";
import type { Happening } from "./hook-event.js";

/** What a hook says about a call that it doesn't let through. */
export interface Stop {
  readonly decision: "deny" | "ask";
  /** A fixed text. */
  readonly forModel: string;
  /** It quotes untrusted content, and must go where the model can't see it. */
  readonly forPerson: string;
  /** It is a question that only a person will see. */
  readonly personAnswers?: boolean;
}

/** How one coding agent talks to its hooks. */
export interface CodingAgent {
  /** As the command line and the spans name it. */
  readonly name: string;
  readonly title: string;
  /** A reader for each event that the gate needs, by the program's name for it. */
  readonly events: Readonly<Record<string, (fields: Fields) => Happening>>;
  /** The event that comes before a tool runs. */
  readonly callEvent: string;
  /** Other events that name a tool, and that the gate has no use for. */
  readonly ignoredToolEvents: readonly string[];
  /** Whether `ask` puts the question to a person, and blocks the call if there is none. */
  readonly asks: boolean;
  /** Whether it may show the model a result, such as a running command's output, with no event. */
  readonly hidesResults?: boolean;
  /** Whether an event's `cwd` follows the shell's `cd`. */
  readonly tellsShellFolder?: boolean;
  /** What the program reads into the model's prompt, with no event, from its folder and those above it. */
  readonly instructionFiles: readonly string[];
  /** The JSON that stops a call. */
  answer(stop: Stop): object;
  readonly settings: {
    /** From the project's folder. */
    readonly file: string;
    readonly allowsComments: boolean;
    /** The project's folder in a hook's command, if the program has a way to name it. */
    readonly projectFolder?: string;
    /** The keys of a hook's entry, beside its command. */
    entry(options: { readonly timeoutSeconds: number; readonly guardsCall: boolean }): object;
    /** The setting, by its dotted path, and the value with which the program runs no hooks. */
    readonly offSwitch?: readonly [path: string, value: boolean];
    /** What the user has to do before the program runs the hook. */
    readonly nextStep: string;
  };
}
