import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { applyEdits, editFile, findPlaces } from "#lab";
import { makeWorkspace } from "../../../test-support/workspace.ts";
import { editsOf, outcome } from "./support.ts";

test("find-places: finds every place, literally", () => {
  expect(findPlaces("one two one", "one"), '"one" in "one two one"').toEqual([0, 8]);
  expect(findPlaces("one", "two"), "text that is not there").toEqual([]);
  expect(findPlaces("aaa", "aa"), "places may overlap").toEqual([0, 1]);
  expect(findPlaces("abc a.c", "a.c"), "a dot is only a dot").toEqual([4]);
  expect(findPlaces("One one  one ", "one  "), "letter case and spaces count").toEqual([4]);
  expect(findPlaces("😀价格", "价格"), "an index is what indexOf and slice use").toEqual([2]);
});

test("one-edit: replaces the text, and nothing else", () => {
  expect(outcome("port = 80\nhost = a\n", ["80", "8080"])).toBe("port = 8080\nhost = a\n");
  expect(outcome("ab", ["a", "x"]), "an edit at index 0").toBe("xb");
  expect(outcome("a, b", [", b", ""]), "an empty newText deletes").toBe("a");
  expect(outcome("a b", [" ", "\t"]), "white space is text like any other").toBe("a\tb");
  expect(outcome("\uFEFF a \n\n", ["a", " b "]), "nothing is trimmed").toBe("\uFEFF  b  \n\n");
  expect(outcome("a", ["a", "a"]), "an edit may change nothing").toBe("a");
  expect(outcome("a\n"), "no edits").toBe("a\n");
  expect(outcome("echo PID", ["PID", "$$ $& $'"]), "newText goes in as it is").toBe("echo $$ $& $'");
});

test("refusals: refuses all but a unique match, and says where", () => {
  const text = "a = 0;\nb = 1;\nc = 0;\n";
  expect(outcome(text, ["d = 0;", "x"]), "no place").toContain("Edit 1: oldText was not found");
  expect(outcome(text, [" b = 1;", "x"]), "one space too many").toContain("Edit 1: oldText was not found");
  expect(outcome(text, ["", "x"]), "an empty oldText").toContain("Edit 1: oldText is empty");
  expect(outcome("", ["", "x"]), "an empty oldText in an empty file").toContain("Edit 1: oldText is empty");
  expect(outcome(text, ["= 0", "= 2"]), "two places must be refused").toContain("Edit 1: oldText fits at lines 1, 3 (");
  expect(outcome("x\naaa", ["aa", "b"]), "one line number for each place").toContain("fits at lines 2, 2 (");
  expect(outcome("a\nb\na\nb", ["a\nb", "x"]), "a place's line is where it starts").toContain("fits at lines 1, 3 (");
  expect(outcome(text, ["q", "q"]), "an edit that changes nothing needs a place too").toContain("was not found");
  expect(outcome(text, ["b", "x"], ["q", "x"], ["", "x"]), "the first wrong edit in the list").toContain("Edit 2:");
});

test("several-edits: finds them all in the text as it was given", () => {
  expect(outcome("a b c", ["a", "first"], ["c", ""]), "edits that change the length").toBe("first b ");
  expect(outcome("a b c", ["c", "3"], ["a", "one"], ["b", "2"]), "edits in any order").toBe("one 2 3");
  expect(outcome("left right", ["left", "right"], ["right", "left"]), "a swap").toBe("right left");
  expect(outcome("a", ["a", "b"], ["b", "c"]), "no edit sees another's result").toContain("Edit 2: oldText was not");

  const edits = editsOf(["b", "2\n"], ["a\n", "1"]);
  applyEdits("a\r\nb", edits);
  expect(edits, "the caller's edits were changed").toEqual(editsOf(["b", "2\n"], ["a\n", "1"]));
});

test("overlap: refuses two edits that share a character", () => {
  expect(outcome("abcd", ["ab", "1"], ["cd", "2"]), "edits that only touch").toBe("12");
  expect(outcome("abcd", ["abc", "1"], ["cd", "2"]), "both edits hold the c").toContain("Edits 1 and 2 overlap");
  expect(outcome("abcd", ["b", "1"], ["abc", "2"]), "one edit inside another").toContain("Edits 1 and 2 overlap");
  expect(outcome("abcd", ["b", "1"], ["b", "1"]), "the same edit twice").toContain("Edits 1 and 2 overlap");
  expect(outcome("abcd", ["cd", ""], ["a", ""], ["bc", ""]), "numbers follow the list").toContain("Edits 1 and 3 ");
  expect(outcome("abcd", ["ab", ""], ["bc", ""], ["q", ""]), "a missing place comes first").toContain("Edit 3:");
});

test("line-ends: the edit takes the file's line ends", () => {
  const shown = (text: string) => text.replaceAll("\r", "<CR>").replaceAll("\n", "<LF>");
  expect(shown(outcome("a\r\nb\r\nc\r\n", ["a\nb", "x"])), "LF in oldText fits CRLF").toBe("x<CR><LF>c<CR><LF>");
  expect(shown(outcome("a\r\nb", ["b", "1\n2\r\n3"])), "newText in a CRLF file").toBe("a<CR><LF>1<CR><LF>2<CR><LF>3");
  expect(shown(outcome("a\nb\n", ["a\r\nb", "1\r\n2"])), "CRLF edits in an LF file").toBe("1<LF>2<LF>");
  expect(shown(outcome("a\r\nb\nc\r\n", ["c", "x"])), "a file with both kinds").toBe("a<CR><LF>b<LF>x<CR><LF>");
  expect(shown(outcome("a\nb\r\nc", ["c", "1\n2"])), "the first line end decides").toBe("a<LF>b<CR><LF>1<LF>2");
});

test("all-or-nothing: a refused edit leaves the file as it was", async () => {
  const { root } = makeWorkspace({ "a.txt": "\uFEFF甲 乙\n", "gbk.txt": Buffer.from([0x61, 0xc4, 0xe3]) });
  const onDisk = () => readFileSync(join(root, "a.txt"), "utf8");
  const attempt = (path: string, edits) => editFile(root, path, edits).then(() => "it was not refused", String);

  await editFile(root, "a.txt", editsOf(["甲", "one"], ["乙", "two"]));
  expect(onDisk(), "the file after two good edits").toBe("\uFEFFone two\n");
  const error = await attempt("a.txt", editsOf(["one", "1"], ["three", "3"]));
  expect(onDisk(), "half of a refused request is on the disk").toBe("\uFEFFone two\n");
  expect(error).toContain("Edit 2: oldText was not found");
  await editFile(root, "a.txt", editsOf(["\uFEFFone two\n", ""]));
  expect(onDisk(), "an empty result is written too").toBe("");

  expect(await attempt("../outside/secret.txt", editsOf(["top", "no"])), "use readText").toContain("超出工作区");
  expect(await attempt("gbk.txt", editsOf(["a", "b"])), "use readText").toContain("文本编码不符");
});
