// Small helpers for lists and maps.

/** Adds `item` to the list that `map` has for `key`. */
export function addTo<Key, Item>(map: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!map.get(key)?.push(item)) map.set(key, [item]);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Key, Item>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

/** Sets a key in a map that keeps only the `limit` keys that were set last: a least-recently-used cache. */
export function keepRecent<Key, Value>(map: Map<Key, Value>, limit: number, key: Key, value: Value): Value {
  map.delete(key);
  map.set(key, value);
  if (map.size > limit) map.delete(map.keys().next().value as Key);
  return value;
}

/** Windows takes 32,767 characters for a whole command line. Each path also needs room for its quotes and prefix. */
const BATCH_CHARACTERS = 20_000;
const CHARACTERS_BESIDE_A_PATH = 40;

/** Splits paths into lists that each fit one command line. */
export function inBatches(paths: Iterable<string>): string[][] {
  let length = 0;
  const batchOf = (path: string) => Math.floor((length += path.length + CHARACTERS_BESIDE_A_PATH) / BATCH_CHARACTERS);
  return [...groupBy(paths, batchOf).values()];
}
