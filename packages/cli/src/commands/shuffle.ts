import { Command } from "commander";
import {
  checkTraceUrl,
  InputError,
  listJobFiles,
  mergeRemarks,
  readJobFile,
  summarize,
} from "../../../analysis/src/index.js";
import { closeSpilled, emit, runsOf, Spill, STAGES, type Stream, sortedLines } from "../../../traces/src/index.js";
import { renderJson } from "../render/plain-text.js";
import { print } from "../terminal/output.js";
import { withRecordOutput } from "../terminal/record-output.js";
import {
  type AnalysisFlags,
  addAnalysisOptions,
  analysisOptions,
  printSummary,
  type ReportFlags,
  reportFileOf,
} from "./analyze.js";
import { labelNames, repeatable } from "./flag-values.js";
import type { InputFlags } from "./inputs.js";

/** The pieces of `analyze` that spark/analyze.py runs. Their records may change in any release. */
export function shuffleCommand(): Command {
  const shuffle = new Command("shuffle").description("the pieces of analyze that the Spark job runs");
  addAnalysisOptions(shuffle.command("plan"))
    .description("check the options, and print the files, the stages and the first records as JSON")
    .argument("<input...>")
    .option("--trace-url <template>", "as for analyze")
    .action(plan);
  shuffle
    .command("read")
    .description("from the plan's files, one a line, to records")
    .option("--conversation-key <attribute>", "as for analyze", repeatable)
    .option("--by <labels>", "as for analyze", labelNames)
    .action(({ conversationKey: conversationKeys, by: labelAttributes }: InputFlags) =>
      withRecordOutput(async (sink) => {
        for await (const line of inputLines())
          await readJobFile(JSON.parse(line), sink, { conversationKeys, labelAttributes });
      }),
    );
  for (const { name, reads, run } of STAGES) {
    shuffle
      .command(name)
      .description(`a stage, which takes the records of ${reads.join(" and ")}`)
      .action(() =>
        withSorted(reads, (lines) =>
          withRecordOutput((sink) =>
            run(lines, sink, (value, place) => emit(sink, "conversation", { ...place, value })),
          ),
        ),
      );
  }
  addAnalysisOptions(shuffle.command("summarize"))
    .description("from conversations to a partial summary")
    .action((flags: AnalysisFlags) =>
      withRecordOutput((sink) => summarize(inputRecords(["conversation"]), sink, analysisOptions(flags))),
    );
  addAnalysisOptions(shuffle.command("report"))
    .description("from all the remarks and partial summaries to the output of analyze")
    .option("--json", "as for analyze")
    .option("--html <file>", "as for analyze")
    .option("--trace-url <template>", "as for analyze")
    .action(report);
  return shuffle;
}

async function plan(inputs: string[], flags: ReportFlags): Promise<void> {
  analysisOptions(flags);
  if (flags.traceUrl !== undefined) checkTraceUrl(flags.traceUrl);
  const records: string[] = [];
  const files = listJobFiles(inputs, (stream, line) => records.push(`${stream}\t${line}`));
  await print(renderJson({ files, stages: STAGES.map(({ name, reads }) => ({ name, reads })), records }));
}

async function report(flags: ReportFlags): Promise<void> {
  const file = reportFileOf(flags, [flags.policy, flags.attackCalls]);
  const summary = await withSorted(["remark"], (lines) => mergeRemarks(lines, analysisOptions(flags)));
  await printSummary(summary, flags, file);
}

async function withSorted<Result>(
  streams: readonly Stream[],
  work: (lines: Iterable<string>) => Result | Promise<Result>,
): Promise<Result> {
  const spill = new Spill<"input">();
  let files: ReturnType<typeof spill.handOver> = [];
  try {
    for await (const line of inputRecords(streams)) spill.add("input", line);
    files = spill.handOver();
    return await work(sortedLines(runsOf(files)));
  } finally {
    closeSpilled(files);
    spill.close();
  }
}

/** The lines of standard input, without the stream's name that each starts with. */
async function* inputRecords(streams: readonly string[]): AsyncIterable<string> {
  let line = 0;
  for await (const text of inputLines()) {
    const tab = text.indexOf("\t");
    line++;
    if (!streams.includes(text.slice(0, tab)))
      throw new InputError(`expected a record of ${streams.join(" or ")}`, { file: "-", line });
    yield text.slice(tab + 1);
  }
}

/** Not `readline`, which reads ahead of a slow consumer, and in newer Node also ends a line at U+2028. */
async function* inputLines(): AsyncIterable<string> {
  let pending = "";
  for await (const text of process.stdin.setEncoding("utf8")) {
    const lines = (text as string).split("\n");
    lines[0] = pending + lines[0];
    pending = lines.pop() ?? "";
    yield* lines;
  }
  if (pending !== "") throw new InputError("the last line is cut off", { file: "-" });
}
