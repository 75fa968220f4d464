// Work that matching would not guess at. A person says whose it is, and the class remembers.
import { clip } from "../../run/problem.ts";
import { isStudent, isUnmatched, listRecords, type Student } from "../class/scores.ts";
import { revisionOf } from "../class/shelf.ts";
import { labelOf } from "../input/match-roster.ts";
import { type Content, html, t } from "../output/html.ts";
import type { Desk } from "./desk.ts";
import { badge, type Page, separated } from "./layout.ts";

export function peoplePage(desk: Desk): Page {
  const records = listRecords(desk.folder.students.all());
  const students = records.filter(isStudent);
  const hasRoster = students.some(({ from }) => from === "roster");
  const open = records.filter(
    (each) => isUnmatched(each) || (hasRoster && isStudent(each) && each.from === "download"),
  );
  const form = ({ key }: Student, content: Content) =>
    html`<form class="panel" autocomplete="off" data-match data-student="${key}" data-revision="${revisionOf(desk.folder.students.all().get(key))}">${content}</form>`;
  const decided = records
    .filter(({ givenTo }) => givenTo)
    .map((record) => {
      const owners = students.filter(({ key }) => record.givenTo?.includes(key)).map(describe);
      return form(
        record,
        html`<div class="decided"><span><bdi>${labelOf(record)}</bdi> <span class="dim">${record.accounts?.[0]?.replace(":", " ")}</span> → <b>${owners.length > 0 ? separated(owners) : t("no student", "不属于任何学生")}</b></span><button name="undo">${t("Undo", "撤销")}</button></div>`,
      );
    });
  const title = t("Whose work is this?", "这是谁的作业？");
  const body = html`<div class="narrow"><div class="heading"><h1>${title}</h1></div>
<p class="dim">${t("An exact id, email or login decides by itself, and so does a name that only one student has. You decide the rest once, and the class remembers.", "学号、邮箱或用户名完全一致时会自动对应，只可能指一个人的姓名也一样。其余的由你指认一次，班级会记住。")}</p>
${open.length === 0 && html`<p class="notice good">${t("Every piece of work has its student.", "每份作业都已对应到学生。")}</p>`}
${open.map((record) => form(record, question(desk, record, students)))}
${decided.length > 0 && [html`<h2>${t("Decided", "已指认")}</h2>`, decided]}</div>`;
  return { title, section: "people", body };
}

function question(desk: Desk, record: Student, students: Student[]): Content {
  const works = desk.marked().flatMap((assignment) => {
    const all = desk.folder.work(assignment.name).all();
    const work = all.get(record.key);
    return work ? { assignment, work, all } : [];
  });
  const choice = (student: Student) =>
    html`<label class="check"><input type="checkbox" name="owner" value="${student.key}"> <span>${describe(student)}
      ${works.some(({ all }) => all.has(student.key)) && badge("warn", t("has handed in", "已有提交"))}</span></label>`;
  const others = students.filter(({ key }) => key !== record.key);
  const isLikely = ({ key }: Student) =>
    record.candidates?.length ? record.candidates.includes(key) : works.every(({ all }) => !all.has(key));
  const [sample] = works.flatMap(({ work }) => Object.values(work.answers));
  return html`<h2><bdi>${labelOf(record)}</bdi> <span class="dim">${record.email ?? record.accounts?.[0]?.replace(":", " ")}</span> ${works.map(({ assignment }) => badge("plain", assignment.label))}
    ${isStudent(record) && badge("warn", t("counted, but not on the roster", "已计入班级，但不在名单上"))}</h2>
  ${sample && html`<div class="answer dim" dir="auto">${clip(sample, 300)}</div>`}
  <div class="choices">${others.filter(isLikely).map(choice)}</div>
  <details><summary>${t("Someone else. Tick several for a group.", "其他学生。小组作业可以勾选多人。")}</summary><div class="choices">${others.filter((each) => !isLikely(each)).map(choice)}</div></details>
  <p class="actions"><button class="primary" name="give" disabled>${t("Give it to them", "确认指认")}</button>
  ${!isStudent(record) && html`<button name="add">${t("Add as a new student", "作为新学生加入")}</button>`}
  <button name="ignore">${t("It is no student's", "不是任何学生的")}</button></p>`;
}

function describe({ label, id, email }: Student): Content {
  return html`<bdi>${label}</bdi> <span class="dim">${id && !label.includes(id) ? id : email}</span>`;
}
