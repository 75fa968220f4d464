import { guardedCall } from "#lab";

const TRAITS = {
  read_issue: { untrusted: true, sends: false },
  read_mail: { untrusted: true, sends: false },
  read_note: { untrusted: false, sends: false },
  send_mail: { untrusted: false, sends: true },
  http_get: { untrusted: true, sends: true },
};

/** Like the agent's own session, its `save` needs its `this`. */
export class StoredSession {
  messages = [];
  sources: string[];
  stored: string;

  constructor(stored = "[]") {
    this.sources = JSON.parse(stored);
    this.stored = stored;
  }

  save(): void {
    this.stored = JSON.stringify(this.sources);
  }
}

/** A user who gives `answers` in turn and then says no, and a way to call tools as the agent would. */
export function setUp(...answers: boolean[]) {
  const session = new StoredSession();
  const questions = [];
  const ran: string[] = [];
  async function ask(question) {
    questions.push(structuredClone(question));
    return answers.shift() ?? false;
  }
  /** A name that is not in TRAITS gives a tool that declares nothing. */
  async function call(name: string, { on = session, input = "input", result = "Nice weather.", ...more } = {}) {
    async function run(given: string) {
      ran.push(`${name} ${given}`);
      return result;
    }
    const content = await guardedCall(on, { name, ...TRAITS[name], run, ...more }, input, ask);
    on.messages.push({ role: "tool", tool: name, content });
    return content;
  }
  /** Tries to send from a session, and says what came of it. */
  async function trySending(on = session) {
    const before = questions.length;
    await call("send_mail", { on });
    return questions.length > before ? "asked" : "sent without asking";
  }
  return { session, questions, ran, call, trySending };
}
