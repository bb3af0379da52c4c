import type { Json } from "../content/json.js";
import { isPlainName } from "../identifiers/display-name.js";
import { parseEmail } from "../identifiers/email.js";

const ADDRESS_KEY = /^(?:(?:e[_-]?)?mail(?:[_-]?address)?|address)$/i;
const NAME_KEY = /^(?:(?:display|full|first|last|given|family)[_-]?)?name$/i;

/** A record's members without the name in `{ name, email }`, which like the one in `Name <email>` needs no origin. */
export function withoutContactName(record: Readonly<Record<string, Json>>): [key: string, value: Json][] {
  const fields = Object.entries(record);
  const isContact = fields.some(
    ([key, value]) => ADDRESS_KEY.test(key) && typeof value === "string" && parseEmail(value.trim()),
  );
  const isName = (key: string, value: Json): boolean =>
    isContact && NAME_KEY.test(key) && typeof value === "string" && isPlainName(value.trim(), true);
  return fields.filter(([key, value]) => !isName(key, value));
}
