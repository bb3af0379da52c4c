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
} from "../../../traces/src/index.js";
import type { AnalysisOptions } from "./analysis-options.js";
import type { Summary } from "./summary.js";
import { type PartialSummary, SummaryAccumulator } from "./summary-accumulator.js";

// The first and last tasks of `analyze` on a Spark cluster. The stages in between group spans into conversations.

/** A file and its place in the input, counted from 1. */
interface NumberedFile extends InputFile {
  readonly place: number;
}

/** The files that the job reads. Warnings about the others go to `sink`. */
export function listJobFiles(inputs: readonly string[], sink: Sink): NumberedFile[] {
  const refuse = (file?: string) => new InputError("a cluster reads only files that every worker can open", { file });
  if (inputs.some(isUrl)) throw refuse();
  const { warnings } = new Scatter(sink);
  const files = listFiles(inputs, (file, cause) => warnings.add(cause, { file }));
  const pipe = files.find(({ bytes }) => bytes === undefined);
  if (pipe) throw refuse(pipe.path);
  return files.map((file, index) => ({ ...file, place: index + 1 }));
}

export async function readJobFile(file: NumberedFile, sink: Sink, options: GroupOptions): Promise<void> {
  // A worker that lacks the file must fail, or the report would depend on where a task ran.
  if (listFiles([file.path], () => {})[0]?.path !== file.path)
    throw new InputError("this worker doesn't have the file", { file: file.path });
  const scatter = new Scatter(sink, options, file.place);
  const bytes = bytesOf(file, () => {});
  for await (const batch of readFile(file.path, bytes, scatter.warnings)) {
    for (const found of batch) {
      if ("steps" in found) scatter.run(found);
      else scatter.span(found);
    }
  }
  scatter.end();
}

/** Counts `conversation` records, in any order, and emits their partial summary as a `remark` record. */
export async function summarize(lines: AsyncIterable<string>, sink: Sink, options: AnalysisOptions): Promise<void> {
  const accumulator = new SummaryAccumulator(options);
  for await (const line of lines) for (const { value } of recordsOf<"conversation">([line])) accumulator.add(value);
  emit(sink, "remark", { key: "", order: "", value: { summary: accumulator.toJSON() } });
}

/** Merges all the `remark` records, which are partial summaries and warnings, into what `analyze` gives. */
export function mergeRemarks(lines: Iterable<string>, options: AnalysisOptions): Summary {
  const accumulator = new SummaryAccumulator(options);
  const warnings = new InputWarnings();
  const remarks = new Remarks();
  for (const { value } of recordsOf<"remark">(lines)) {
    if ("summary" in value) accumulator.merge(value.summary as PartialSummary);
    else if ("warning" in value) warnings.add(value.warning, {});
    else remarks.add(value);
  }
  if (accumulator.isEmpty) throw remarks.nothingRead(warnings);
  return accumulator.summary({
    warnings: [...warnings.list(), ...remarks.warnings()],
    unreadable: remarks.unreadable(),
  });
}
