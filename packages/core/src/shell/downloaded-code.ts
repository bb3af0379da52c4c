import { pathsOf } from "./files.js";
import type { Flow } from "./flow.js";
import { isWithin } from "./paths.js";
import type { Scope } from "./scope.js";

/**
 * Reports the downloads that a build, a test run or an interpreter may run without being told to: the folder that it works
 * in, a path among its arguments, or a file of code below either.
 */
export function reportDownloadsInReach(scope: Scope, args: readonly Flow[]): void {
  const { reading, folders } = scope;
  const { workspace, table } = reading.context;
  const { downloads } = workspace;
  if (downloads.size === 0) return;
  const named = args.flatMap(({ text }) => (/\s/.test(text) ? [] : pathsOf(scope, text.replace(/^-[\w-]*=/, ""))));
  reading.spend(downloads.size * (folders.length + named.length) * 10);
  const isRun = (download: string): boolean => {
    if (table.codeFiles.mayHave(download)) return [...folders, ...named].some((path) => isWithin(download, path));
    // Otherwise it may be a folder, such as a clone. An argument counts as one only if it has no extension, since
    // `data.csv` is read and not run.
    const isNamed = !/\.\w+$/.test(download) && named.some((path) => isWithin(path, download));
    return isNamed || folders.some((folder) => isWithin(folder, download));
  };
  const candidates = downloads.listedOrAbove(table.codeFiles, [...folders, ...named]);
  for (const target of candidates.filter(isRun)) reading.report({ kind: "foreign", target, isFile: true });
}

/** A program's bare name may be that of a download in a folder on the `PATH`. */
export function reportDownloadNamed({ reading }: Scope, name: string): void {
  const { downloads } = reading.context.workspace;
  reading.spend(downloads.size);
  for (const target of downloads.endingWith(name.toLowerCase()))
    reading.report({ kind: "foreign", target, isFile: true });
}
