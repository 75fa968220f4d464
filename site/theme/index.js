// VitePress's default theme with the system's fonts, plus drawn diagrams. This file runs in the browser.
import { onContentUpdated, useData, withBase } from "vitepress";
import DefaultTheme from "vitepress/theme-without-fonts";
import { h, watch } from "vue";
import "./style.css";

/** A wide diagram shrinks this far, and then scrolls, so that a phone can still read it. */
const SMALLEST_SCALE = 0.7;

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
      const svg = element.firstElementChild;
      svg.style.minWidth = `${svg.viewBox.baseVal.width * SMALLEST_SCALE}px`;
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
