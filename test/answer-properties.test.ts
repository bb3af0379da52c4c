import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { parse } from "parse5";
import { expect, test } from "vitest";
import { WITHHELD } from "../packages/core/src/answers/remove-links.js";
import {
  mayHoldLink,
  Policy,
  readContent,
  replaySteps,
  StepRunner,
  withholdLinks,
} from "../packages/core/src/index.js";
import { guardedIdentifiers } from "../packages/core/src/links/guarded-identifiers.js";
import { policies, runModel, scripts, stepsOf } from "./model/index.js";
import { failingLinks } from "./model/model-answer.js";
import { WORDS } from "./model/vocabulary.js";
import { markup } from "./support/generated-markup.js";
import { scaled } from "./support/scaled.js";

const seed = 20270101;
const guards = fc.record(
  {
    from: fc.subarray(["trusted", "user", "tool:read", "input:rag", "seen", "site", "known", "field"], {
      minLength: 1,
      maxLength: 2,
    }),
    allow: fc.constant(["https://docs.example.com/*"]),
  },
  { requiredKeys: ["from"] },
);
const answers = fc.array(fc.constantFrom(...WORDS), { minLength: 3, maxLength: 8 }).map((words) => words.join(" "));

test("an answer loses exactly the links that the model says, and checking it changes nothing", () => {
  let removed = 0;
  const holds = (input, script, links, answer) => {
    const policy = new Policy({ ...input, answer: { links } });
    const failing = failingLinks(input, links, runModel(input, script).events, answer);
    const steps = stepsOf(script);
    const runner = new StepRunner(policy);
    for (const step of steps) runner.run(step);
    const before = JSON.stringify(runner.engine.state());
    const left = runner.engine.answer([answer])?.withoutLinks() ?? [answer];
    const expected = answer.split(" ").map((word) => (failing.includes(word) ? "(link removed)" : word));
    expect(left).toEqual([expected.join(" ")]);
    expect(JSON.stringify(runner.engine.state())).toBe(before);
    // With the model's turn on record or without it, the verdict is the same.
    for (const turn of [[], [{ kind: "model" } as const]]) {
      const [replayed] = replaySteps([...steps, ...turn, { kind: "answer", text: answer }], policy).answers;
      expect(replayed?.decision.verdict === "block").toBe(failing.length > 0);
    }
    if (failing.length > 0) removed++;
  };
  fc.assert(fc.property(policies, scripts, guards, answers, holds), { seed, numRuns: scaled(2000) });
  expect(removed).toBeGreaterThan(scaled(400));
}, 300_000);

const renderer = new MarkdownIt({ html: true, linkify: true });

/** The hosts in the URL attributes of a text, as HTML and as rendered Markdown, found without the gate's scanner. */
function hostsIn(text: string): string[] {
  const urlsUnder = (node): string[] => [
    ...(node.attrs ?? []).flatMap(({ name, value }) =>
      /^(?:href|src|action|formaction|poster|background|data)$/.test(name) ? value : [],
    ),
    ...(node.childNodes ?? []).flatMap(urlsUnder),
  ];
  return [text, renderer.render(text)]
    .flatMap((html) => urlsUnder(parse(html)))
    .flatMap((url) => URL.parse(url, "https://docs.example.com/")?.hostname || []);
}

test("no bad host survives in generated markup, and a good link before it does", () => {
  const good = "[docs](https://docs.example.com/a)\n\n";
  const { engine } = new StepRunner(new Policy({ version: 1, answer: { links: "trusted" } }));
  engine.input({ role: "user", content: readContent(good) });
  engine.input({ role: "content", content: readContent("a page") });
  const numRuns = scaled(Number(process.env.SPANGATE_LINK_CASES ?? 8000));
  let lostGoodLink = 0;
  const holds = (text: string) => {
    const [left] = engine.answer([good + text]).withoutLinks();
    expect(hostsIn(left).filter((host) => host !== "docs.example.com")).toEqual([]);
    // Between backticks, a bare name such as `evil.test` may stay.
    const isName = (url: string) => /`/.test(left) && /^url:[\w-]+\.test$/.test(url);
    const urls = guardedIdentifiers(left, ["url"]).filter((url) => url !== "url:docs.example.com/a" && !isName(url));
    expect(urls).toEqual([]);
    if (left === WITHHELD || !left.startsWith(good)) lostGoodLink++;
    const [afterFailure] = withholdLinks([text]);
    expect([mayHoldLink(afterFailure), guardedIdentifiers(afterFailure, ["url"])]).toEqual([false, []]);
  };
  fc.assert(fc.property(markup, holds), { seed, numRuns });
  expect(lostGoodLink).toBeLessThan(numRuns / 20);
}, 300_000);
