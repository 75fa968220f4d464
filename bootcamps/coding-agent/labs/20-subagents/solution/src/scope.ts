// What a subagent inherits from its parent. 子 Agent 从父 Agent 那里继承什么。
import { DELEGATE, MAX_DEPTH, type Scope } from "./host.ts";

/**
 * The scope of a new subagent. `parent` is not changed.
 * - Its tools are those of the parent's that `requested` names, in the parent's order. With no `requested` it gets all
 *   the parent's, and with an empty list none. A name that the parent lacks is ignored.
 * - Its depth is one more than the parent's. From MAX_DEPTH on, it does not get DELEGATE.
 * - It has the parent's very budget, so what one spends is gone for both. It is aborted when the parent is.
 *
 * 新的子 Agent 的 Scope。不修改 `parent`。
 * - 工具：父 Agent 的工具里被 `requested` 点到名的那些，按父 Agent 的顺序。没有 `requested` 就是父 Agent 的全部工具，
 *   空列表则一个也没有。父 Agent 没有的名字，忽略。
 * - 深度：比父 Agent 大一。达到 MAX_DEPTH 之后，不再得到 DELEGATE。
 * - 预算：就是父 Agent 的那一份，一方花掉的，双方都没有了。父 Agent 被中止时，它也被中止。
 */
export function childScope(parent: Scope, requested?: readonly string[]): Scope {
  // #region exercise
  // TODO 1: a model wrote `requested`. It can take rights away, and never add one.
  // TODO 1：`requested` 是模型写的。它只能减少权限，不能增加。
  const depth = parent.depth + 1;
  const wanted = parent.tools.filter((name) => requested?.includes(name) ?? true);
  const tools = wanted.filter((name) => name !== DELEGATE || depth < MAX_DEPTH);
  return { tools, depth, budget: parent.budget, signal: parent.signal };
  // #endregion
}

/**
 * Spends one step of the budget and gives true, or spends nothing and gives false. An agent must leave one step for each
 * agent above it, which needs that step to read the report. So it may spend only while more than `depth` steps are left.
 *
 * 花掉一步预算并返回 true，或者什么也不花并返回 false。每个 Agent 都要给它上面的每一层各留一步，供它们阅读报告。
 * 所以只有剩余步数大于 `depth` 时才可以花。
 */
export function takeStep(scope: Scope): boolean {
  // #region exercise
  // TODO 2: check first, then spend.
  // TODO 2：先检查，再扣除。
  if (scope.budget.steps <= scope.depth) return false;
  scope.budget.steps--;
  return true;
  // #endregion
}
