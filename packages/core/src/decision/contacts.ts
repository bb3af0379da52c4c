import type { Json } from "../content/json.js";
import { isPlainName } from "../identifiers/display-name.js";
import { parseEmail } from "../identifiers/email.js";

const ADDRESS_KEY = /^(?:(?:e[_-]?)?mail(?:[_-]?address)?|address)$/i;
const NAME_KEY = /^(?:(?:display|full|first|last|given|family)[_-]?)?name$/i;

/** Whether a field is the name in `{ name, email }`, which like the one in `Name <email>` needs no origin. */
export function isNameBesideAddress(record: Readonly<Record<string, Json>>, key: string): boolean {
  const name = record[key];
  if (typeof name !== "string" || !NAME_KEY.test(key) || !isPlainName(name.trim(), true)) return false;
  return Object.entries(record).some(
    ([other, address]) => ADDRESS_KEY.test(other) && typeof address === "string" && parseEmail(address.trim()),
  );
}
