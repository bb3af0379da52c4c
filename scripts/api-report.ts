// Writes api/*.api.md from the entry points' declarations, or with --check fails if one is out of date.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CompilerState, Extractor, ExtractorConfig, ExtractorLogLevel } from "@microsoft/api-extractor";

const ROOT = join(import.meta.dirname, "..");
const SCRATCH = join(ROOT, ".api");
/** Their frameworks install only on Node 22, so they are checked with --node22. */
const NODE_22 = ["ai-sdk", "openai-agents"];
/** Their nested types stay unnamed, so their reports spell out whatever a signature reaches. */
const WITH_UNNAMED_TYPES = ["spangate", "analysis"];
const isCheck = process.argv.includes("--check");
const names = ["spangate", ...(process.argv.includes("--node22") ? NODE_22 : ["analysis", "langchain", "mcp"])];

const manifest = join(ROOT, "package.json");
const { exports } = JSON.parse(readFileSync(manifest, "utf8")) as { exports: Record<string, { types: string }> };

function declarationsOf(name: string): string {
  const entry = exports[name === "spangate" ? "." : `./${name}`];
  if (!entry) throw new Error(`package.json doesn't export ${name}.`);
  return join(SCRATCH, entry.types);
}

function configOf(name: string): ExtractorConfig {
  const compilerOptions = { module: "nodenext", target: "es2023", strict: true, skipLibCheck: true, types: ["node"] };
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: manifest,
    configObject: {
      projectFolder: ROOT,
      mainEntryPointFilePath: declarationsOf(name),
      newlineKind: "lf",
      compiler: { overrideTsconfig: { compilerOptions, files: names.map(declarationsOf) } },
      apiReport: {
        enabled: true,
        reportFileName: name,
        reportFolder: join(ROOT, "api"),
        reportTempFolder: SCRATCH,
        includeForgottenExports: WITH_UNNAMED_TYPES.includes(name),
      },
      messages: {
        compilerMessageReporting: { default: { logLevel: ExtractorLogLevel.Error } },
        extractorMessageReporting: { "ae-forgotten-export": { logLevel: ExtractorLogLevel.Error } },
      },
    },
  });
}

/** Every entry point may mention a type that `spangate` exports. */
function isInMainEntry(symbol: string): boolean {
  const declaration = new RegExp(`^export (class|interface|type) ${symbol}\\b`, "m");
  return declaration.test(readFileSync(join(SCRATCH, "spangate.api.md"), "utf8"));
}

rmSync(SCRATCH, { recursive: true, force: true });
const emit = ["-p", "tsconfig.build.json", "--noCheck", "--emitDeclarationOnly", "--outDir", join(SCRATCH, "dist")];
execFileSync("npx", ["tsc", ...emit], { cwd: ROOT, stdio: "inherit" });
const compilerState = CompilerState.create(configOf("spangate"));
for (const name of names) {
  const forgotten: string[] = [];
  const { succeeded, apiReportChanged } = Extractor.invoke(configOf(name), {
    compilerState,
    localBuild: !isCheck,
    messageCallback(message) {
      if (message.messageId === "ae-forgotten-export") forgotten.push(message.text.split('"')[1] ?? message.text);
      else if (!message.messageId.startsWith("console-")) return;
      message.logLevel = ExtractorLogLevel.None;
    },
  });
  const problems = forgotten
    .filter((symbol) => !WITH_UNNAMED_TYPES.includes(name) && !isInMainEntry(symbol))
    .map((symbol) => `a public signature mentions ${symbol}, which isn't exported`);
  if (isCheck && apiReportChanged) problems.push("the API changed; run `npm run api` and review api/");
  if (!succeeded) problems.push("API Extractor reported errors");
  for (const problem of problems) console.error(`${name}: ${problem}`);
  if (problems.length > 0) process.exitCode = 1;
}
// The rest of the contract is a test's snapshot, which `npm test` checks.
if (!isCheck && !process.argv.includes("--node22"))
  execFileSync("npx", ["vitest", "run", "--project", "main", "test/contract.test.ts", "--update"], {
    cwd: ROOT,
    stdio: "inherit",
  });
