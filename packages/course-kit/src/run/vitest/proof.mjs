// A value that only a holder of the secret can give, so that "passed" is more than a word that any code can write.
import { createHmac } from "node:crypto";

export function proofOf(secret, subject) {
  return createHmac("sha256", secret).update(subject).digest("hex");
}
