import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { MultiDirectedGraph } from "graphology";
import { parse } from "graphology-gexf";
import { describe, expect, test } from "vitest";
import { explainLineFor } from "../packages/cli/src/render/explain-line.js";
import { paintFor } from "../packages/cli/src/terminal/color.js";
import { MAIN, scratchFolder } from "./support/cli.js";
import { fileOf, MAIL_RULES, READ, SEND_TO_ANN, SEND_TO_EVE, traceOf, turn } from "./support/mail-traces.js";

const { folder, save } = scratchFolder();
const policy = save("policy.yaml", MAIL_RULES);
const ODD = '\x1b[31m<&">\u0000\uffff\ud800';
const times = <Item>(count: number, make: (n: number) => Item[]) =>
  Array.from({ length: count }, (_, n) => make(n)).flat();

function spangate(command: string, input: string, flags: string[] = [], env = {}) {
  const args = [...MAIN, command, input, "--policy", policy, ...flags];
  return spawnSync(process.execPath, args, { encoding: "utf8", env, maxBuffer: 1e8 });
}

const stop = traceOf("c1", "mail", "09:00", [...READ, ...SEND_TO_ANN, ...SEND_TO_EVE]);
const small = save("small.jsonl", fileOf(stop));
const long = save(
  "long.jsonl",
  fileOf(traceOf("long", "mail", "09:00", [...READ, ...times(600, () => SEND_TO_ANN), ...SEND_TO_EVE])),
);

describe("replay's text", () => {
  const many = times(200, (n) => [
    traceOf(`c${n}`, "mail", "09:00", [...READ, ...(n < 150 ? SEND_TO_ANN : SEND_TO_EVE)]),
  ]);
  const rare = traceOf("rare", "mail", "09:00", [...READ, ...turn("wipe", {})]);
  const crowded = save("many.jsonl", fileOf(...many, rare));
  const wide = times(40, (n) => [
    traceOf("i".repeat(3000) + n, "s".repeat(3000), "09:00", [...READ, ...turn("t".repeat(3000) + n, {})]),
  ]);

  test.each([
    ["many conversations", crowded],
    ["a long conversation", long],
    ["long names", save("wide.jsonl", fileOf(...wide))],
  ])("fits two screens for %s, and its command explains a stop", (_, input) => {
    const { stdout } = spangate("replay", input);
    const rows = stdout.split("\n").reduce((sum, line) => sum + Math.ceil((line.length || 1) / 120), 0);
    expect(rows).toBeLessThanOrEqual(48);
    expect(stdout).toMatch(/would stop; ran.*Not shown: \d+ more verdicts.*--all/s);
    const [, command] = /^ +spangate (explain .*)$/m.exec(stdout);
    const explained = spawnSync("sh", ["-c", `"$0" "$1" ${command}`, process.execPath, ...MAIN], { encoding: "utf8" });
    expect(explained.stdout).toMatch(/: block, by the rule \w+ \(would stop; ran\)/);
  });

  test("shows a rare stop among common ones, and --all and --json leave nothing out", () => {
    const { stdout } = spangate("replay", crowded);
    expect(stdout).toMatch(/50 +50 +50 +send +to +block +origin\n +1 +1 +1 +wipe/);
    expect(stdout).toMatch(/^rare /m);
    expect(stdout).not.toContain(" allow  ");
    expect(spangate("replay", crowded, ["--all"]).stdout.match(/^ +1 +(send|wipe) /gm)).toHaveLength(201);
    expect(spangate("replay", crowded, ["--json"]).stdout.trim().split("\n")).toHaveLength(201);
  });

  test("has colour only when asked, and none from a trace", () => {
    const odd = save("odd.jsonl", fileOf(traceOf(ODD, ODD, "09:00", [...READ, ...turn(ODD, {})])));
    const plain = spangate("replay", odd).stdout;
    const colored = spangate("replay", odd, [], { FORCE_COLOR: "1" }).stdout;
    expect(plain).toMatch(/^[ -~\n]+$/);
    expect(colored).toContain("\x1b[31mwould stop; ran\x1b[39m");
    expect(stripVTControlCharacters(colored)).toBe(plain);
    expect(spangate("replay", odd, ["--json"], { FORCE_COLOR: "1" }).stdout).not.toContain("\x1b");
  });

  test.each([
    [true, {}, true],
    [true, { NO_COLOR: "1" }, false],
    [true, { TERM: "dumb" }, false],
    [true, { FORCE_COLOR: "0" }, false],
    [false, {}, false],
  ])("at a terminal: %s, with %j, has colour: %s", (isTTY, env, hasColor) => {
    expect(paintFor({ isTTY }, env)("red", "x") !== "x").toBe(hasColor);
  });

  test("names all the inputs in its command, and no secret", () => {
    const inputs = ["t/a/1.json", "t/a/2.json", "t/b/3.json", "t/4.json", "https://me:s3cret@jaeger.example.com"];
    expect(explainLineFor(inputs, { policy: "p" })({ conversation: "a b", file: "t/a/1.json", call: 1 })).toBe(
      "spangate explain t https://jaeger.example.com --policy p --conversation 'a b' --call 1",
    );
  });
});

test("explain stops after 20 calls, and names the others", () => {
  const input = save("stops.jsonl", fileOf(traceOf("c", "mail", "09:00", [...READ, ...times(22, () => SEND_TO_EVE)])));
  const { stdout } = spangate("explain", input, ["--conversation", "c"]);
  expect(stdout.match(/^Call \d+/gm)).toHaveLength(20);
  expect(stdout).toContain("Not allowed either: call 21, 22.");
});

describe("explain --line", () => {
  const printed = () => JSON.parse(spangate("replay", small, ["--json", "--stopped"]).stdout);

  test.each([
    ["a printed line after a log's prefix", () => `pod-1 | ${JSON.stringify(printed())}`],
    ["a line from a server that saw only a part", () => JSON.stringify({ ...printed(), conversation: "x", call: 0 })],
    [
      "a verdict span's attributes",
      () => JSON.stringify({ "gen_ai.conversation.id": stop.id, "spangate.call.number": 2 }),
    ],
  ])("takes %s", (_, line) => {
    expect(spangate("explain", small, ["--line", line()])).toMatchObject({
      stdout: expect.stringMatching(/Call 2, send: block.*to = eve@example.net/s),
      stderr: "",
    });
  });

  test("warns when the verdict differs, and refuses what is no line", () => {
    const line = JSON.stringify({ ...printed(), verdict: "ask" });
    expect(spangate("explain", small, ["--line", line]).stderr).toContain("the line says ask, and this says block");
    expect(spangate("explain", small, ["--line", "listening"])).toMatchObject({ status: 2, stdout: "" });
    expect(spangate("explain", small).stderr).toContain("--conversation <id> or --line");
  });
});

describe("explain --graph", () => {
  function graphFrom(input: string, id: string, name = "graph.gexf") {
    const { stderr, status } = spangate("explain", input, ["--conversation", id, "--graph", join(folder, name)]);
    expect(status, stderr).toBe(0);
    const text = readFileSync(join(folder, name), "utf8");
    const graph = name.endsWith(".json") ? MultiDirectedGraph.from(JSON.parse(text)) : parse(MultiDirectedGraph, text);
    const path = graph.filterEdges((_, { onPath }) => onPath);
    const labelOf = (node: string) => graph.getNodeAttribute(node, "label");
    return {
      graph,
      text,
      stderr,
      path: path.map((edge) => [...graph.extremities(edge).map(labelOf), graph.getEdgeAttribute(edge, "label")]),
    };
  }

  test.each(["graph.gexf", "graph.json"])("marks the stopped call's path in %s, and holds no content", (name) => {
    const { graph, text, path } = graphFrom(small, "c1", name);
    expect(path).toEqual([["#3 result of read", "#8 call 2, send: block", "identifier (email)"]]);
    expect(graph.mapNodes((_, { verdict }) => verdict).filter(Boolean)).toEqual(["allow", "allow", "block"]);
    expect(text).not.toMatch(/eve@|ann@/);
  });

  test("keeps the path of a long conversation, and says how much it left out", () => {
    const { graph, path, stderr } = graphFrom(long, "long");
    expect(path).toEqual([["#3 result of read", "#1805 call 601, send: block", "identifier (email)"]]);
    expect(graph.order).toBe(1000);
    expect(graph.size).toBeLessThan(12_000);
    expect(stderr).toContain("the graph leaves out 807 events");
  });

  test("spells out what XML can't hold", () => {
    const odd = traceOf(ODD, "mail", "09:00", [...READ, ...turn(ODD, {})]);
    const { graph, text } = graphFrom(save("odd-graph.jsonl", fileOf(odd)), odd.id);
    expect(text).toMatch(/^[ -~\n]+$/);
    expect(graph.getNodeAttribute("5", "name")).toBe(String.raw`\u001b[31m<&">\u0000\uffff\ud800`);
  });

  test("refuses a format that it doesn't write", () => {
    const flags = ["--conversation", "c1", "--graph", join(folder, "graph.graphml")];
    expect(spangate("explain", small, flags)).toMatchObject({ status: 2, stderr: expect.stringContaining(".gexf") });
  });
});
