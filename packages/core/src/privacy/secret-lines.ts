import { type Content, readContent } from "../content/content.js";

const MAY_BE_SECRET = [
  // A variable, or a setting with no space in its value.
  /^(?:export |declare -x )?[\w./:-]{1,100}=/,
  /^[\w.-]{1,100} ?[=:] ?[^\s(]+$/,
  // A key or a token alone, or a URL with a password.
  /^[\w+/=.~-]{16,}$/,
  /:\/\/[^\s/@:]{0,100}:[^\s/@]{1,200}@/,
  // A value after a word that names a credential.
  /(?:passw(?:or)?d|secret|token|key|auth)\w{0,20}["']?[\s:=]{1,4}["']?[\w+/=.~-]{8}/i,
];

/**
 * The lines of a command's output that may be credentials. If all of `cat .env; cat src/a.ts` were private, each later
 * edit of that source file would count as copying a secret.
 */
export function secretLines(content: Content): Content {
  if (!content.complete) return content;
  const lines = content.text.split("\n").map((line) => line.trim());
  return readContent(lines.filter((line) => MAY_BE_SECRET.some((pattern) => pattern.test(line))).join("\n"));
}
