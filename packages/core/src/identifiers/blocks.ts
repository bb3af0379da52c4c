import { TextSet } from "../text/text-set.js";

const BLOCK_LENGTH = 4096;
/**
 * No URL, UUID or address runs across such a blank. An address can have one only between quotes, as in `"a b"@c.io`.
 */
const SAFE_BLANK = /[ \n](?![^"]{0,66}"@)/g;

/**
 * Cuts a text into blocks of a few pages, which can be scanned one by one. Each is visited once, however often the text
 * repeats it, and until `visit` returns false. A block comes with up to `lookahead` characters after its `length`.
 */
export function forEachBlock(text: string, visit: (block: string, length: number) => boolean, lookahead = 0): void {
  if (text.length <= BLOCK_LENGTH) {
    visit(text, text.length);
    return;
  }
  const seen = new TextSet();
  for (let start = 0; start < text.length; ) {
    SAFE_BLANK.lastIndex = start + BLOCK_LENGTH;
    const end = SAFE_BLANK.test(text) ? SAFE_BLANK.lastIndex : text.length;
    const block = text.slice(start, end + lookahead);
    const isCutShort = end + lookahead > text.length;
    if ((isCutShort || seen.add(block)) && !visit(block, end - start)) return;
    start = end;
  }
}
