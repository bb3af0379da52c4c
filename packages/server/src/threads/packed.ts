import { DefaultDeserializer, DefaultSerializer, deserialize, serialize } from "node:v8";

/** A value as one string, which is small to hold and quick to pass to a thread, however many objects it has. */
export type Packed<Value> = string & { readonly holds?: Value };

/** Values that a thread has written one after another, so that the reader can pause between them. */
export interface PackedList<Item> {
  readonly length: number;
  readonly bytes: Uint8Array;
  readonly holds?: Item;
}

export function pack<Value>(value: Value): Packed<Value> {
  return serialize(value).toString("latin1");
}

export function unpack<Value>(packed: Packed<Value>): Value {
  return deserialize(Buffer.from(packed, "latin1"));
}

/** An object that several items share is written once. */
export function packList<Item>(items: readonly Item[]): PackedList<Item> {
  const writer = new DefaultSerializer();
  writer.writeHeader();
  for (const item of items) writer.writeValue(item);
  return { length: items.length, bytes: writer.releaseBuffer() };
}

export function* unpackList<Item>({ length, bytes }: PackedList<Item>): Iterable<Item> {
  const reader = new DefaultDeserializer(bytes);
  reader.readHeader();
  for (let at = 0; at < length; at++) yield reader.readValue();
}
