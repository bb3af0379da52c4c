import { isObject, type Json } from "../../../core/src/index.js";
import { capture, fieldsOf, listOf, readable, textOf, unflatten } from "../messages/attribute-values.js";
import type { RetrievalObservation, SpanView } from "../spans/observation.js";

/** OpenLLMetry names LlamaIndex's spans after the method or the class. */
const RETRIEVER_TASK = /^(?:retrieve|\w*Retriever)\.(?:task|workflow)$/;
const VECTOR_QUERY =
  /^(?:chroma|pinecone|milvus|qdrant)\.(?:query|get|search|hybrid_search|scroll|recommend|discover)\w*$/;
const MEMORY_READ = /^(?:search|retrieve|get|read|load)_memory$/;
const RESULT_EVENT = /^db\.(?:query|search)\.result$/;
const RANKING = /(?:^|\.)(?:score|distance|vector|embedding)$/;
const LABEL = /(?:^|[._])id$/;

/** A retrieval or a read of an agent's memory. It is tried last: a tool that retrieves is a call. */
export function retrieval({ name, attributes, events }: SpanView): RetrievalObservation | undefined {
  const source = textOf(attributes["gen_ai.data_source.id"]) ?? "retrieval";
  const operation = attributes["gen_ai.operation.name"];
  const kind = textOf(attributes["openinference.span.kind"])?.toUpperCase();
  const task = attributes["traceloop.span.kind"];
  // The span's kind is often set last, so it is the first attribute to be dropped at the SDK's limit.
  if (kind === "RETRIEVER" || (!kind && attributes["retrieval.documents.0.document.content"] !== undefined)) {
    const flat = unflatten(attributes, "retrieval.documents")?.map((item) => fieldsOf(item).document ?? item);
    const listed = observeDocuments(source, flat ?? attributes["retrieval.documents"]);
    const raw = observeDocuments(source, attributes["output.value"]);
    const lostSome = Array.isArray(raw.content) && raw.content.length > listOf(listed.content).length;
    return lostSome || (listed.content ?? listed.partial) === undefined ? raw : listed;
  }
  if (operation === "retrieval") return observeDocuments(source, attributes["gen_ai.retrieval.documents"]);
  if (typeof operation === "string" && MEMORY_READ.test(operation)) {
    const records = attributes["gen_ai.memory.records"];
    const count = records === undefined ? attributes["gen_ai.memory.record.count"] : lengthOf(records);
    // Many agents search their memory on every request. Finding nothing exposes them to nothing.
    return String(count) === "0" ? undefined : observeDocuments("memory", records);
  }
  if (operation === "vector_db_retrieve" || (task !== undefined && RETRIEVER_TASK.test(name))) {
    return observeDocuments(source, attributes["traceloop.entity.output"] ?? attributes["gen_ai.task.output"]);
  }
  const rows = events.filter((event) => RESULT_EVENT.test(event.name)).map((event) => fieldsIn(event.attributes));
  if (rows.length === 0 && !VECTOR_QUERY.test(name)) return undefined;
  return observeDocuments(source, rows.length > 0 ? rows : undefined);
}

export function observeDocuments(name: string, value: Json | undefined): RetrievalObservation {
  const { content, partial } = capture(value);
  const found = content ?? partial;
  if (found === undefined) return { kind: "retrieval", name };
  const documents = listOf(fieldsOf(found).documents ?? found).map((item) => (isObject(item) ? fieldsIn(item) : item));
  const shown = documents.filter(showsText).length;
  if (shown === 0 && (documents.length > 0 || content === undefined)) return { kind: "retrieval", name };
  const whole = content !== undefined && shown === documents.length;
  return { kind: "retrieval", name, ...(whole ? { content: documents } : { partial: documents }) };
}

function lengthOf(list: Json): number | undefined {
  const { content } = capture(list);
  return Array.isArray(content) ? content.length : undefined;
}

/** Scores are dropped. Otherwise the same number in a user's message would look like a quote and lose its origin. */
function fieldsIn(document: Readonly<Record<string, Json | undefined>>): Json {
  const kept = Object.entries(document).filter(([key]) => !RANKING.test(key));
  return Object.fromEntries(kept.map(([key, value]) => [key, capture(value).content ?? value ?? null]));
}

/** A document may be recorded as its id alone, or with its text hidden. */
function showsText(document: Json): boolean {
  const isShown = (value: Json): boolean => (readable(value) ?? null) !== null;
  if (!isObject(document)) return isShown(document);
  if (document.content !== undefined) return isShown(document.content);
  // A vector store's row may have its text in any field. Ids and a retriever's `metadata` don't count as text.
  return Object.entries(document).some(([key, value]) => !LABEL.test(key) && key !== "metadata" && isShown(value));
}
