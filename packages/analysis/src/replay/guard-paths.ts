import {
  type CallStep,
  countOf,
  type GuardFinding,
  isArgumentGlob,
  keptIn,
  type Policy,
  readContent,
  valuesAt,
} from "../../../core/src/index.js";

/** Finds the guard paths that no recorded call has. A misspelt one guards nothing. */
export class GuardPaths {
  readonly #policy: Policy | undefined;
  /** For each tool and path, how many calls lacked it, or `found`. */
  readonly #tools = new Map<string, Map<string, number | "found">>();

  constructor(policy: Policy | undefined) {
    this.#policy = policy;
  }

  add({ tool, arguments: args }: CallStep, findings: readonly GuardFinding[]): void {
    for (const { path } of this.#policy?.tool(tool).guards ?? []) {
      // A glob is there for arguments that no call has shown yet.
      if (isArgumentGlob(path)) continue;
      const paths = keptIn(this.#tools, tool, () => new Map<string, number | "found">());
      const lacking = paths.get(path) ?? 0;
      const finding = findings.find((each) => each.path === path);
      if (lacking === "found" || (!finding && args === undefined)) continue;
      // An argument that is null or empty has no value, and still shows that the path is spelt right.
      const found = finding?.present || valuesAt(readContent(args).value, path).length > 0;
      paths.set(path, found ? "found" : lacking + 1);
    }
  }

  warnings(): string[] {
    const doubtful = [...this.#tools].filter(([tool, paths]) => !this.#servesOtherTools(tool, paths));
    return doubtful.flatMap(([tool, paths]) =>
      [...paths].flatMap(([path, lacking]) =>
        lacking === "found"
          ? []
          : `the guard path \`${path}\` is in no recorded call of ${tool} (${countOf(lacking, "call")}); check its spelling`,
      ),
    );
  }

  /** A tool glob's guards are for tools with different arguments, so there one guard that fits is enough. */
  #servesOtherTools(tool: string, paths: ReadonlyMap<string, number | "found">): boolean {
    const { entry, guards = [] } = this.#policy?.tool(tool) ?? {};
    return entry !== tool && guards.some(({ path }) => isArgumentGlob(path) || paths.get(path) === "found");
  }
}
