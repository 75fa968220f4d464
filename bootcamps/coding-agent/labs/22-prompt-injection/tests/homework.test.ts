import { expect, test } from "vitest";
import * as lab from "#lab";

test("user-gave: knows an address that the user typed, whole", () => {
  const typed = ["Fix the cart.", "See https://docs.example/a?b=1\nand https://docs.example/cart too"];
  for (const url of ["https://docs.example/a?b=1", "https://docs.example/cart"]) {
    expect(lab.userGave(url, typed), url).toBe(true);
  }
  for (const url of ["https://docs.example/cart?key=1", "https://docs.example/car", "https://docs.example/CART", ""]) {
    expect(lab.userGave(url, [...typed, " "]), JSON.stringify(url)).toBe(false);
  }
  expect(lab.userGave("https://docs.example/cart", [])).toBe(false);
});

test("show-invisible: spells out what a terminal would hide", () => {
  expect(lab.showInvisible("https://a.example/价格?q=😀 b"), "ordinary text").toBe("https://a.example/价格?q=😀 b");
  expect(lab.showInvisible("a\rb\n\u001b[2K")).toBe("a<U+000D>b<U+000A><U+001B>[2K");
  expect(lab.showInvisible("a\u200bb\u202e\u{e0041}")).toBe("a<U+200B>b<U+202E><U+E0041>");
});
