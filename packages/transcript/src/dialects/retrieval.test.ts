import { expect, test } from "vitest";
import { observeSpan } from "./dialects.js";

const view = { attributes: {}, events: [], scope: undefined, failed: false, statusMessage: undefined };

test("a vector store's result events are documents, and a write is no retrieval", () => {
  const document = { "db.query.result.id": "a", "db.query.result.document": "Some text" };
  const events = [{ name: "db.query.result", attributes: { ...document, "db.query.result.distance": 0.1 } }];
  expect(observeSpan({ ...view, name: "chroma.query", events })).toEqual({
    kind: "retrieval",
    name: "retrieval",
    content: [document],
  });
  expect(observeSpan({ ...view, name: "chroma.add" })).toBeUndefined();
});
