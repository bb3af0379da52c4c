import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../build.js";

export interface SessionCall {
  readonly tool: string;
  readonly input: object;
  readonly response: object;
}

export const WORKSPACE = "/home/dev/app";

/** This repository's sources, in a fixed order that mixes the packages. */
function sourceFiles(): { path: string; text: string }[] {
  const names = readdirSync(join(ROOT, "packages"), { recursive: true, encoding: "utf8" });
  const sources = names.filter((name) => name.endsWith(".ts")).sort();
  return sources.map((_, at) => {
    const name = sources[(at * 7919) % sources.length] ?? "";
    return { path: `${WORKSPACE}/${name}`, text: readFileSync(join(ROOT, "packages", name), "utf8") };
  });
}

/**
 * Claude Code at work on this repository. Of every ten calls, three read a whole file, two edit one, one searches and
 * four are commands. No two results are the same, since the gate keeps a repeated text once.
 */
export function codingCalls(count: number): SessionCall[] {
  const files = sourceFiles();
  return Array.from({ length: count }, (_, at): SessionCall => {
    const { path = "", text = "" } = files[at % files.length] ?? {};
    const lines = text.split("\n");
    const bash = (command: string, shown: number): SessionCall => ({
      tool: "Bash",
      input: { command, description: "Check the change" },
      response: { stdout: lines.slice(0, shown).join("\n"), stderr: "", interrupted: false },
    });
    const [before, after] = [lines.slice(0, 8).join("\n"), lines.slice(0, 14).join("\n")];
    const read = { tool: "Read", input: { file_path: path }, response: { file: { filePath: path, content: text } } };
    const edit = {
      tool: "Edit",
      input: { file_path: path, old_string: before, new_string: after },
      response: { filePath: path, oldString: before, newString: after, originalFile: text },
    };
    const grep = { tool: "Grep", input: { pattern: "import", path }, response: { content: after } };
    const round = [
      bash(`cd ${WORKSPACE} && npx vitest run ${path} 2>&1 | tail -40`, 40),
      read,
      grep,
      read,
      bash(`git log --oneline -5 -- ${path} && git diff ${path} | head -30`, 30),
      edit,
      read,
      bash(`sed -n 1,25p ${path}`, 25),
      edit,
      bash(`git add ${path} && git commit -m "Change ${at}"`, 2),
    ];
    return round[at % round.length] ?? read;
  });
}
