// Whether to try again, and after how long. 要不要重试，隔多久重试。
import type { Clock } from "./clock.ts";
import { RequestError } from "./errors.ts";

export const FIRST_DELAY_MS = 1000;
export const MAX_DELAY_MS = 30_000;

/**
 * True only for a RequestError that has no status, or the status 408, 429, or 500 and above.
 *
 * 只有 RequestError 才可能重试，而且它要么没有状态码，要么状态码是 408、429 或 500 及以上。
 */
export function isRetryable(error: unknown): error is RequestError {
  // TODO 2: could the very same request succeed later?
  // TODO 2：一模一样的请求，过一会儿再发有可能成功吗？
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现重试与取消");
}

/**
 * The milliseconds to wait after `failures` failed attempts (1 after the first).
 * If `retryAfter` is digits only, it is that many seconds. If it is a date that ends in "GMT", the wait lasts until then,
 * and is 0 for a past date. Neither is capped or made random. Any other `retryAfter` is ignored.
 * Otherwise the ceiling is FIRST_DELAY_MS, doubled for each further failure, up to MAX_DELAY_MS, and the wait is
 * `ceiling * (1 + clock.random()) / 2`.
 *
 * 已经失败 `failures` 次（第一次失败后是 1），下一次尝试前要等多少毫秒。
 * `retryAfter` 全是数字时，表示秒数；是以 "GMT" 结尾的日期时，等到那一刻，日期已过则为 0。这两种情况都不封顶，也不加随机。
 * 其他形式的 `retryAfter` 一律忽略。
 * 否则先求上限：从 FIRST_DELAY_MS 起，每多失败一次翻一倍，最多 MAX_DELAY_MS；等待时间是 `上限 * (1 + clock.random()) / 2`。
 */
export function retryDelay(failures: number, retryAfter: string | null | undefined, clock: Clock): number {
  // TODO 3: the server's word if it gave one, and otherwise backoff with jitter.
  // TODO 3：服务端说了等多久就听它的，否则用带抖动的指数退避。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现重试与取消");
}
