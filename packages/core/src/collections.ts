export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

export function asList<Item>(value: Item | Item[] | undefined): Item[] {
  return value === undefined ? [] : Array.isArray(value) ? [...value] : [value];
}

/** What the map has under this key. `make` fills it in the first time. */
export function keptIn<Key, Value>(
  map: { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  key: Key,
  make: () => NoInfer<Value>,
): Value {
  const kept = map.get(key);
  if (kept !== undefined && kept !== null) return kept;
  const made = make();
  map.set(key, made);
  return made;
}

/** A member that isn't inherited. A model or a client may have chosen the key, which could be `constructor`. */
export function own<Value>(holder: Readonly<Record<string, Value>> | undefined, key: string): Value | undefined;
export function own(holder: unknown, key: string | number): unknown;
export function own(holder: unknown, key: string | number): unknown {
  return typeof holder === "object" && holder !== null && Object.hasOwn(holder, key)
    ? Reflect.get(holder, key)
    : undefined;
}

/** An item after all its ancestors, the oldest first. Parents that form a cycle are followed once. */
export function chainTo<Item>(end: Item, parentOf: (item: Item) => Item | undefined): Item[] {
  const chain = new Set<Item>();
  for (let at: Item | undefined = end; at && !chain.has(at); at = parentOf(at)) chain.add(at);
  return [...chain].reverse();
}

/** How many items at the start of a list `holds` is true of, by binary search. It must be false of all the others. */
export function countLeading<Item>(list: readonly Item[], holds: (item: Item) => boolean): number {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(list[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}
