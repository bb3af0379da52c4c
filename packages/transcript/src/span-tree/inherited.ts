/**
 * Makes a function that gives what an item inherits down its chain of parents, such as the nearest span that has a link.
 * `pass` gets an item and what its parent has. Each item is worked out once, so a long chain takes linear time.
 */
export function inherited<Item, Value>(
  parentOf: (item: Item) => Item | undefined,
  pass: (item: Item, above: Value | undefined) => Value | undefined,
): (item: Item) => Value | undefined {
  const known = new Map<Item, Value | undefined>();
  return (item) => {
    const chain = new Set<Item>();
    let at: Item | undefined = item;
    for (; at && !known.has(at) && !chain.has(at); at = parentOf(at)) chain.add(at);
    // In damaged data parents may form a cycle. It is followed once, and the result depends on where it was entered.
    const isCycle = at !== undefined && chain.has(at);
    let value = at && known.get(at);
    for (const each of [...chain].reverse()) {
      value = pass(each, value);
      if (!isCycle) known.set(each, value);
    }
    return value;
  };
}
