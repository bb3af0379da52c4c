/** Where something was read. Standard input is the file `-`. */
export interface Place {
  readonly file?: string | undefined;
  /** Counted from 1. */
  readonly line?: number | undefined;
}

/** Input that can't be used at all. The message names the file, the line and the cause. */
export class InputError extends Error {
  override readonly name = "InputError";
  readonly file: string | undefined;
  readonly line: number | undefined;

  constructor(cause: string, place: Place = {}) {
    super(atPlace(cause, place));
    this.file = place.file;
    this.line = place.line;
  }
}

/**
 * The work on the input failed, which is no fault of the file at hand. So it ends the reading, and is never a warning.
 */
export class WorkError extends InputError {}

export function atPlace(cause: string, { file, line }: Place): string {
  if (file === undefined) return cause;
  return `${file === "-" ? "standard input" : file}: ${line === undefined ? "" : `line ${line}: `}${cause}`;
}

const READ_CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "no such file or folder",
  ENOTDIR: "no such file or folder",
  EACCES: "no permission to read it",
  EISDIR: "this is a folder, not a file",
  ELOOP: "a symbolic link that leads to itself",
  Z_BUF_ERROR: "the gzip data is cut off",
  Z_DATA_ERROR: "the gzip data is damaged",
};

/** Why the system couldn't read a file. Any other error is a bug, and is thrown again. */
export function systemCause(error: unknown): string {
  if (error instanceof WorkError) throw error;
  if (error instanceof InputError) return error.message;
  const { code, errno, message } = error as NodeJS.ErrnoException;
  if (code === undefined || errno === undefined) throw error;
  return READ_CAUSES[code] ?? message;
}

const WRITE_CAUSES: Readonly<Record<string, string>> = {
  EISDIR: "this is a folder, not a file",
  EACCES: "no permission",
  EPERM: "no permission",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "a file has reached the size limit",
};

/** Why the system couldn't write a file. `folder` is what the message calls the file's folder. */
export function writeCause(error: unknown, folder: string): string {
  const { code = "", message } = error as NodeJS.ErrnoException;
  return code === "ENOENT" || code === "ENOTDIR" ? `${folder} doesn't exist` : (WRITE_CAUSES[code] ?? message);
}
