import { afterAll, beforeAll, describe } from "vitest";
import { opener, portableOpener } from "../../src/boundary/handles.ts";

const usual = { ...opener };
export const hasDescriptorWalk = opener !== portableOpener;

/** Runs a suite on each walk that this platform has. Both are the real ones; on Linux the portable one is swapped in. */
export function describeOnEachWalk(title: string, suite: () => void) {
  const walks = { ...(hasDescriptorWalk && { descriptor: usual }), portable: portableOpener };
  describe.each(Object.entries(walks))(`${title} (%s walk)`, (_, chosen) => {
    beforeAll(() => void Object.assign(opener, chosen));
    afterAll(() => void Object.assign(opener, usual));
    suite();
  });
}
