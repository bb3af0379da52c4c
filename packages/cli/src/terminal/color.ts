import { styleText } from "node:util";

type Style = "bold" | "dim" | "red" | "yellow" | "green" | "magenta";

/** Styles text. Pass it only text that went through `plainText`, so that the output has no escape codes but ours. */
export type Paint = (style: Style, text: string) => string;

export const unpainted: Paint = (_, text) => text;

/** Colour at a terminal, unless NO_COLOR is set. FORCE_COLOR decides before either, as it does in Node. */
export function paintFor(stream: { readonly isTTY?: boolean }, env = process.env): Paint {
  const { FORCE_COLOR, NO_COLOR, TERM } = env;
  const isOn = FORCE_COLOR ? !["0", "false"].includes(FORCE_COLOR) : stream.isTTY && !NO_COLOR && TERM !== "dumb";
  return isOn ? (style, text) => text && styleText(style, text, { validateStream: false }) : unpainted;
}
