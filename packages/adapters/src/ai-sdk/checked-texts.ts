import type { AnswerPart } from "./answer-sources.js";

/** Gives an answer's blocks of text back without the links that fail. */
type Check = (texts: readonly string[]) => string[];
type TextPart = AnswerPart & { readonly text?: string; readonly delta?: string };

export function withCheckedTexts<Part extends TextPart>(content: readonly Part[], check: Check): Part[] {
  const texts = check(content.flatMap((part) => (part.type === "text" ? (part.text ?? "") : [])));
  return content.map((part) => (part.type === "text" ? { ...part, text: texts.shift() } : part));
}

interface Block {
  text: string;
}

interface StreamCheck {
  readonly check: Check;
  /** Called when the first text arrives. True if a link may have to be removed, so that the stream must be held. */
  mustHold(): boolean;
  /** Called if a link fails in text that has already been passed on. */
  tooLate(): void;
}

/**
 * Holds a stream back from its first text until the answer ends, because a client loads an image as soon as its link
 * arrives, and a later chunk can turn earlier text into a link. The parts keep their order.
 */
export function checkStreamedTexts<Chunk extends TextPart>({
  check,
  mustHold,
  tooLate,
}: StreamCheck): TransformStream<Chunk, Chunk> {
  const blocks: Block[] = [];
  /** By their ids, which a provider may use again after a block has ended. */
  const open = new Map<string | undefined, Block>();
  const held: { readonly part: Chunk; readonly block: Block | undefined }[] = [];
  let holds: boolean | undefined;
  const release = (controller: TransformStreamDefaultController<Chunk>): void => {
    const ended = blocks.splice(0);
    const checked = ended.length > 0 ? check(ended.map(({ text }) => text)) : [];
    const changed = new Map(ended.flatMap((block, at) => (checked[at] === block.text ? [] : [[block, checked[at]]])));
    if (!holds && changed.size > 0) tooLate();
    for (const { part, block } of held.splice(0)) {
      const isChanged = block && changed.has(block);
      controller.enqueue(isChanged ? { ...part, delta: changed.get(block) } : part);
      // The first delta has carried the block's whole new text, so its later deltas are empty.
      if (isChanged) changed.set(block, "");
    }
    open.clear();
  };
  const addToBlock = ({ id, delta = "" }: Chunk): Block => {
    const block = open.get(id) ?? { text: "" };
    if (!open.has(id)) blocks.push(block);
    open.set(id, block);
    block.text += delta;
    return block;
  };
  return new TransformStream({
    transform(part, controller) {
      const block = part.type === "text-delta" ? addToBlock(part) : undefined;
      if (block) holds ??= mustHold();
      if (part.type === "text-end") open.delete(part.id);
      if (part.type === "finish") release(controller);
      if (holds && blocks.length > 0) held.push({ part, block });
      else controller.enqueue(part);
    },
    flush: release,
  });
}
