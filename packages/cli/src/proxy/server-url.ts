import { InputError } from "../../../traces/src/index.js";

/** @throws InputError, which never quotes the text, since that may hold a password or a key. */
export function serverUrl(flag: "--upstream" | "--approver", text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:")
    throw new InputError(`${flag} must be a URL that starts with http:// or https://`);
  if (url.username || url.password)
    throw new InputError(`${flag} must hold no user or password, since anyone on this machine can read a command line`);
  if (flag === "--upstream" && url.search)
    throw new InputError("--upstream must have no query; each request's own is passed on");
  return url;
}
