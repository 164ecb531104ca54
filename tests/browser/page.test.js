// Drives the web pages in Chromium, as a phone and as a desktop. `.ci/run` runs this after a release build.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

import { PlayedGame, SAMPLES } from "./folder.js";

const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };
const DESKTOP = { viewport: { width: 1280, height: 800 }, colorScheme: "dark" };

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim(),
  args: ["--disable-gpu"],
});
after(() => browser.close());

const games = new Map(SAMPLES.map((rules) => [rules, PlayedGame.ofSample(rules)]));
const europe = games.get("regiments");

/** Lends a page to `use`, and fails if it logs anything or asks for anything but itself. */
async function visit(file, device, use) {
  const context = await browser.newContext({ ...device, permissions: ["clipboard-read", "clipboard-write"] });
  const page = await context.newPage();
  const address = pathToFileURL(file).href;
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url() === address || faults.push(request.url()));
  try {
    await page.goto(address);
    await use(page);
  } finally {
    await context.close();
    assert.deepEqual(faults, []);
  }
}

async function assertFitsWhenUnfolded(page) {
  await page.evaluate(() => document.querySelectorAll("details").forEach((details) => (details.open = true)));
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(width, page.viewportSize().width);
}

function press(page, name) {
  return page.getByRole("button", { name }).first().click();
}

/** Taps the middle of a place, wherever the map has it on the screen. */
async function tap(page, place) {
  await page.locator("#frame").evaluate((frame) => frame.scrollIntoView({ block: "center" }));
  const { x, y } = await page.evaluate((place) => {
    const { places, map } = JSON.parse(document.getElementById("data").text);
    const [, x, y] = map.spots.find(([index]) => places[index] === place);
    return new DOMPoint(x, y).matrixTransform(document.getElementById("picture").getScreenCTM()).toJSON();
  }, place);
  await (page.viewportSize().width === PHONE.viewport.width ? page.touchscreen.tap(x, y) : page.mouse.click(x, y));
}

function viewBox(page) {
  return page.locator("#picture").evaluate((picture) => picture.getAttribute("viewBox").split(" ").map(Number));
}

/** Presses Copy, and has the program read what the clipboard holds. It must ask no question. */
async function copyAndCheck(page, game, player) {
  await press(page, "Copy");
  await page.getByText("Copied.").waitFor();
  const check = game.checkPost(player, await page.evaluate(() => navigator.clipboard.readText()));
  assert.deepEqual(check.unread, []);
  return check;
}

/** Gives every field of the open dialog a value, but for the options that the GM must be asked about. */
function fillEveryField(form) {
  for (const control of form.querySelectorAll("#cells :is(select, input), #options :is(select, input)")) {
    if (control.parentElement.textContent.includes("only if the GM allows it")) {
      continue;
    }
    if (control.type === "checkbox") {
      control.checked = true;
    } else if (control.options) {
      control.selectedIndex = control.options.length - 1;
    } else {
      control.value = control.type === "number" ? Math.max(control.min, 2) : "do not attack";
    }
  }
  form.dispatchEvent(new Event("input"));
}

for (const [rules, game] of games) {
  test(`the pages of ${rules} are light, fit the screen, and tell what stands in a place`, async () => {
    const files = ["results.html", "public/report.html"].map((file) => path.join(game.turnFolder, file));
    for (const file of [...files, ...game.players().map((player) => game.pageOf(player))]) {
      assert.ok(fs.statSync(file).size < 500_000, file);
    }
    for (const file of [...files, game.pageOf(game.players()[0])]) {
      for (const device of [PHONE, DESKTOP]) {
        await visit(file, device, async (page) => {
          const [place] = await page.getByLabel("Find a place").selectOption({ index: 1 });
          assert.ok((await page.locator("#place").innerText()).startsWith(`${place} `));
          await assertFitsWhenUnfolded(page);
        });
      }
    }
  });

  test(`every order of ${rules}, with every field filled in, is read back with no question`, async () => {
    const [player] = game.players();
    await visit(game.pageOf(player), PHONE, async (page) => {
      const { verbs, standing } = await page.evaluate(() => JSON.parse(document.getElementById("data").text).choices);
      for (const verb of verbs) {
        await press(page, "Add an order");
        await page.getByRole("radio", { name: verb.name, exact: true }).check();
        await page.locator("#editor-form").evaluate(fillEveryField);
        await press(page, "Add this order");
      }
      const { read } = await copyAndCheck(page, game, player);
      assert.equal(read.length, standing.length + verbs.length);
      for (const { text, order } of read) {
        const cells = text.split(" | ").map((field) => field.replace(/^\w+: /, "").replace(/^"(.*)"$/, "$1"));
        assert.deepEqual(cells.filter((cell) => !order.includes(cell)), [], order);
      }
    });
  });
}

for (const device of [PHONE, DESKTOP]) {
  test(`at ${device.viewport.width} pixels, a player taps an army and a place, recruits, and copies`, async () => {
    await visit(europe.pageOf("Sweden"), device, async (page) => {
      await tap(page, "Mitau");
      assert.match(await page.locator("#place").innerText(), /Sweden: \d+ units.*Battle:/s);
      await press(page, "Royal Army");
      await tap(page, "Riga");
      await press(page, "Add this order");
      await press(page, "Recruit");
      await page.getByLabel("Target").selectOption("Infantry Brigade");
      await page.getByLabel("Count").fill("2");
      await press(page, "Add this order");

      // The draft outlasts the page.
      await page.reload();
      const orders = await page.locator("#draft span").allInnerTexts();
      assert.deepEqual(orders, ["Move Royal Army to Riga", "Recruit 2 Infantry Brigade at Riga"]);
      const { read } = await copyAndCheck(page, europe, "Sweden");
      assert.deepEqual(read.map((line) => line.order), orders);
    });
  });
}

test("the map pans and zooms by drag, wheel and pinch, and a drag is no tap", async () => {
  await visit(europe.pageOf("Austria"), { ...DESKTOP, hasTouch: true }, async (page) => {
    const [left, , width] = await viewBox(page);
    await page.mouse.move(900, 450);
    await page.mouse.down();
    await page.mouse.move(800, 450);
    await page.mouse.up();
    assert.ok((await viewBox(page))[0] > left);
    assert.match(await page.locator("#place").innerText(), /^Tap a place/);

    const session = await page.context().newCDPSession(page);
    const fingers = (gap) => [{ x: 900, y: 450, id: 0 }, { x: 900 + gap, y: 450, id: 1 }];
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(100) });
    await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(200) });
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    assert.equal(Math.round(width / (await viewBox(page))[2]), 2);

    await page.mouse.wheel(0, 100);
    await page.waitForFunction((half) => document.getElementById("picture").viewBox.baseVal.width > half + 1, width / 2);
  });
});

test("the map and the orders work by keyboard alone", async () => {
  await visit(europe.pageOf("Sweden"), DESKTOP, async (page) => {
    const tabTo = async (selector) => {
      for (let tabs = 0; (await page.locator(`${selector}:focus`).count()) === 0; tabs += 1) {
        assert.ok(tabs < 80, `Tab does not reach ${selector}`);
        await page.keyboard.press("Tab");
      }
    };
    const [, , width] = await viewBox(page);
    await tabTo("#frame");
    await page.keyboard.press("+");
    assert.ok((await viewBox(page))[2] < width);
    await tabTo("#add-recruit");
    await page.keyboard.press("Enter");
    await tabTo("[name=Target]");
    await page.keyboard.type("Depot");
    await tabTo("#decide .main");
    await page.keyboard.press("Enter");
    assert.deepEqual(await page.locator("#draft span").allInnerTexts(), ["Recruit Depot"]);
  });
});

test("with scripts off, the page reads whole and shows no control that would do nothing", async () => {
  await visit(europe.pageOf("Sweden"), { ...PHONE, javaScriptEnabled: false }, async (page) => {
    assert.equal(await page.locator(":is(button, select, textarea):visible").count(), 0);
    assert.ok(await page.locator("#picture").isVisible());
    const text = await page.locator("main").innerText();
    assert.match(text, /Battle of Mitau.*The working.*Royal Army at Mitau.*In hand now.*How to order/s);
  });
});

test("odd names stay text, the cost adds up, and the key and the standing orders go in the post", async () => {
  const place = '</script><img src=x> | "a" `b`';
  const army = "<!--Do *not*, ever";
  const game = PlayedGame.ofSheets({
    Game: [["Setting", "Value"], ["Rules", "firepower"], ["Name", "<b>".repeat(40)]],
    Nations: [["Nation", "Treasury", "Order key"], ["Avel", "0.3", "a | *key*"], ["__proto__", "0", ""]],
    Places: [["Place", "Owner", "Neighbours"], ["Home", "Avel", ""], [place, "__proto__", "Home"]],
    "Unit Types": [["Type", "Cost", "Men"], ["<u>Pikes", "0.1", "100"]],
    Units: [["Nation", "Type", "Place", "Army"], ["Avel", "<u>Pikes", "Home", army]],
    Orders: [["Turn", "Nation", "Order", "Target"], ["every", "Avel", "Note", "all is well"]],
  });
  await visit(game.pageOf("Avel"), PHONE, async (page) => {
    await tap(page, "Home");
    await press(page, army);
    await page.getByLabel("Find a place").selectOption(place);
    await press(page, "Add this order");
    for (const total of ["0.1 of 0.3.", "0.2 of 0.3.", "0.3 of 0.3.", "0.4 of 0.3. That is more than your treasury holds."]) {
      await page.locator("#add-recruit").click();
      await page.getByLabel("Target").selectOption("<u>Pikes");
      await press(page, "Add this order");
      assert.equal((await page.locator("#cost").innerText()).split("\n")[0], `Cost so far: ${total}`);
    }
    await press(page, "Remove: Recruit");
    await assertFitsWhenUnfolded(page);
    assert.equal(await page.locator("img, u").count(), 0);

    const { read } = await copyAndCheck(page, game, "Avel");
    const recruits = Array(3).fill("Recruit <u>Pikes");
    assert.deepEqual(read.map((line) => line.order), ["Note all is well, every turn", `Move ${army} to ${place}`, ...recruits]);
  });
});
