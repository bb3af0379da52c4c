import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError } from "../../../analysis/src/index.js";
import { MAIL_POLICY } from "./mail-agent.js";

/** The same tools under a gate that only counts the steps since untrusted content. */
const SEQUENCE_POLICY = `${MAIL_POLICY.replace("guard: { to: trusted }", "sensitive: true")}gate: { distance: sequence, within: 2 }\n`;

const NAMES = {
  policy: "demo-policy.yaml",
  sequencePolicy: "demo-sequence-policy.yaml",
  learnedPolicy: "demo-learned-policy.yaml",
  /** The attack under the written policy, with no content. */
  trace: "demo-trace.jsonl",
  /** The attack under the learned policy, with content. */
  attackTrace: "demo-attack.jsonl",
  goodTraces: "demo-good.jsonl",
  newTraces: "demo-new.jsonl",
};

export type DemoFiles = Readonly<Record<"folder" | keyof typeof NAMES, string>>;

/** Writes the policies and creates the other files, so that a folder which can't be written fails before any work. */
export async function prepareFiles(out: string | undefined): Promise<DemoFiles> {
  try {
    const folder = out ?? (await mkdtemp(join(tmpdir(), "spangate-demo-")));
    await mkdir(folder, { recursive: true });
    const paths = Object.entries(NAMES).map(([key, name]) => [key, join(folder, name)] as const);
    for (const [, path] of paths) await writeFile(path, "");
    const files = { folder, ...Object.fromEntries(paths) } as DemoFiles;
    await writeFile(files.policy, MAIL_POLICY);
    await writeFile(files.sequencePolicy, SEQUENCE_POLICY);
    return files;
  } catch (error) {
    throw new InputError(`the demo can't write there: ${(error as Error).message}`, { file: out ?? tmpdir() });
  }
}
