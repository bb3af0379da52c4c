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

/** Whether a call has a guard's path. That is unknown if its arguments weren't recorded. */
export type PathSighting = readonly [tool: string, path: string, seen: "found" | "lacking" | "unknown"];

/** Finds the guard paths that no recorded call has. A misspelt one guards nothing. */
export class GuardPaths {
  readonly #policy: Policy | undefined;
  /** For each tool and path, how many calls lacked it, or `found`. */
  readonly #tools = new Map<string, Map<string, number | "found">>();

  constructor(policy: Policy | undefined) {
    this.#policy = policy;
  }

  /** What a call shows of its tool's guard paths. */
  sightingsIn({ tool, arguments: args }: CallStep, findings: readonly GuardFinding[]): PathSighting[] {
    // A glob is there for arguments that no call has shown yet.
    const guards = (this.#policy?.tool(tool).guards ?? []).filter(({ path }) => !isArgumentGlob(path));
    return guards.map(({ path }) => {
      const finding = findings.find((each) => each.path === path);
      if (!finding && args === undefined) return [tool, path, "unknown"];
      // An argument that is null or empty has no value, and still shows that the path is spelt right.
      const found = finding?.present || valuesAt(readContent(args).value, path).length > 0;
      return [tool, path, found ? "found" : "lacking"];
    });
  }

  add([tool, path, seen]: PathSighting): void {
    const paths = keptIn(this.#tools, tool, () => new Map<string, number | "found">());
    const lacking = paths.get(path) ?? 0;
    if (lacking !== "found" && seen !== "unknown") paths.set(path, seen === "found" ? "found" : lacking + 1);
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
