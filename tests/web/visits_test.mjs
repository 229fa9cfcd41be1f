// Moving about the site: the history, links, the focus, and what the browser keeps.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { playOn, saveRecording, scratch, screenshot, shows, startBrowser, tactus, tactusJson } from "./rig.mjs";

const { visit, close } = await startBrowser();
after(close);

tactus("run", "balance", "--for", "2s", "--record", "pole.tactus");
tactus("run", "flock", "--set", "count=20000", "--ticks", "1", "--record", "flock.tactus");
writeFileSync(join(scratch, "close.txt"), "10s tap a\n10.1s tap b\n10.2s tap c\n");
tactus("run", "menu", "--inputs", "close.txt", "--for", "1h", "--fps", "10", "--record", "hour.tactus");
const linkTo = (name, place = "") => `games/?recording=/files/${name}.tactus${place}`;
const card = (title) => `#scenes button:has(strong:text-is("${title}"))`;

test("the picture of a recording that plays or rests is not dimmed", () =>
    visit(linkTo("hour"), {}, async (page) => {
        await shows(page, "#frame", /^frame (1\d|[2-9]\d)/);
        const opacity = () => page.$eval("#study-screen", (canvas) => getComputedStyle(canvas).opacity);
        await page.waitForFunction(() => getComputedStyle(document.getElementById("study-screen")).opacity === "1");
        await page.keyboard.press(" ");
        await page.waitForTimeout(1000);
        assert.equal(await opacity(), "1");
    }));

test("Back goes to the list, which keeps the last ten runs over a reload", () =>
    visit("games/", {}, async (page) => {
        for (let game = 0; game < 11; ++game) {
            await page.click(card("Lander"));
            await shows(page, "#play-screen", /\S/);
            await playOn(page);
            await page.goBack();
            await page.locator("#runs li").nth(Math.min(game, 9)).waitFor();
        }
        await page.click(card("Orbits"));
        await shows(page, "#play-time", /^0:0[2-9]/);
        await page.goto(new URL(".", page.url()).href);
        await shows(page, "#runs li", /^orbits-/);
        assert.equal(await page.locator("#runs li").count(), 10);
        await screenshot(page, "runs");
        await page.locator("#runs li").nth(1).getByText("Study it").click();
        await shows(page, "#verdict", /^Verified/);
    }));

test("a click on a plot goes to the frame that it reads, whose time leads back to it", () =>
    visit(linkTo("pole", "#t=0s&plot=angle"), {}, async (page) => {
        await page.locator("figure progress").waitFor({ state: "detached" });
        const area = page.locator(".u-over");
        for (const x of [41, 150, 303]) {
            await area.hover({ position: { x, y: 20 } });
            const time = (await shows(page, ".reading", / at /)).split(" at ")[1];
            await area.click({ position: { x, y: 20 } });
            await shows(page, "#study-time", new RegExp(`^${time} `));
            const frame = await page.textContent("#frame");
            const { now_ns } = tactusJson("inspect", "pole.tactus", "--at", time);
            assert.equal(`frame ${Math.round((now_ns * 60) / 1e9)}`, frame);

            await page.keyboard.press("Home");
            await page.keyboard.press(" ");
            await page.evaluate((hash) => (location.hash = hash), `#t=${time}&plot=angle`);
            await shows(page, "#frame", new RegExp(`^${frame}$`));
            await page.getByLabel("Play", { exact: true }).waitFor();
        }
        const frame = await page.textContent("#frame");
        await area.dblclick({ position: { x: 20, y: 20 } });
        await page.waitForTimeout(600);
        assert.equal(await page.textContent("#frame"), frame);
    }));

test("a plot is used by keyboard, and a path finds a far element", async () => {
    await visit(linkTo("pole", "#t=0s&plot=steps"), {}, async (page) => {
        await page.locator("figure").waitFor();
        await page.locator("figure progress").waitFor({ state: "detached" });
        await page.focus(".area");
        await page.keyboard.press("g");
        const { steps } = tactusJson("inspect", "pole.tactus", "--at", "2s").state;
        await shows(page, ".reading", new RegExp(`^${steps} at`));
        await page.keyboard.press("l");
        await shows(page, "#frame", /^frame 0$/);
        await page.keyboard.press("ArrowRight");
        await shows(page, "#frame", /^frame 1$/);
        // An eighth of the 2 s is left in view, and by its end the pole has taken 12 steps.
        for (let count = 0; count < 3; ++count) await page.keyboard.press("+");
        await page.keyboard.press("g");
        await shows(page, ".reading", /^12 at/);
        await screenshot(page, "zoomed");
    });
    await visit(linkTo("flock", "#t=0s"), {}, async (page) => {
        await page.fill("#path", "boids[19999]");
        await page.keyboard.press("Enter");
        await shows(page, "#tree .name", /^boids\[19999\]$/);
        await page.fill("#path", "bodis");
        await page.keyboard.press("Enter");
        await shows(page, "#message", /did you mean "boids"/);
    });
});

test("in a long recording the keys go to every input", () =>
    visit(linkTo("hour", "#t=0s"), {}, async (page) => {
        await shows(page, "#frame", /^frame 0$/);
        for (const [key, frame] of [["]", 100], ["]", 101], ["]", 102], ["[", 101]]) {
            await page.keyboard.press(key);
            await shows(page, "#frame", new RegExp(`^frame ${frame}$`));
        }
    }));

test("a link that is pasted over the list waits for its recording", () =>
    visit("games/", {}, async (page) => {
        await page.locator(card("Lander")).waitFor();
        await page.evaluate(() => (location.hash = "#t=1s"));
        await shows(page, "#message", /This link is to 1s/);
        await page.setInputFiles("#chooser", join(scratch, "pole.tactus"));
        await shows(page, "#frame", /^frame 60$/);
    }));

test("a game that has lost the focus waits, and says so", () =>
    visit("games/?scene=orbits", {}, async (page) => {
        await playOn(page);
        await page.click("#play .recording");
        await page.getByText("Click to go on").waitFor();
        await page.waitForTimeout(200);
        const time = await page.textContent("#play-time");
        await page.waitForTimeout(300);
        assert.equal(await page.textContent("#play-time"), time);
        await screenshot(page, "waiting");
        await page.click("#play-stage");
        await playOn(page);
        assert.ok(await page.locator("#waiting").isHidden());
    }));

test("a scene that does not exist leads to the list, whose cards have players' names", () =>
    visit("games/?scene=village", {}, async (page) => {
        await shows(page, "#message", /There is no scene "village"/);
        await page.locator(card("The village")).waitFor();
        const words = await page.locator("#scenes strong, #scenes span").allTextContents();
        assert.doesNotMatch(words.join(), /--|title|serve/);
    }));

test("a damaged save stops no game, and can be downloaded and cleared", () =>
    visit("games/", {}, async (page) => {
        await page.evaluate(() => localStorage.setItem("tactus/tactus/save", "not a save"));
        await page.click(card("Orbits"));
        await playOn(page);
        await page.goBack();
        const [download] = await Promise.all([page.waitForEvent("download"), page.click("#saves >> text=Download")]);
        assert.equal(readFileSync(await download.path(), "utf8"), "not a save");
        page.on("dialog", (dialog) => dialog.accept());
        await page.click("#saves >> text=Clear");
        await page.locator("#saves").waitFor({ state: "hidden" });
    }));

test("the keypad has keys, undoing types nothing, and the Enter that ends a composition is no key", () =>
    visit("games/?scene=login", {}, async (page) => {
        await playOn(page);
        for (const key of ["NumpadAdd", "NumpadSubtract", "b", "Control+z"]) await page.keyboard.press(key);
        await page.dispatchEvent("#typing", "keydown", { code: "NumpadDecimal", key: "." });
        await page.dispatchEvent("#typing", "keydown", { code: "Enter", key: "Enter", keyCode: 229 });
        await playOn(page);
        await page.click("text=Stop");
        await saveRecording(page, "keypad.tactus");
        const inputs = tactus("inspect", "keypad.tactus", "--inputs");
        for (const key of ["equal", "minus", "period"]) assert.match(inputs, new RegExp(`press +${key}`));
        assert.doesNotMatch(inputs, /enter/);
        assert.equal(inputs.match(/type/g).length, 3);
    }));
