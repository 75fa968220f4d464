// How a request can fail. Nothing here is left to write. 请求失败的几种方式。这个文件已经写好。

/** A request to the model failed. 向模型发出的请求失败了。 */
export class RequestError extends Error {
  override name = "RequestError";
  /** The HTTP status. There is none if the connection failed or was cut. HTTP 状态码；没连上或中途断开时没有。 */
  readonly status?: number;
  /** The Retry-After header, as it came. Retry-After 响应头的原文。 */
  readonly retryAfter?: string | null;

  constructor(message: string, details: { status?: number; retryAfter?: string | null; cause?: unknown } = {}) {
    super(message, details);
    this.status = details.status;
    this.retryAfter = details.retryAfter;
  }
}

/** The time for all attempts together has run out. 留给全部尝试的总时间用完了。 */
export class DeadlineError extends Error {
  override name = "DeadlineError";

  constructor() {
    super("The model did not answer in time (已超过截止时间)");
  }
}
