// Each refusal says which edit is wrong and what to send instead. `edit` is its number in the list, counted from 1.
// 每条拒绝都说明是哪一处修改有问题、该怎么改。`edit` 是它在列表里的序号，从 1 数起。

export function emptyOldText(edit: number): Error {
  return new Error(`Edit ${edit}: oldText is empty (输入无效). Quote the text to replace.`);
}

export function noMatch(edit: number): Error {
  return new Error(`Edit ${edit}: oldText was not found (未找到匹配文本). Read the file again and copy from it.`);
}

export function ambiguous(edit: number, lines: number[]): Error {
  return new Error(`Edit ${edit}: oldText fits at lines ${lines.join(", ")} (匹配文本不唯一). Add neighbouring text.`);
}

/** The two numbers may come in either order. 两个序号谁先谁后都可以。 */
export function overlap(a: number, b: number): Error {
  return new Error(`Edits ${Math.min(a, b)} and ${Math.max(a, b)} overlap (输入无效). Join them into one edit.`);
}
