// Starts the machine's own Chromium. Its driver is installed on first use, so students never wait for it.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { importOnDemand } from "../scripts/on-demand.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** Set CHROMIUM to name another. Undefined if there is none, and then the tests skip. */
export const CHROMIUM: string | undefined =
  process.env.CHROMIUM ??
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((dir) => NAMES.map((name) => join(dir, name)))
    .find(existsSync);

/** A Playwright `Browser`, which the caller closes. */
export async function launchBrowser() {
  const { chromium } = await importOnDemand("playwright-core", "1.64.1");
  return chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
}
