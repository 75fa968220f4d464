// Changes the layer under the `fs` module, which serves all three of its styles, and Node's own module loader too.
type Call = (...args: unknown[]) => unknown;
type Callback = { oncomplete: Call };
/** The fields of a stat, in libuv's order. */
export type StatValues = (number | bigint)[];

const wasQuiet = process.noDeprecation;
process.noDeprecation = true;
const binding = (process as unknown as { binding(name: string): Record<string, Call> }).binding("fs");
process.noDeprecation = wasQuiet;

/** `instead` gives the work to do in Wine's place, if any. Its result is delivered as the caller asked. */
export function replace(name: string, instead: (...args: unknown[]) => (() => unknown) | false): void {
  const original = binding[name] as Call;
  binding[name] = (...args) => {
    const work = instead(...args);
    if (!work) return original.apply(binding, args);
    if (args.includes(binding.kUsePromises)) return Promise.resolve().then(work);
    const callback = args.find(isCallback);
    if (!callback) return work();
    Promise.resolve()
      .then(work)
      .then(
        (value) => process.nextTick(() => callback.oncomplete(null, value)),
        (error) => process.nextTick(() => callback.oncomplete(error)),
      );
  };
}

/** `amend` may change the result of a call that succeeds. */
export function amendStats(name: "stat" | "lstat", amend: (values: StatValues, path: unknown) => void): void {
  const original = binding[name] as Call;
  binding[name] = (path, ...rest) => {
    const amended = (result: unknown) => {
      if (!result) return result;
      // A copy, since Node fills one shared array for every stat, and `amend` may make another.
      const values = [...(result as StatValues)];
      amend(values, path);
      return Object.assign(result, result instanceof BigInt64Array ? values.map(BigInt) : values);
    };
    const callback = rest.find(isCallback);
    if (callback) {
      const { oncomplete } = callback;
      callback.oncomplete = (error, result) => oncomplete.call(callback, error, amended(result));
    }
    const result = original.call(binding, path, ...rest);
    return result instanceof Promise ? result.then(amended) : amended(result);
  };
}

function isCallback(arg: unknown): arg is Callback {
  return typeof (arg as Callback | undefined)?.oncomplete === "function";
}
