// Runs inside vitest's worker, beside the code under test, which can reach vitest's state through globals.
// So vitest's word is not taken for a pass: a test earns a proof only when its own function returns while assertions
// still work, and a control test that must fail runs with the rest. main.mjs checks both.
import { randomUUID } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { chai, expect, TestRunner, test, vi } from "vitest";
import { proofOf } from "./proof.mjs";

const { getTestFn } = TestRunner;

/** For a `toThrow` that failed, the stack of the error that was thrown instead. It leads to the student's own line. */
const origins = new WeakMap();

chai.util.overwriteMethod(
  chai.Assertion.prototype,
  "throws",
  (original) =>
    function (...args) {
      // After `rejects` the subject is the error itself. Otherwise it is the function that should throw.
      const subject = chai.util.flag(this, "object");
      let thrown = subject;
      if (typeof subject === "function") {
        chai.util.flag(this, "object", () => {
          try {
            return subject();
          } catch (error) {
            thrown = error;
            throw error;
          }
        });
      }
      try {
        return original.apply(this, args);
      } catch (failure) {
        origins.set(
          failure,
          String(thrown?.stack)
            .match(/\n +at .*/g)
            ?.join("") ?? "",
        );
        throw failure;
      }
    },
);

export default class LabRunner extends TestRunner {
  #secret;
  #functions = new Map();

  async importFile(placeholder, kind) {
    const jobFile = placeholder.replace(/\.js$/, ".json");
    const { source, testFile, secret } = JSON.parse(readFileSync(jobFile, "utf8"));
    rmSync(jobFile);
    this.#secret = secret;
    // A worker may have served another variant.
    vi.useRealTimers().unstubAllEnvs().unstubAllGlobals().resetModules();
    process.env.LAB_SOURCE = source;
    lockMatchers();
    await super.importFile(testFile, kind);
    test(proofOf(secret, "control"), () => expect(randomUUID()).toBe(randomUUID()));
  }

  onBeforeRunFiles(tasks) {
    for (const task of tasks) {
      if (task.tasks) this.onBeforeRunFiles(task.tasks);
      else this.#functions.set(task, getTestFn(task));
    }
  }

  async runTask(task) {
    try {
      await this.#functions.get(task)();
    } catch (error) {
      // vitest counts an assertion when it starts, so one that failed is in the count.
      task.meta.checksPassed = expect.getState().assertionCalls - (error?.name === "AssertionError" ? 1 : 0);
      if (origins.has(error)) error.stack += origins.get(error);
      throw error;
    }
    if (!task.result.errors?.length && (await assertionsStillFail())) task.meta.proof = proofOf(this.#secret, task.id);
  }
}

/** Vitest defines these two again for each `expect` that a test takes from its context. */
const REDEFINED = ["toSatisfy", "toBeOneOf"];

/** After this, `expect.extend` can add a matcher but not replace one. */
function lockMatchers() {
  const { prototype } = chai.Assertion;
  for (const [name, property] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (REDEFINED.includes(name)) continue;
    Object.defineProperty(prototype, name, { configurable: false, ...("value" in property && { writable: false }) });
  }
}

async function assertionsStillFail() {
  const [one, other] = [randomUUID(), randomUUID()];
  const controls = [
    () => expect(one).toBe(other),
    () => expect({ value: one }).toEqual({ value: other }),
    () => expect({ value: one }).toMatchObject({ value: other }),
    () => expect(one).toContain(other),
    () => expect(one).toMatch(new RegExp(other)),
    () => expect(Promise.reject(new Error(one))).rejects.toThrow(other),
  ];
  for (const control of controls) {
    try {
      await control();
      return false;
    } catch {
      // As it should.
    }
  }
  return true;
}
