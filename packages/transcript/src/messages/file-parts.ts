import { type Content, DATA_URL, readContent, TEXT_SEPARATOR } from "../../../core/src/index.js";

// How providers and frameworks name the parts of a message that hold a file, and their fields.

export const FILE_TYPE =
  /^(?:input_)?(?:file|image|audio|video|document|media)(?:_url|_file)?$|^(?:text-plain|blob|resource|container_upload|search_result)$/;
const MEDIA_TYPE_FIELD = /^(?:media|mime|content)_?type$/i;
const PAYLOAD_FIELD =
  /^(?:data|bytes|base64|blob|ur[il]|source|resource|(?:input_)?(?:file|image|audio|video)(?:_?(?:id|url|data|file))?)$/i;
/** Gemini's and Bedrock's parts have no type, only an object in a field of such a name. */
const FILE_FIELD = /^(?:inline_?data|file_?data|image(?:_url)?|document|video|audio|media)$/i;
/** Some messages list their files beside their text. */
const FILE_LIST_FIELD = /^(?:images|(?:experimental_)?attachments)$/;
/** Where a message has its own text. */
const TEXT_FIELDS = ["content", "text", "message", "prompt"];

/** Splits what a host passes as a message into its own text and the kinds of the files that are attached to it. */
export function splitMessage(message: unknown): { content: Content; attachments: string[] } {
  // Text stays text, even if it spells such a part in JSON. So do bytes that can be read as text.
  if (typeof message === "string" || ArrayBuffer.isView(message)) {
    const content = readContent(message);
    return { content, attachments: typeof message !== "string" && !content.complete ? ["file"] : [] };
  }
  const kinds = new Set<string>();
  const attached = new Set<unknown>();
  const content = readContent(message, (part) => {
    if (!attached.has(part) && !isFile(part)) {
      for (const member of attachedIn(part)) attached.add(member);
      return false;
    }
    const { type } = Object(part);
    kinds.add(typeof type === "string" && FILE_TYPE.test(type) ? type : "file");
    return true;
  });
  if (content.text.split(TEXT_SEPARATOR).some((text) => DATA_URL.test(text))) kinds.add("file");
  return { content, attachments: [...kinds] };
}

export function isFile(part: object): boolean {
  if (ArrayBuffer.isView(part) || part instanceof ArrayBuffer || part instanceof Blob || Symbol.asyncIterator in part)
    return true;
  const fields: Record<string, unknown> = Array.isArray(part) ? {} : Object(part);
  const keys = Object.keys(fields);
  const isTyped = FILE_TYPE.test(String(fields.type ?? fields.kind)) || keys.some((key) => MEDIA_TYPE_FIELD.test(key));
  // A host's own `{ type: "document", action: "share" }` holds no file.
  if (isTyped && keys.some((key) => PAYLOAD_FIELD.test(key))) return true;
  if (FILE_TYPE.test(String(fields.type)) && ("content" in fields || "text" in fields)) return true;
  // In `{ text, image }` only the image is attached.
  return !hasText(part) && keys.length <= 2 && keys.some((key) => isFileField(key, fields[key]));
}

function isFileField(key: string, value: unknown): boolean {
  return FILE_FIELD.test(key) && value instanceof Object;
}

function hasText(message: object): boolean {
  return TEXT_FIELDS.some((field) => field in message);
}

/**
 * The members that count as attachments because of where they stand. In a list with a text part, that is every other
 * kind of part.
 */
function attachedIn(parent: object): unknown[] {
  if (Array.isArray(parent)) return parent.some(isTextPart) ? parent.filter((part) => !isTextPart(part)) : [];
  return hasText(parent) ? filesBesideText(parent) : [];
}

/** The files of a message such as `{ content, images }`. */
export function filesBesideText(message: object): unknown[] {
  const fields = Object.entries(message);
  return fields.flatMap(([key, member]) => {
    if (isFileField(key, member)) return fields.length <= 2 || isUpload(member) ? [member] : [];
    if (!Array.isArray(member)) return [];
    if (key === "files") return member.filter(isUpload);
    return FILE_LIST_FIELD.test(key) && member.length > 0 ? [member] : [];
  });
}

/**
 * Whether an item of `files` has content. One with only a name is a file that the user picked, which is the user's own
 * word.
 */
function isUpload(file: unknown): boolean {
  const keys = file instanceof Object ? Object.keys(file) : [];
  return keys.some((key) => TEXT_FIELDS.includes(key) || PAYLOAD_FIELD.test(key) || MEDIA_TYPE_FIELD.test(key));
}

function isTextPart(part: unknown): boolean {
  const { type, text } = Object(part);
  return (type === "text" || type === "input_text") && typeof text === "string";
}
