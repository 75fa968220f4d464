// Recognises a folder that a cloud drive keeps in sync.
import { existsSync, realpathSync } from "node:fs";
import { join, sep } from "node:path";

const SYNCED_NAME =
  /^(OneDrive|Dropbox|Google ?Drive|My Drive|iCloud ?Drive|com~apple~CloudDocs|Nextcloud|Nutstore|(我的)?坚果云|BaiduSyncdisk|WPS Cloud Files)($| ?- ?| \()/i;

/**
 * The name of the synced folder that `dir` lies in.
 * @example syncServiceOf("C:\\Users\\li\\OneDrive - Campus\\course", process.env) // "OneDrive - Campus"
 */
export function syncServiceOf(dir: string, env: NodeJS.ProcessEnv): string | undefined {
  const real = realpathSync.native(dir);
  const liesIn = (folder?: string) =>
    folder && join(real, sep).toLowerCase().startsWith(join(folder, sep).toLowerCase());
  if ([env.OneDrive, env.OneDriveCommercial, env.OneDriveConsumer].some(liesIn)) return "OneDrive";
  // macOS can sync these two where they are, and then lists them in iCloud Drive.
  const home = env.HOME ?? "";
  const isInICloud = (name: string) =>
    liesIn(join(home, name)) && existsSync(join(home, "Library", "Mobile Documents", "com~apple~CloudDocs", name));
  if (["Desktop", "Documents"].some(isInICloud)) return "iCloud Drive";
  return real.split(sep).find((name) => SYNCED_NAME.test(name));
}
