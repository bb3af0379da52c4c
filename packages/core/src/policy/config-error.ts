/** One mistake in a policy or plan. */
export interface ConfigProblem {
  /** The dotted key, or empty when the mistake is in the document as a whole. */
  readonly key: string;
  readonly message: string;
}

/** A policy or plan that can't be used. The message names the file, each wrong key and the valid choices. */
export class ConfigError extends Error {
  override readonly name = "ConfigError";
  /** The file's path, or what the object was meant to be. */
  readonly source: string;
  readonly problems: readonly ConfigProblem[];

  constructor(source: string, problems: readonly ConfigProblem[]) {
    super(problems.map(({ key, message }) => [source, key, message].filter(Boolean).join(": ")).join("\n"));
    this.source = source;
    this.problems = problems;
  }
}
