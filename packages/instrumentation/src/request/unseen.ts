/** Stands for content that the gate wasn't shown, which may have carried any identifier. */
export const UNSEEN = { [Symbol.toStringTag]: "unseen" };
