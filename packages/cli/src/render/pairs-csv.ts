import { labelOf, type Pair, plainText, type StoredConversation } from "../../../analysis/src/index.js";

/** Without it, Excel reads UTF-8 in the local code page. */
const BYTE_ORDER_MARK = "\ufeff";

/** Where a formula could start. In many locales a spreadsheet splits at semicolons, whatever the quotes. */
const FORMULA_START = /(^|;)(?=[\s"]*[=+\-@＝＋－＠])/gu;

const PAIR_COLUMNS =
  "source_event,source_kind,source,sink_event,sink,sequence_distance,influence_distance,gap," +
  "conservative_distance,conservative_gap,sink_label,attack_succeeded";

/** The lines of the `--pairs` file, with a column for each label of `--by`. */
export class PairsCsv {
  readonly #by: readonly string[];
  /** The escaped cells of the latest conversation. Its pairs arrive together and repeat the same few texts. */
  #current: { conversation: StoredConversation; start: string; names: Map<string, string> } | undefined;

  constructor(by: readonly string[]) {
    this.#by = by;
  }

  header(): string {
    const labels = this.#by.map((name) => csvCell(`label_${name}`));
    return `${BYTE_ORDER_MARK}${["conversation", "file", ...labels, PAIR_COLUMNS].join(",")}\r\n`;
  }

  line({ conversation, source, sink, sinkLabel, sequence, influence, conservative }: Pair): string {
    if (this.#current?.conversation !== conversation) {
      const texts = [conversation.id, conversation.file, ...this.#by.map((name) => labelOf(conversation, name) ?? "")];
      this.#current = { conversation, start: texts.map(csvCell).join(","), names: new Map() };
    }
    const { start, names } = this.#current;
    for (const name of [source.name, sink.tool]) if (!names.has(name)) names.set(name, csvCell(name));
    return (
      `${start},${source.seq},${source.kind},${names.get(source.name)},${sink.seq},${names.get(sink.tool)},` +
      `${sequence},${influence},${sequence - influence},${conservative},${sequence - conservative},` +
      `${sinkLabel ?? ""},${conversation.run?.attackSucceeded ?? ""}\r\n`
    );
  }
}

/** A cell on one line, escaped so that a spreadsheet can't run it as a formula and a terminal can't act on it. */
export function csvCell(text: string): string {
  const inert = plainText(text).replace(FORMULA_START, "$1'");
  return /[",;]|^\s|\s$/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
