// Usage: browser.mts WIDE_TREE_ID ITS_CHILDREN LONG_LOG_ID
// Times the console at WEIR_HTTP in Chromium. Prints, in milliseconds, the slowest page, the
// tree's analysis and comparison, and the 95th percentile of a frame while it and the log scroll.
import assert from "node:assert/strict";
import { launchChromium } from "../../master/console/browser/chromium.mts";

const [tree, size, log] = process.argv.slice(2);
const { WEIR_HTTP: baseURL = "", WEIR_TOKEN: token } = process.env;

// Each page is usable once it has this element, which only its data brings.
const PAGES = [
  ["/", "tbody .session-link"],
  ["/sessions", ".row .session-link"],
  ["/sessions?view=flat", ".row .session-link"],
  ["/sessions?status=failed", ".empty strong"],
  ["/sessions?name=fan", ".row .session-link"],
  [`/sessions/${tree}`, ".bar"],
  [`/sessions/${tree}/steps`, ".step-link"],
  [`/sessions/${tree}/children`, ".row .session-link"],
  [`/sessions/${tree}/details`, ".value"],
  [`/sessions/${log}/log`, ".log .row"],
  [`/sessions/${log}/analysis`, ".tile"],
  ["/scenarios", "a.square"],
  ["/scenarios/fanout", ".chart canvas"],
  ["/scenarios/fanout/run", "form input"],
  ["/long-runners", "tbody .session-link"],
  ["/agents", "tbody tr"],
  ["/schedules", "tbody tr"],
  ["/caches", "tbody tr"],
  ["/reports", "form input"],
  ["/reports/sales?measure=revenue&by=store&abc=true", ".chart canvas"],
  ["/nowhere", ".empty strong"],
];

await using browser = await launchChromium();
const page = await browser.newPage({ baseURL });

/** From the start of a full page load to the frame after the one that shows the element. */
async function timePage(address: string, selector: string): Promise<number> {
  await using _script = await page.addInitScript((wanted) => {
    const look = () => {
      if (!document.querySelector(wanted)) return requestAnimationFrame(look);
      requestAnimationFrame(() => Object.assign(window, { usableAt: performance.now() }));
    };
    look();
  }, selector);
  await page.goto(address);
  const milliseconds = await (
    await page.waitForFunction(() => Reflect.get(window, "usableAt"))
  ).jsonValue();
  assert.equal(await page.getByRole("alert").count(), 0, `${address} shows an error`);
  console.error(`    ${address}: ${Math.round(Number(milliseconds))} ms`);
  return Number(milliseconds);
}

/** Scrolls up from the middle of the list, by a quarter of a window in each of 300 frames. */
function timeScrolling(): Promise<number> {
  return page.locator(".virtual").evaluate(async (list) => {
    const frames = [];
    list.scrollTop = list.scrollHeight / 2;
    for (let last = await new Promise(requestAnimationFrame); frames.length < 300;) {
      list.scrollTop -= list.clientHeight / 4;
      const now = await new Promise(requestAnimationFrame);
      frames.push(now - last);
      last = now;
    }
    return frames.sort((one, other) => one - other)[284];
  });
}

// The first load fills the browser's cache.
await page.goto("/");
let slowest = await timePage("/", ".sign-in input");
await page.request.post("/api/v1/sign-in", { data: { token }, headers: { Origin: baseURL } });
for (const [address, selector] of PAGES) {
  slowest = Math.max(slowest, await timePage(address, selector));
}
// These read every session of the tree.
const analysis = await timePage(`/sessions/${tree}/analysis`, ".tile");
const comparison = await timePage(`/sessions/${tree}/compare`, ".tile");

await page.goto(`/sessions/${tree}/children`);
await page.waitForFunction(
  (children) => {
    const list = document.querySelector(".virtual");
    list?.scrollTo(0, list.scrollHeight);
    return list?.ariaRowCount === children;
  },
  size,
  { timeout: 120_000 },
);
const treeFrame = await timeScrolling();

await page.goto(`/sessions/${log}/log`);
await page.getByText(/^2,\d{3},\d{3} lines$/).waitFor();
console.log(slowest, analysis, comparison, treeFrame, await timeScrolling());
