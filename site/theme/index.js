// VitePress's default theme with the system's fonts, and a language switch that keeps the reader's place.
// This file runs in the browser. The build writes diagrams.css beside it.
import { getScrollOffset, inBrowser } from "vitepress";
import DefaultTheme from "vitepress/theme-without-fonts";
import "./style.css";
import "./front.css";
import "./source.css";
import "./diagrams.css";

/** The section that the address names, while it is in view. Otherwise, the last one that the reader has scrolled to. */
function currentSection() {
  const topOf = (element) => element.getBoundingClientRect().top;
  const named = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (named && topOf(named) >= 0 && topOf(named) < innerHeight) return named.id;
  const headings = [...document.querySelectorAll("#VPContent :is(h2, h3, h4)[id]")];
  return headings.findLast((heading) => topOf(heading) < getScrollOffset() + 40)?.id;
}

export default {
  extends: DefaultTheme,
  enhanceApp({ router, siteData }) {
    if (!inBrowser) return;
    const { base } = siteData.value;
    const inEnglish = (path) => path.replace(`${base}zh/`, base);
    let isRedirecting = false;
    router.onBeforeRouteChange = (href) => {
      const { pathname } = new URL(href, location.href);
      const isSwitch = pathname !== location.pathname && inEnglish(pathname) === inEnglish(location.pathname);
      if (!isSwitch || isRedirecting) return true;
      const section = currentSection();
      // go() calls this hook again before it returns.
      isRedirecting = true;
      router.go(section ? `${pathname}#${section}` : pathname);
      isRedirecting = false;
      return false;
    };
  },
};
