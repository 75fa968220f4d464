// The labels of the site's menus. The front page's words are in front/words.ts.
import type { Locale } from "./pages.ts";

const en = {
  language: "English",
  tag: "en",
  title: "Coding-agent bootcamp",
  course: "Course",
  map: "Course map",
  guides: "Guides",
  manual: "Manual",
  overview: "Overview",
  lessons: "Lessons",
  linkedFrom: "Back to",
  appearance: "Light or dark",
  edited: "This file is yours to write. Open it in your own copy of the course.",
};

export const WORDS: Record<Locale, typeof en> = {
  en,
  zh: {
    language: "简体中文",
    tag: "zh-CN",
    title: "Coding Agent 训练营",
    course: "课程",
    map: "课程地图",
    guides: "指南",
    manual: "手册（英文）",
    overview: "项目概览",
    lessons: "各课",
    linkedFrom: "返回",
    appearance: "切换浅色或深色",
    edited: "这个文件由你来写，请在你自己的课程目录里打开。",
  },
};

export const ENGLISH_ONLY = "本页只有英文版。课程和各篇指南都有中文版。";

/** VitePress's own labels, which are English by default. */
export const CHINESE_THEME: object = {
  outline: { label: "本页目录" },
  docFooter: { prev: "上一页", next: "下一页" },
  sidebarMenuLabel: "目录",
  returnToTopLabel: "回到顶部",
  langMenuLabel: "切换语言",
  skipToContentLabel: "跳到正文",
  darkModeSwitchLabel: "外观",
  lightModeSwitchTitle: "切换到浅色",
  darkModeSwitchTitle: "切换到深色",
  notFound: { title: "页面不存在", quote: "地址可能有误，或者这一课尚未发布。", linkText: "回到首页" },
};

export const CHINESE_SEARCH: object = {
  button: { buttonText: "搜索", buttonAriaLabel: "搜索" },
  modal: {
    displayDetails: "显示摘要",
    resetButtonTitle: "清空",
    backButtonTitle: "返回",
    noResultsText: "没有找到",
    footer: { selectText: "打开", navigateText: "切换", closeText: "关闭" },
  },
};
