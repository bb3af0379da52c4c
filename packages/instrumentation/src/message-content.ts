import { type Content, readContent } from "../../core/src/index.js";

/** How providers and frameworks name the parts of a message that hold a file. */
const FILE_TYPE =
  /^(?:input_)?(?:file|image|audio|video|document|media)(?:_url|_file)?$|^(?:text-plain|blob|resource)$/;
/** Gemini's and Bedrock's parts have no type, only a field of such a name. */
const FILE_FIELD = /^(?:inline_?data|file_?data|image|document|video|audio)$/i;

/** Splits what a host passes as a message into its own text and the kinds of the files that are attached to it. */
export function splitMessage(message: unknown): { content: Content; attachments: string[] } {
  // Text stays text, even if it spells such a part in JSON.
  if (typeof message === "string") return { content: readContent(message), attachments: [] };
  const attachments: string[] = [];
  const content = readContent(message, (part) => {
    // A message that is nothing but bytes is text, if it can be read as that.
    const kind = part === message && ArrayBuffer.isView(part) ? undefined : kindOfFile(part);
    return kind !== undefined && attachments.push(kind) > 0;
  });
  if (content.files.length > 0) attachments.push("file");
  return { content, attachments: [...new Set(attachments)] };
}

function kindOfFile(part: object): string | undefined {
  const isStream = Symbol.asyncIterator in part;
  if (ArrayBuffer.isView(part) || part instanceof ArrayBuffer || part instanceof Blob || isStream) return "file";
  const { type, mediaType, mimeType, contentType }: Record<string, unknown> = Object(part);
  if (typeof type === "string" && FILE_TYPE.test(type)) return type;
  if (type !== "text" && typeof (mediaType ?? mimeType ?? contentType) === "string" && !("text" in part)) return "file";
  const [field, another] = Array.isArray(part) ? [] : Object.keys(part);
  return field !== undefined && another === undefined && FILE_FIELD.test(field) ? "file" : undefined;
}
