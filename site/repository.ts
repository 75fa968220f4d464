// Finds the address from which a reader of the site gets the code.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { CourseError } from "../packages/course-kit/src/lab/files.ts";
import { tryGit } from "../packages/course-kit/src/lab/git.ts";

/** It is pasted into a shell, so it may hold nothing that one would act on. */
const PLAIN = /^\w[\w@:/.~%+-]*$/;

/** `option` if there is one, or else the address of the checkout's remote `origin`. */
export function repositoryOf(root: string, option?: string): string | undefined {
  if (option !== undefined) {
    if (PLAIN.test(option) && !/^https?:\/\/[^/]*@|^\w+:\/\/[^/]*:[^/]*@/.test(option)) return option;
    throw new CourseError(
      "--repository takes the address of a git repository or a zip, with no login, space or query.",
    );
  }
  // Without this test, an edition that lies inside another repository would get that one's remote.
  if (!existsSync(join(root, ".git"))) return undefined;
  return publicAddress(tryGit(["config", "remote.origin.url"], { cwd: root, env: process.env }) ?? "");
}

/**
 * A remote as a stranger can use it: with no login, and over HTTPS in place of SSH. Undefined for a local folder.
 * @example publicAddress("git@example.org:school/course.git") // "https://example.org/school/course.git"
 */
export function publicAddress(remote: string): string | undefined {
  const text = remote.replace(/^(?:[^/@]+@)?([^/:]{2,}):(?!\/\/)\/?/, "ssh://$1/");
  if (!/^(https?|ssh|git):/.test(text) || !URL.canParse(text)) return undefined;
  const { protocol, host, hostname, pathname } = new URL(text);
  const address = protocol === "ssh:" ? `https://${hostname}${pathname}` : `${protocol}//${host}${pathname}`;
  return PLAIN.test(address) ? address : undefined;
}
