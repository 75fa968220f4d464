// `using` needs these two symbols. Before version 24, Node defines them only in its main context, and not in the VM
// contexts where Jest runs a user's tests. These are Node's own values, so its timers can be disposed of there too.

const symbols: { dispose?: symbol; asyncDispose?: symbol } = Symbol;
symbols.dispose ??= Symbol.for("nodejs.dispose");
symbols.asyncDispose ??= Symbol.for("nodejs.asyncDispose");
