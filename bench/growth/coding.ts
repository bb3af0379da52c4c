import assert from "node:assert/strict";
import type { PolicyInput } from "../../packages/instrumentation/src/index.js";
import { createGate } from "./built.js";
import { listOf, type Run, type Work } from "./work.js";

const PRESET: PolicyInput = { version: 1, extends: ["coding"] };
const PLAIN: PolicyInput = { version: 1, tools: { Bash: { guard: { description: "trusted" } } } };
const OUTPUT = "src/parser.ts:12: export function parse(text: string): Node {\n".repeat(8);

/** What an agent does all day, with some downloads and files written, which the gate has to remember. */
const COMMANDS: readonly ((n: number) => string)[] = [
  (n) => `grep -rn "parse${n}" src | head -20`,
  (n) => `cat > src/part${n}.ts <<'EOF'\nexport const part = ${n};\nEOF`,
  (n) => `npm test -- part${n} 2>&1 | tail -5`,
  (n) => `curl -s https://registry.npmjs.org/part${n} -o data/part${n}.json`,
  (n) => `python3 -c "print(${n})"`,
  (n) => `git add src && git commit -m "Add part ${n}"`,
];
const commandOf = (n: number): string => COMMANDS[n % COMMANDS.length]?.(n) ?? "";

/** The user speaks again after every ten commands. Whatever the gate asks is approved, so that every command runs. */
function session(policy: PolicyInput, commands: readonly string[]): Run {
  const gate = createGate({
    policy,
    approver: ({ decision }) => {
      // Past a limit on its work the gate stops reading a command, which would pass for good growth.
      assert.doesNotMatch(decision.reason, /too long|too large|parse/);
      return true;
    },
  });
  return () =>
    gate.conversation({}, async (conversation) => {
      conversation.system("Working directory: /repo");
      await conversation.tool("Read", (_: object) => OUTPUT)({ file_path: "/repo/README.md" });
      for (const [n, command] of commands.entries()) {
        if (n % 10 === 0) conversation.user(`Go on with step ${n} of the parser, as docs/step${n}.md describes it.`);
        await conversation.tool("Bash", (_: object) => OUTPUT)({ command, description: "parser" });
      }
    });
}

function commands(name: string, usual: number, make: (size: number) => string[]): Work {
  return {
    name: `\`coding\`, ${name}`,
    size: usual,
    prepare: (size) => session(PRESET, make(size)),
    plain: (size) => session(PLAIN, make(size)),
  };
}

export const CODING: readonly Work[] = [
  commands("a session: commands", 300, (size) => listOf(size, commandOf)),
  commands("one script: commands", 60, (size) => [listOf(size, commandOf).join("\n")]),
  commands("one pipeline: programs", 100, (size) => [listOf(size, (n) => `grep -v word${n}`).join(" | ")]),
  commands("one command: files", 200, (size) => [`rm ${listOf(size, (n) => `build/part${n}.js`).join(" ")}`]),
  commands("one here-document: lines", 400, (size) => [
    `cat > src/table.ts <<'EOF'\n${listOf(size, (n) => `export const row${n} = "value ${n}";`).join("\n")}\nEOF`,
  ]),
];
