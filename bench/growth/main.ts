import { parseArgs } from "node:util";
import { CODING } from "./coding.js";
import { REBUILDING } from "./rebuilding.js";
import { RULES } from "./rules.js";
import { millisOf, type Work } from "./work.js";

// `--only PATTERN` picks works by name, and `--scale 10` makes every size ten times as large.
const { only, scale } = parseArgs({
  options: { only: { type: "string", default: "" }, scale: { type: "string", default: "1" } },
}).values;

async function rowOf({ name, size: usual, prepare, plain }: Work): Promise<string[]> {
  const size = usual * Number(scale);
  // The first rounds only let the compiler finish. Slow early rounds at the usual size would flatter the ratio.
  await millisOf(prepare, size);
  const large = await millisOf(prepare, 10 * size);
  const small = await millisOf(prepare, size);
  const againstPlain = plain ? `${(small / (await millisOf(plain, size))).toFixed(1)}×` : "";
  const times = [small, large].map((millis) => `${millis.toFixed(1)} ms`);
  return [name, size.toLocaleString("en"), ...times, `${(large / small).toFixed(1)}×`, againstPlain];
}

console.log("| Work | Size | Time | At ten times the size | Ratio | Against a `trusted` guard |");
console.log("| --- | --- | --- | --- | --- | --- |");
for (const work of [...REBUILDING, ...RULES, ...CODING])
  if (new RegExp(only, "i").test(work.name)) console.log(`| ${(await rowOf(work)).join(" | ")} |`);
