// Translates network and TLS failures into ToolErrors.

import { ToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";

const CAUSES: [code: RegExp, problem: string, hint?: string][] = [
  [/^(ENOTFOUND|EAI_)/, "has a name that could not be resolved"],
  [/^ECONNREFUSED$/, "refused the connection"],
  [/^(ENETUNREACH|EHOSTUNREACH|ETIMEDOUT)$/, "could not be reached", "Proxy variables are not used."],
  [/^(ECONNRESET|EPIPE|ERR_STREAM_PREMATURE_CLOSE)$/, "closed the connection before the response was complete"],
  [/^ERR_TLS_CERT_ALTNAME_INVALID$/, "has a certificate for another name"],
  [/^CERT_(HAS_EXPIRED|NOT_YET_VALID)$/, "has a certificate that is not valid today"],
  [/CERT|^UNABLE_TO_/, "has a certificate that is not trusted", 'The user can add its CA as "caFile" in the policy.'],
  [/^(EPROTO|ERR_SSL_)/, "failed the TLS handshake"],
  [/^HPE_/, "sent a response that is not valid HTTP"],
  [/^(Z_|ERR__ERROR_)/, "sent a compressed body that is damaged"],
];

/** Restates a failed exchange with `host`. Node's own message is dropped, because it can name internal addresses. */
export function networkError(error: unknown, host: string): ToolError {
  if (error instanceof ToolError) return error;
  const { code } = error as NodeJS.ErrnoException;
  if (typeof code !== "string") return new ToolError("TOOL_FAILED", "The request failed", { cause: error });
  const [, problem = "could not be read", hint] = CAUSES.find(([pattern]) => pattern.test(code)) ?? [];
  return new ToolError("IO_ERROR", `${quote(host)} ${problem}: ${code}`, { hint, cause: error });
}
