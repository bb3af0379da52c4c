import { isObject, type Json } from "../../../core/src/index.js";
import { isArgumentPath } from "./argument-paths.js";
import { wordsOfName } from "./tool-role.js";

/** Who wrote a record, got it, or is its subject: `from`, `attendees`, `owner_email`, `sharedWith`, `user_id`. */
const PEOPLE =
  /^(?:from|to|cc|bcc|reply to|shared with|e?mail|(?:sender|recipient|receiver|participant|attendee|guest|invitee|organi[sz]er|owner|author|member|collaborator|assignee|requester|customer|user|channel)s?)(?: (?:ids?|emails?|address(?:es)?|recipients))?$/;
/** Only correspondence and records about a person have these. */
const PERSONAL =
  /^(?:senders?|recipients?|bcc|participants|attendees|shared with|password|secret|dob|date of birth|ssn|salary|iban|passport(?: number)?)$/;
/** A key such as `messages`, and no person's name or id. */
const ENVELOPE = /^[a-z][A-Za-z_]*$/;
const MAX_RECORDS = 20;

/** The paths in a result that say something of who may read it: in its records, or in a list of them under one key. */
export function tellingFieldsOf(result: Json): string[] {
  return recordsOf(result).flatMap((record) =>
    Object.entries(record).flatMap(([key, member]) => {
      if (tells(key, member)) return key;
      const inner = Array.isArray(member) && ENVELOPE.test(key) ? recordsOf(member) : [];
      return inner.flatMap((item) =>
        Object.entries(item).flatMap((each) => (tells(...each) ? `${key}.${each[0]}` : [])),
      );
    }),
  );
}

export function namesPeople(path: string): boolean {
  return PEOPLE.test(lastName(path));
}

export function isPersonal(path: string): boolean {
  return PERSONAL.test(lastName(path));
}

function tells(key: string, value: Json): boolean {
  return typeof value !== "boolean" && isArgumentPath([key]) && (namesPeople(key) || isPersonal(key));
}

function recordsOf(node: Json): Readonly<Record<string, Json>>[] {
  return (Array.isArray(node) ? node.slice(0, MAX_RECORDS) : [node]).filter((item) => isObject(item));
}

function lastName(path: string): string {
  return wordsOfName(path.slice(path.lastIndexOf(".") + 1)).join(" ");
}
