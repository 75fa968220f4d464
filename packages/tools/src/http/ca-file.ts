// Loads extra certificate authorities from a PEM file.

import { X509Certificate } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import * as z from "zod";
import { decodeText } from "../core/decode.ts";
import { systemCode, toToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";

const PEM_CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g;

/** A file's path, giving its certificates. It is read with the policy, so no later edit changes whom we trust. */
export const caFileSchema: z.ZodType<string[], string> = z
  .string()
  .min(1)
  .transform((file, context) => {
    let problem = `expected a file of PEM certificates ("-----BEGIN CERTIFICATE-----"), at most ${LIMITS.maxBytes} bytes`;
    try {
      const certificates = readCertificates(file);
      if (certificates.length > 0) return certificates;
    } catch (error) {
      if (systemCode(error)) problem = toToolError(error, "the file").reason;
    }
    context.addIssue(problem);
    return z.NEVER;
  });

function readCertificates(file: string): string[] {
  const stats = statSync(file);
  if (!stats.isFile() || stats.size > LIMITS.maxBytes) return [];
  const blocks = decodeText(readFileSync(file), "The CA file").text.match(PEM_CERTIFICATE) ?? [];
  // TLS would skip a damaged certificate in silence.
  return blocks.map((block) => new X509Certificate(block).toString());
}
