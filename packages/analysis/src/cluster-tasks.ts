import {
  bytesOf,
  emit,
  type GroupOptions,
  InputError,
  type InputFile,
  InputWarnings,
  isUrl,
  listFiles,
  Remarks,
  readFile,
  recordsOf,
  Scatter,
  type Sink,
  STAGES,
  type Stage,
} from "../../traces/src/index.js";
import type { AnalysisOptions } from "./statistics/analysis-options.js";
import type { Summary } from "./statistics/summary.js";
import { type PartialSummary, SummaryAccumulator } from "./statistics/summary-accumulator.js";

// What comes before and after the stages when a cluster runs them.

/** A file and its place in the input, counted from 1. */
export interface Share extends InputFile {
  readonly place: number;
}

export interface Job {
  readonly files: readonly Share[];
  readonly stages: readonly Omit<Stage, "run">[];
}

export function planJob(inputs: readonly string[], sink: Sink): Job {
  const refuse = (file?: string) => new InputError("a cluster reads only files that every worker can open", { file });
  if (inputs.some(isUrl)) throw refuse();
  const scatter = new Scatter(sink);
  const warnings = new InputWarnings(({ message }) => scatter.warning(message));
  const files = listFiles(inputs, (file, cause) => warnings.add(cause, { file }));
  const pipe = files.find(({ bytes }) => bytes === undefined);
  if (pipe) throw refuse(pipe.path);
  return {
    files: files.map((file, index) => ({ ...file, place: index + 1 })),
    stages: STAGES.map(({ name, reads }) => ({ name, reads })),
  };
}

export async function readShare(file: Share, sink: Sink, options: GroupOptions): Promise<void> {
  // A worker that lacks the file must fail, or the report would depend on where a task ran.
  if (listFiles([file.path], () => {})[0]?.path !== file.path)
    throw new InputError("this worker doesn't have the file", { file: file.path });
  const scatter = new Scatter(sink, options, file.place);
  const warnings = new InputWarnings(({ message }) => scatter.warning(message));
  const bytes = bytesOf(file, () => {});
  for await (const batch of readFile(file.path, bytes, warnings)) {
    for (const found of batch) {
      if ("steps" in found) scatter.run(found);
      else scatter.span(found);
    }
  }
  scatter.end();
}

/** From `conversation` records, in any order, to one remark. */
export async function summarize(lines: AsyncIterable<string>, sink: Sink, options: AnalysisOptions): Promise<void> {
  const accumulator = new SummaryAccumulator(options);
  let conversations = 0;
  for await (const line of lines) {
    for (const { value } of recordsOf<"conversation">([line])) accumulator.add(value);
    conversations++;
  }
  emit(sink, "remark", { key: "", order: "", value: { summary: accumulator.toJSON(), conversations } });
}

/** From all the `remark` records, sorted, to what `analyze` gives. */
export function mergeRemarks(lines: Iterable<string>, options: AnalysisOptions): Summary {
  const accumulator = new SummaryAccumulator(options);
  const warnings = new InputWarnings();
  const remarks = new Remarks();
  let conversations = 0;
  for (const { value } of recordsOf<"remark">(lines)) {
    if ("summary" in value) {
      accumulator.merge(value.summary as PartialSummary);
      conversations += value.conversations;
    } else if ("warning" in value) warnings.add(value.warning, {});
    else remarks.add(value);
  }
  if (conversations === 0) throw remarks.nothingRead(warnings);
  return accumulator.summary([...warnings.list(), ...remarks.warnings()]);
}
