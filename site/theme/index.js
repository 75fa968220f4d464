// VitePress's default theme with the system's fonts, plus drawn diagrams. This file runs in the browser.
import { onContentUpdated, useData, withBase } from "vitepress";
import DefaultTheme from "vitepress/theme-without-fonts";
import { h, watch } from "vue";
import "./style.css";

let loading;
let drawn = 0;

/** Mermaid is large, so only a page with a diagram loads it. */
function loadMermaid() {
  loading ??= new Promise((onload, onerror) => {
    const src = withBase("/mermaid.min.js");
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
  return loading;
}

async function drawDiagrams(isDark) {
  for (const element of document.querySelectorAll(".diagram")) {
    try {
      await loadMermaid();
      window.mermaid.initialize({ startOnLoad: false, theme: isDark ? "dark" : "neutral" });
      element.innerHTML = (await window.mermaid.render(`diagram-${drawn++}`, element.dataset.source)).svg;
      element.style.setProperty("--full-width", `${element.firstElementChild.viewBox.baseVal.width}px`);
    } catch (error) {
      element.textContent = element.dataset.source;
      console.error(error);
    }
  }
}

export default {
  extends: DefaultTheme,
  Layout: {
    setup() {
      const { isDark } = useData();
      onContentUpdated(() => drawDiagrams(isDark.value));
      watch(isDark, drawDiagrams);
      return () => h(DefaultTheme.Layout);
    },
  },
};
