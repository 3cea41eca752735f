// What the pages show.
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { browserTest, cluster, press, publish, see, setUp } from "./fixture.mts";

const MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";
let first = "";
let second = "";

setUp(async () => {
  await publish();
  first = await cluster.run("warehouse");
  second = await cluster.run("warehouse");
});

async function visitEveryPage(page: Page) {
  const session = `/sessions/${second}`;
  for (const [address, ...texts] of [
    ["/", "leap_day", `warehouse #${second}`],
    [`/sessions?open=${second}`, "load_stores"],
    [session, "load_sales"],
    [`${session}/steps?step=4`, "Rows written"],
    [`${session}/log`, "Step farewell"],
    [`${session}/children`, "load_stores"],
    [`${session}/analysis`, "Limited by"],
    [`${session}/compare`, `warehouse #${first}`, "load_sales"],
    [`${session}/details`, "It has no parameters"],
    ["/scenarios", "Loads a small warehouse"],
    ["/scenarios/warehouse?step=begin/load_sales", "sales.csv", "Whole run", "Published by admin"],
    ["/scenarios/typed/run", "The key to load"],
    ["/long-runners", `warehouse #${second}`],
    ["/schedules", "leap_day"],
    ["/agents", "east"],
    ["/caches", "store_names"],
    ["/reports", "Choose what to add up"],
  ]) {
    await page.goto(address);
    for (const text of texts) await see(page, text);
    await page.locator("[aria-busy=true]").first().waitFor({ state: "detached" });
    assert.equal(await page.getByRole("alert").count(), 0, address);
    assert.ok(
      await page.evaluate("document.documentElement.scrollWidth <= innerWidth"),
      `${address} is too wide`,
    );
  }
}

browserTest("every page is drawn", visitEveryPage);

browserTest("every page fits a phone, in the dark", visitEveryPage, {
  viewport: { width: 375, height: 700 },
  colorScheme: "dark",
});

browserTest("the timeline marks the critical path", async (page) => {
  await page.goto(`/sessions/${second}`);
  const mark = (name: string) => page.getByRole("row", { name }).getByLabel("On the critical path");
  await mark("slow_branch #").waitFor();
  assert.equal(await mark("quick_branch #").count(), 0);
});

browserTest("a scenario's runs leave out the entries of its parallel steps", async (page) => {
  await page.goto("/scenarios/warehouse");
  await page.getByRole("link", { name: `load_sales in #${first} · done` }).waitFor();
  assert.equal(await page.locator(".run-grid-runs > div").count(), 2);
  await page.locator(".chart canvas").waitFor();
});

browserTest("a report has its classes and its chart, and its address keeps it", async (page) => {
  await page.goto("/reports");
  await press(page, "Show report");
  await page.reload();
  await page.locator(".chart canvas").waitFor();
  const rows = await page.locator("tbody tr").allInnerTexts();
  assert.deepEqual(
    rows.map((row) => row.split("\t")),
    [
      ["Oslo", "8,000", "80%", "80%", "A"],
      ["Bergen", "1,500", "15%", "95%", "B"],
      ["Bodø", "500", "5%", "100%", "C"],
    ],
  );
});

browserTest("the step graph has jumps, loops, blocks and handlers", async (page) => {
  await page.goto("/scenarios/branches");
  await see(page, "5 min");
  const titles = await page.locator(".node .name").allTextContents();
  assert.deepEqual(titles, ["try", "again", "poll", "block", "inner", "mend", "tell", "tidy"]);
  const edges = ["next", "skipped", "error"].map((kind) => page.locator(`.edge-${kind}`).count());
  assert.deepEqual(await Promise.all(edges), [11, 2, 1]);
});

browserTest("a step's settings have their units, and a column's name has none", async (page) => {
  await page.goto("/scenarios/warehouse?step=begin/load_sales");
  const setting = (name: string) => page.locator(`dt:text-is("${name}") + dd`).innerText();
  assert.equal(await setting("tuning.buffer"), "8 MiB");
  assert.equal(await setting("lookups.0.take.delay"), "name");
});

browserTest("filters are in the address", async (page) => {
  await page.goto("/sessions");
  await page.getByLabel("Name").fill("load_sto");
  await page.waitForURL("**/sessions?name=load_sto");
  await page.reload();
  await see(page, "load_stores");
  assert.equal(await page.locator(".row").count(), 2);
  await page.getByRole("button", { name: "failed" }).click();
  await see(page, "No session matches");
  await page.getByLabel("Name").fill(`#${first}`);
  await see(page, `Open session #${first}`);
  await page.goto("/sessions?to=2001-01-01");
  await see(page, "No session matches");
});

browserTest("the keyboard reaches a child session", async (page) => {
  await page.goto("/");
  await see(page, "Latest runs");
  await page.keyboard.type("gs");
  await page.getByRole("table", { name: "Sessions" }).waitFor();
  await page.keyboard.press("j");
  await page.keyboard.press("ArrowRight");
  await see(page, "load_stores");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "load_stores" }).waitFor();
  await page.keyboard.press("t");
  await page.reload();
  await page.locator("html[data-theme=dark]").waitFor();
});

browserTest("markup in a name, parameter, error or log stays text", async (page) => {
  const id = await cluster.run("echo", "--name", MARKUP, "-p", `text=${MARKUP}`);
  const session = `/sessions/${id}`;
  for (const address of [
    "/",
    "/sessions",
    session,
    ...["log", "steps", "details", "analysis"].map((tab) => `${session}/${tab}`),
  ]) {
    await page.goto(address);
    await page.locator(".card").getByText(MARKUP).first().waitFor();
    assert.equal(await page.locator("img, b").count(), 0, address);
  }
});

browserTest(
  "a wide family is read as it is scrolled, with no child lost or doubled",
  async (page) => {
    const id = Number(await cluster.run("wide"));
    await page.goto(`/sessions/${id}/children`);
    const list = page.getByRole("table", { name: "Sessions" });
    await list.waitFor();
    while ((await list.getByText(`#${id + 1}`, { exact: true }).count()) === 0) {
      await list.evaluate((element) => element.scrollTo(0, element.scrollHeight));
    }
    assert.equal(await list.getAttribute("aria-rowcount"), "1200");
    assert.ok((await list.getByRole("row").count()) < 100);
  },
);

browserTest(
  "a log of more lines than a page is tall can be read at both ends and searched",
  async (page) => {
    await page.goto(`/sessions/${await cluster.run("loud")}/log`);
    const log = page.getByRole("table", { name: "Log" });
    const inView = (line: string) =>
      page.waitForFunction((text) => {
        const row = [...document.querySelectorAll(".log .row")]
          .find((one) => one.textContent === text)
          ?.getBoundingClientRect();
        const view = document.querySelector(".log")?.getBoundingClientRect();
        return row && view && row.top >= view.top - 1 && row.bottom <= view.bottom + 1;
      }, line);
    await inView("2000000");
    assert.ok((await log.getByRole("row").count()) < 100);
    await page.getByLabel("Find in the log").fill("1234567");
    await page.keyboard.press("Enter");
    await inView("1234567");
    await log.press("Home");
    await inView("1");
  },
);
