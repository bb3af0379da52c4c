/**
 * Refuses a framework that the adapter wasn't written for, whose tools might run without passing the gate. The frameworks
 * are only in `peerDependenciesMeta`: with any range, even `*`, npm refuses to install beside some of their versions.
 *
 * Adapters import a framework's values as a namespace. A named import that another version lacks would fail with a
 * SyntaxError before this check could explain.
 *
 * @param lowest The first supported version. Later ones count as for npm's `^`: `1.5.0` takes 1.9 but not 2.0, and
 * `0.20.0` takes only 0.20.x.
 */
export function checkVersion(adapter: string, framework: string, installed: unknown, lowest: string): void {
  const [major, minor = 0, patch = 0] = partsOf(String(installed));
  const [wantedMajor, wantedMinor = 0, wantedPatch = 0] = partsOf(lowest);
  const compatible = major === wantedMajor && (major !== 0 || minor === wantedMinor);
  if (compatible && (minor > wantedMinor || (minor === wantedMinor && patch >= wantedPatch))) return;
  throw new Error(
    `spangate/${adapter} supports ${framework} ^${lowest}, but found ${installed ?? "an unknown version"}. ` +
      "Install a supported version, or wrap your tools with gate.tool, which works with any.",
  );
}

function partsOf(version: string): number[] {
  return version.split(".", 3).map((part) => Number.parseInt(part, 10));
}
