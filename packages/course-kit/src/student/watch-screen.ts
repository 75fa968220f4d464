// What `lab watch` shows, and the run behind it.
import { CourseError } from "../lab/files.ts";
import { type Lab, sourceDir } from "../lab/lab.ts";
import type { Suite } from "../lab/manifest.ts";
import { TestProcess } from "../run/test-process.ts";
import type { Context } from "../ui/ui.ts";
import { observe, showAssessment, showHeading, showWhatFollows } from "./check.ts";
import { hintAtFirstFailure } from "./hint.ts";

/** Shows the result of the latest run only: a new run ends the one before it, even one in an endless loop. */
export class Screen {
  readonly #context: Context;
  readonly #lab: Lab;
  readonly #suite: Suite;
  #running: AbortController | undefined;
  /** Starts while the student types, so that a save does not wait for vitest. */
  #warm: TestProcess | undefined;
  #hintWanted = false;

  constructor(context: Context, lab: Lab, suite: Suite) {
    this.#context = context;
    this.#lab = lab;
    this.#suite = suite;
  }

  async rerun(): Promise<void> {
    const { ui } = this.#context;
    this.#running?.abort();
    const warm = this.#warm;
    this.#warm = undefined;
    const { signal } = (this.#running = new AbortController());
    this.#startPage();
    ui.say("Running the tests…", "正在运行测试…", "dim");
    try {
      const assessment = await observe(this.#context, this.#lab, this.#suite, signal, warm);
      if (ui.terminal.stdout.isTTY) this.#startPage();
      showAssessment(ui, this.#lab, this.#suite, assessment);
      if (assessment.status === "passed") showWhatFollows(ui, this.#lab);
    } catch (error) {
      if (signal.aborted) return;
      this.#showError(error);
    }
    this.#running = undefined;
    if (this.#hintWanted) this.hint();
    else this.#showKeys();
    this.#warm = new TestProcess(this.#lab, { env: ui.terminal.env });
  }

  /** During a run the hint waits, because it is for the test that this run fails first. */
  hint(): void {
    this.#hintWanted = this.#running !== undefined;
    if (this.#hintWanted) return;
    this.#context.ui.line();
    try {
      hintAtFirstFailure(this.#context, this.#lab, this.#suite);
    } catch (error) {
      this.#showError(error);
    }
    this.#showKeys();
  }

  async stop(): Promise<void> {
    this.#running?.abort();
    await this.#warm?.discard();
  }

  #startPage(): void {
    this.#context.ui.clear();
    showHeading(this.#context.ui, this.#lab, this.#suite);
  }

  /** A file may vanish in the middle of a save, so no error ends the watch. */
  #showError(error: unknown): void {
    const { ui } = this.#context;
    ui.line(error instanceof CourseError ? ui.pick(error.text) : String(error), "red");
  }

  #showKeys(): void {
    const dir = this.#context.ui.shownPath(sourceDir(this.#lab, "starter"));
    this.#context.ui.say(`\nWatching ${dir}`, `\n正在监听 ${dir}`, "dim");
    this.#context.ui.say(
      "h hint · r rerun · n next lesson · q quit",
      "h 提示 · r 重新运行 · n 下一课 · q 退出",
      "bold",
    );
  }
}
