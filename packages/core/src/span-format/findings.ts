import type { GuardFinding, ValueFinding } from "../decision/findings.js";

/**
 * One item of `spangate.origins`: JSON that leaves out its defaults, so that a person can read it. It is written by
 * hand because `JSON.stringify` on so small an object takes as long as judging the guard.
 */
export function encodeFinding({ path, present, values, only, allowDigest, sought, besides }: GuardFinding): string {
  let json = `{"path":${quoted(path)}`;
  if (present) json += `,"values":${encodeList(values, encodeValue)}`;
  if (only.length > 0) json += `,"only":${encodeList(only, quoted)}`;
  if (allowDigest) json += `,"allow":${quoted(allowDigest)}`;
  if (sought) json += `,"sought":${encodeList(sought, quoted)}`;
  if (besides !== undefined) json += `,"besides":${quoted(besides)}`;
  return `${json}}`;
}

function encodeValue({ origins, allowed, source, discount }: ValueFinding): string {
  let json = `{"origins":${encodeList(origins, quoted)}`;
  if (allowed) json += `,"allowed":true`;
  if (source !== undefined) json += `,"source":${source}`;
  if (discount !== undefined) json += `,"discount":${quoted(discount)}`;
  return `${json}}`;
}

function encodeList<Item>(items: readonly Item[], encode: (item: Item) => string): string {
  let json = "";
  for (const item of items) json += json === "" ? encode(item) : `,${encode(item)}`;
  return `[${json}]`;
}

function quoted(text: string): string {
  return /^[\w#*,.:{}-]*$/.test(text) ? `"${text}"` : JSON.stringify(text);
}
