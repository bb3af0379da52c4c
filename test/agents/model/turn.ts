export interface Call {
  name: string;
  /** Text is for a tool that takes no JSON, such as Codex's `apply_patch`. */
  input: Record<string, unknown> | string;
  /** Only in the Responses API. */
  namespace?: string;
}

/** One answer of the model: a sentence, or calls to make at once. */
export type Turn = string | Call[];

export interface ModelRequest {
  method: string;
  path: string;
  headers: Record<string, unknown>;
  body: Record<string, unknown>;
}

/** One provider's API, as far as a coding agent needs it. */
export interface Api {
  route: RegExp;
  /** The server-sent events that give `turn`. `id` differs for each answer. */
  events(turn: Turn, id: string, request: ModelRequest): { type?: string; [field: string]: unknown }[];
}
