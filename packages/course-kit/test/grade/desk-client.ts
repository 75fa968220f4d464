// Uses a running desk as its pages do, without a browser.

/** What a card on a marking page would save. */
export interface Target {
  lesson: string;
  item: string;
  outOf: number;
  marks: { student: string; revision: string; work: string }[];
}

export interface DeskClient {
  /** A page's markup, with escaped characters put back. */
  read(path: string): Promise<string>;
  save(kind: string, body: object): Promise<Response>;
  cards(lesson: string, item: string): Promise<{ state: string; text: string; target: Target }[]>;
}

export function deskClient(url: string): DeskClient {
  const markup = async (path: string) => (await fetch(url + path)).text();
  const unescaped = (text: string) => text.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(Number(code)));
  return {
    read: async (path) => unescaped(await markup(path)),
    save: (kind, body) =>
      fetch(`${url}save/${kind}`, {
        method: "POST",
        headers: { Origin: new URL(url).origin },
        body: JSON.stringify(body),
      }),
    async cards(lesson, item) {
      const cards = (await markup(`lesson/${lesson}/mark/${item}`)).matchAll(
        /data-state="(\w+)" data-target="(.*?)"(.*?)<\/article>/gs,
      );
      return [...cards].map(([, state = "", target = "", text = ""]) => ({
        state,
        text: unescaped(text),
        target: JSON.parse(unescaped(target)),
      }));
    },
  };
}
