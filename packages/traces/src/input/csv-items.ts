import { decodeJson, type Json, LIMITS } from "../../../core/src/index.js";
import type { FileItem } from "./file-item.js";

/** Three or more names at the start of a file. Excel may put `sep=;` above them, and pandas leaves the first empty. */
const HEADER = /^(?:sep=.)?[\r\n]*("?[\w. -]*"?([,;\t]) ?(?:"?[a-z][\w. -]*"?\2 ?)+"?[a-z].*)/i;
/** The columns of Langfuse's observations and traces, and of MLflow's `search_traces()`, without `_`. */
const KNOWN_COLUMNS = [
  ["id", "type", "starttime"],
  ["id", "timestamp", "tags"],
  ["traceid", "trace"],
  ["traceid", "spans"],
  ["requestid", "spans"],
];

/** The delimiter of a table that starts so, and whether its columns are those of an export that is read. */
export function tableAt(start: string): { readonly delimiter: string; readonly isKnown: boolean } | undefined {
  const [, header = "", delimiter] = HEADER.exec(start) ?? [];
  if (delimiter === undefined) return undefined;
  const names = header.split(delimiter).map((name) => name.replace(/[^a-z]/gi, "").toLowerCase());
  return { delimiter, isKnown: KNOWN_COLUMNS.some((columns) => columns.every((name) => names.includes(name))) };
}

/** Each row as an object of its cells that aren't empty, under names in lower case. */
export async function* csvItems(texts: AsyncIterable<string>, delimiter: string): AsyncIterable<FileItem[]> {
  const { CsvError, parse } = await import("csv-parse");
  const items: FileItem[] = [];
  let columns: readonly string[] | undefined;
  let line = 1;
  const parser = parse({
    delimiter,
    bom: true,
    ltrim: true,
    record_delimiter: ["\r\n", "\n", "\r"],
    // Older releases of Langfuse escape the quotes in some cells as JSON does.
    relax_quotes: true,
    relax_column_count: true,
    max_record_size: LIMITS.recordSize,
    on_record(cells: string[], { lines }) {
      const isBlank = cells.every((cell) => cell.trim() === "") || /^sep=/.test(cells[0] ?? "");
      if (!isBlank && columns) items.push({ line, ...rowOf(columns, cells) });
      else if (!isBlank) columns = cells.map((name) => name.trim().toLowerCase().replace(/[ -]/g, "_"));
      line = lines + 1;
      return null;
    },
  });
  // Each write's callback gets the error too.
  parser.on("error", () => {}).resume();
  const done = (start: (settle: (error?: Error | null) => void) => void) => new Promise<unknown>(start);
  let error: unknown;
  for await (const text of texts) {
    error = await done((settle) => parser.write(text, settle));
    yield items.splice(0);
    if (error) break;
  }
  error ||= await done((settle) => parser.end(settle));
  if (error instanceof CsvError) items.push({ line, cause: causeOf(error.code) });
  else if (error) throw error;
  yield items;
}

function rowOf(columns: readonly string[], cells: readonly string[]): { value: Json } | { cause: string } {
  if (cells.length < columns.length || cells.slice(columns.length).some(Boolean))
    return { cause: `this row has ${cells.length} cells, and the header has ${columns.length}` };
  const filled = columns.flatMap((name, at) => (cells[at] ? [[name, withoutQuotes(cells[at])] as const] : []));
  return { value: Object.fromEntries(filled) };
}

/** Langfuse may write a cell as a JSON string. */
function withoutQuotes(cell: string): Json {
  return (cell.startsWith('"') ? decodeJson(cell) : undefined) ?? cell;
}

/** The parser's own message may quote a cell. */
function causeOf(code: string): string {
  return code === "CSV_QUOTE_NOT_CLOSED"
    ? "the row that starts here is cut off"
    : "not valid CSV, so the rest was left out";
}
