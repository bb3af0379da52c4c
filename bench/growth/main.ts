import { parseArgs } from "node:util";
import { CODING } from "./coding.js";
import { REBUILDING } from "./rebuilding.js";
import { RULES } from "./rules.js";
import { millisOf, type Timed, type Work } from "./work.js";

// `--only PATTERN` picks works by name, and `--scale 10` makes every size ten times as large.
const { only, scale } = parseArgs({
  options: { only: { type: "string", default: "" }, scale: { type: "string", default: "1" } },
}).values;

async function rowOf({ name, size: usual, prepare, plain }: Work): Promise<string[]> {
  const size = usual * Number(scale);
  // A small run may meet no garbage collection, so three are averaged.
  const works: Timed[] = [
    [prepare, 10 * size, 1],
    [prepare, size, 3],
  ];
  if (plain) works.push([plain, size, 3]);
  const [large = Number.NaN, small = Number.NaN, underPlain] = await millisOf(works);
  const againstPlain = underPlain === undefined ? "" : `${(small / underPlain).toFixed(1)}×`;
  const times = [small, large].map((millis) => `${millis.toFixed(1)} ms`);
  return [name, size.toLocaleString("en"), ...times, `${(large / small).toFixed(1)}×`, againstPlain];
}

console.log("| Work | Size | Time | At ten times the size | Ratio | Against a `trusted` guard |");
console.log("| --- | --- | --- | --- | --- | --- |");
for (const work of [...REBUILDING, ...RULES, ...CODING])
  if (new RegExp(only, "i").test(work.name)) console.log(`| ${(await rowOf(work)).join(" | ")} |`);
