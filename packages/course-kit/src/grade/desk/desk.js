// Runs in the browser: saves each change at once, and lets a class be marked from the keyboard.
const words = JSON.parse(document.body.dataset.words);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);

// Saving. Requests go one at a time, because each needs the revision that the one before it returned.

const TYPING_PAUSE_MS = 400;
const unsaved = new Set();
const typing = new Map();
let queue = Promise.resolve();
let pending = 0;

/** `request` is called when its turn comes, and `done` is given the new revisions. */
function save(element, kind, request, done) {
  clearTimeout(typing.get(element));
  typing.delete(element);
  pending++;
  byId("status").textContent = words.saving;
  queue = queue.then(async () => {
    const { error, revisions } = await post(kind, request());
    element.classList.toggle("unsaved", Boolean(error));
    if (error) {
      unsaved.add(element);
      byId("alert").textContent = words.failed + error;
    } else {
      unsaved.delete(element);
      done(revisions);
    }
    byId("alert").hidden = unsaved.size === 0;
    if (--pending > 0) return;
    byId("status").textContent = unsaved.size > 0 ? words.failed : words.saved;
    if (!error) await refreshTotals().catch(() => {});
  });
  return queue;
}

async function post(kind, body) {
  try {
    const headers = { "Content-Type": "application/json" };
    return await (await fetch(`save/${kind}`, { method: "POST", headers, body: JSON.stringify(body) })).json();
  } catch {
    return { error: words.offline };
  }
}

function whenTypingPauses(element, action) {
  clearTimeout(typing.get(element));
  typing.set(element, setTimeout(action, TYPING_PAUSE_MS));
  byId("status").textContent = words.saving;
}

/** Totals are worked out by the server alone, so they are taken from a fresh copy of the page. */
async function refreshTotals() {
  if (!document.querySelector("[data-live]")) return;
  const fresh = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  for (const part of all("[data-live]", fresh)) byId(part.id).replaceWith(part);
}

addEventListener("beforeunload", (event) => {
  if (pending > 0 || typing.size > 0) event.preventDefault();
});

// Cards. Each marks one item for one student, or for several whose work is the same.

const cards = all(".card").map((element) => ({
  element,
  target: JSON.parse(element.dataset.target),
  points: element.querySelector("input"),
  comment: element.querySelector("textarea"),
}));
const undoable = [];
let current;

const markOn = ({ points, comment }) => ({
  points: points.value === "" ? undefined : points.valueAsNumber,
  comment: comment.value.trim(),
});
const isOpen = ({ element }) => element.dataset.state === "waiting" || element.dataset.state === "changed";

function saveCard(card) {
  if (!card.points.reportValidity()) return false;
  const value = markOn(card);
  showPoints(card);
  save(
    card.element,
    "mark",
    () => ({ ...card.target, ...value }),
    (revisions) => {
      for (const [index, mark] of card.target.marks.entries()) mark.revision = revisions[index];
      card.element.dataset.state = value.points === undefined ? "waiting" : "marked";
      showProgress();
    },
  );
  return true;
}

function give(card, { points, comment = card.comment.value }) {
  if (points > card.target.outOf) return false;
  undoable.push([card, markOn(card)]);
  card.points.value = points ?? "";
  card.comment.value = comment;
  remember(card);
  return saveCard(card);
}

function undo() {
  const [card, value] = undoable.pop() ?? [];
  if (!card) return;
  give(card, value);
  undoable.pop();
  goTo(card);
}

function showPoints({ element, points }) {
  for (const button of all(".points button", element)) button.ariaPressed = button.value === points.value;
}

function showProgress() {
  if (!byId("progress")) return;
  const count = (some) => some.reduce((total, { target }) => total + target.marks.length, 0);
  const [done, total] = [count(cards.filter((card) => !isOpen(card))), count(cards)];
  Object.assign(byId("progress"), { max: total || 1, value: done });
  byId("marked").textContent = `${done} / ${total}`;
}

async function select(card) {
  current?.element.classList.remove("current");
  current = card;
  card.element.classList.add("current");
  const box = card.element.querySelector("[data-code]:empty");
  if (!box) return;
  // The server has escaped every piece of a student's text in this markup.
  box.innerHTML = await (await fetch(box.dataset.code)).text();
  if (current === card) reveal(card);
}

function goTo(card) {
  if (!card) return;
  card.element.focus({ preventScroll: true });
  reveal(card);
}

/** Code is read from its top. A written answer moves the page only if it has to. */
function reveal({ element }) {
  element.scrollIntoView({
    block: element.querySelector("[data-code]") && element !== cards[0].element ? "start" : "nearest",
  });
}

const step = (by) => goTo(cards[cards.indexOf(current) + by] ?? current);

for (const card of cards) {
  const { element, points, comment } = card;
  showPoints(card);
  // Opening a card's code moves the page, which would spoil a click on a link.
  element.addEventListener("focusin", ({ target }) => target.matches("a") || select(card));
  element.addEventListener("input", () => whenTypingPauses(element, () => saveCard(card)));
  for (const field of [points, comment]) field.addEventListener("change", () => saveCard(card) && remember(card));
  for (const button of all(".points button", element)) {
    button.addEventListener("click", () => {
      give(card, { points: Number(button.value) });
      element.focus({ preventScroll: true });
    });
  }
}

// Comments to reuse are those that the class already has for this item. A comment keeps its key while the page is open.

const COMMENT_KEYS = "ABCDEFGH";
const comments = [];

function remember(card, isShown = true) {
  const value = markOn(card);
  if (!byId("comments") || !value.comment) return;
  const known = comments.find(({ comment }) => comment === value.comment);
  if (known) known.points ??= value.points;
  else comments.push(value);
  if (isShown) showComments();
}

function showComments() {
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const rows = comments.map((value, index) => {
    const parts = [
      make("kbd", {}, COMMENT_KEYS[index] ?? "·"),
      make("span", {}, value.comment),
      make("b", {}, value.points ?? ""),
    ];
    const reword = make(
      "button",
      { title: words.reword, ariaLabel: words.reword, onclick: () => rewordComment(value) },
      "✎",
    );
    return make("li", {}, make("button", { onclick: () => reuse(value) }, ...parts), reword);
  });
  byId("comments").replaceChildren(...rows);
}

function reuse(value) {
  if (value && current && give(current, { comment: value.comment, points: value.points ?? markOn(current).points }))
    step(1);
}

function rewordComment(value) {
  const comment = prompt(words.reword, value.comment)?.trim();
  if (!comment) return;
  // Saving would also confirm a mark on work that has changed, so such a card keeps the old wording.
  const holders = cards.filter(
    (card) => markOn(card).comment === value.comment && card.element.dataset.state !== "changed",
  );
  value.comment = comment;
  for (const card of holders) give(card, { ...markOn(card), comment });
  showComments();
}

// The keyboard.

const SHORTCUTS = {
  J: () => step(1),
  K: () => step(-1),
  N: () => goTo([...cards.slice(cards.indexOf(current) + 1), ...cards].find(isOpen)),
  P: () => current.points.select(),
  U: undo,
  X: () => give(current, { points: undefined }),
  ENTER: () => current.comment.focus(),
};

addEventListener("keydown", (event) => {
  const { target, key, code } = event;
  // An input method uses Enter to choose a word.
  if (!current || event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.keyCode === 229) return;
  if (target === current.comment || target === current.points) {
    if (key !== "Escape" && (key !== "Enter" || event.shiftKey)) return;
    event.preventDefault();
    if (!current.points.reportValidity()) return;
    const isDone = key === "Enter" && current.points.value !== "";
    if (isDone && isOpen(current)) saveCard(current);
    step(isDone ? 1 : 0);
    return;
  }
  if (target.matches("input, textarea, select") || (key === "Enter" && target.matches("a, button, summary"))) return;
  // On a layout without Latin letters, the key's place stands for it.
  const name = /^\w+$/.test(key) ? key.toUpperCase() : code.replace(/^(Key|Digit)/, "");
  if (/^\d$/.test(name)) {
    if (!event.repeat && give(current, { points: Number(name) })) step(1);
  } else if (name.length === 1 && COMMENT_KEYS.includes(name)) {
    if (!event.repeat) reuse(comments[COMMENT_KEYS.indexOf(name)]);
  } else if (name in SHORTCUTS) SHORTCUTS[name]();
  else return;
  event.preventDefault();
});

if (byId("progress")) {
  for (const card of cards) remember(card, false);
  showComments();
  showProgress();
  goTo(cards.find(isOpen) ?? cards[0]);
}

// Forms.

for (const form of all("form[data-save]")) {
  const fieldValue = ({ type, checked, value, valueAsNumber }) =>
    type === "checkbox" ? checked : type === "number" ? valueAsNumber : value;
  const send = () => {
    if (!form.reportValidity()) return;
    const values = Object.fromEntries(all("[name]", form).map((field) => [field.name, fieldValue(field)]));
    const done = ([revision]) => (form.dataset.revision = revision);
    save(form, form.dataset.save, () => ({ ...form.dataset, values }), done);
  };
  form.addEventListener("change", send);
  form.addEventListener("input", ({ target }) => target.matches("textarea") && whenTypingPauses(form, send));
  form.addEventListener("submit", (event) => event.preventDefault());
}

for (const form of all("form[data-match]")) {
  const owners = () => all("[name=owner]:checked", form).map(({ value }) => value);
  form.addEventListener("change", () => (form.elements.give.disabled = owners().length === 0));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const values = { owners: owners(), action: event.submitter.name };
    await save(
      form,
      "match",
      () => ({ ...form.dataset, values }),
      () => {},
    );
    if (!unsaved.has(form)) location.reload();
  });
}

// Tables.

addEventListener("click", ({ target }) => {
  const heading = target.closest(".sortable thead th");
  if (!heading?.querySelector("button")) return;
  const table = heading.closest("table");
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of all("thead th", table)) other.ariaSort = null;
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  const { compare } = new Intl.Collator("zh", { numeric: true });
  const order = (a, b) => (a.dataset.sort ? a.dataset.sort - b.dataset.sort : compare(a.textContent, b.textContent));
  const rows = [...table.tBodies[0].rows];
  table.tBodies[0].append(
    ...rows.sort((a, b) => direction * order(a.cells[heading.cellIndex], b.cells[heading.cellIndex])),
  );
});

document.querySelector(".grid")?.addEventListener("pointerover", ({ target, currentTarget }) => {
  const link = target.matches("td") && currentTarget.rows[0].cells[target.cellIndex].dataset.link;
  if (!link || target.querySelector("a")) return;
  const href = `${link}/${target.parentElement.dataset.student}`;
  target.append(Object.assign(document.createElement("a"), { href, ariaLabel: target.textContent }));
});

byId("filter")?.addEventListener("input", ({ target }) => {
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
  for (const row of all(".grid tbody tr"))
    row.hidden = !plain(`${row.cells[0].textContent} ${row.cells[1].textContent}`).includes(plain(target.value));
});
