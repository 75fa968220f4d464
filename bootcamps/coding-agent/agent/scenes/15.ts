import { DEMO } from "@coding-agent/agent/scenes/demo";
import type { Scene } from "@coding-agent/agent/scenes/scene";

export const scene = (): Scene => ({
  ...DEMO,
  about: {
    en: "Your loop takes the agent from a failing test to a passing one.",
    zh: "你的循环带着 Agent 把失败的测试修到通过。",
  },
});

export const shows: RegExp = /the test passes now[\s\S]*15 runAgent ×1/;
