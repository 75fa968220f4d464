import * as z from "zod";
import { type Message, PLAN_START } from "../../solution/src/index.ts";

export * from "../../solution/src/index.ts";

const stepsSchema = z
  .array(z.object({ text: z.string(), status: z.enum(["todo", "doing", "done"]) }))
  .refine((steps) => steps.filter(({ status }) => status === "doing").length <= 1);

/** The plan lives here and not in the conversation, so compaction cannot lose it. */
export class Plan {
  #lines: string[] = [];

  update(steps: unknown): boolean {
    const { data } = stepsSchema.safeParse(steps);
    if (data) this.#lines = data.map(({ status, text }) => `[${status}] ${text}`);
    return data !== undefined;
  }

  attach(messages: readonly Message[]): Message[] {
    const rest = messages.filter(({ role, content }) => role !== "user" || !content.startsWith(PLAN_START));
    return this.#lines.length > 0 ? [...rest, { role: "user", content: PLAN_START + this.#lines.join("\n") }] : rest;
  }
}
