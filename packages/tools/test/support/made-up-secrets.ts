// Values in the formats of real secrets. Each is made up, and is put together here so that no scanner takes it for one.
import { createHash } from "node:crypto";

const filler = (length: number, text = "MadeUp0ForTests1") => text.repeat(length).slice(0, length);

export const MADE_UP_TOKENS = {
  github: `ghp_${filler(36)}`,
  githubFineGrained: `github_pat_${filler(82)}`,
  gitlab: `glpat-${filler(20)}`,
  npm: `npm_${filler(36)}`,
  slack: `xoxb-1234-5678-${filler(24)}`,
  slackWebhook: `https://hooks.slack.com/services/T0MADEUP/B0MADEUP/${filler(24)}`,
  awsKeyId: `AKIA${filler(16, "MADEUP0")}`,
  openai: `sk-proj-${filler(58)}T3BlbkFJ${filler(58)}`,
  anthropic: `sk-ant-api03-${filler(93)}AA`,
  deepseek: `sk-${filler(32, "0a1b")}`,
  groq: `gsk_${filler(52)}`,
  huggingface: `hf_${filler(34, "MadeUp")}`,
  linear: `lin_api_${filler(40)}`,
  notion: `ntn_${filler(11, "0")}${filler(35)}`,
  sendgrid: `SG.${filler(22)}.${filler(43)}`,
  shopify: `shpat_${filler(32)}`,
  grafana: `glsa_${filler(32)}_0123abcd`,
  vault: `hvs.${filler(95)}`,
  vercel: `vcp_${filler(24)}`,
  databricks: `dapi${filler(32, "0a1b")}`,
  docker: `dckr_pat_${filler(27)}`,
  figma: `figd_${filler(40)}`,
  stripe: `sk_live_${filler(24)}`,
  google: `AIza${filler(35)}`,
  jwt: `eyJ${filler(17)}.eyJ${filler(30)}.${filler(43)}`,
};

/** A block of hashes, in the shape of a key or a certificate. */
export function madeUpPem(label = "PRIVATE KEY", seed = "", width = 64) {
  const bytes = createHash("shake256", { outputLength: 610 }).update(`made up ${seed}`).digest("base64");
  const lines = bytes.match(new RegExp(`.{1,${width}}`, "g")) ?? [];
  return { lines, text: `-----BEGIN ${label}-----\n${lines.join("\n")}\n-----END ${label}-----\n` };
}
