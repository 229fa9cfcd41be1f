import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { root, scratch, screenshot, shows, startBrowser, tactus, tactusJson } from "./rig.mjs";

const { visit, close } = await startBrowser();
after(close);

const record = (scene, length, name) =>
    tactus(
        "run",
        scene,
        "--inputs",
        join(root, "scenes", name, "playthrough.txt"),
        "--for",
        length,
        "--record",
        `${name}.tactus`,
    );
record("shooter", "60s", "shooter");
record("title", "30s", "village");
record("orbits", "5s", "orbits");
const shooter = readFileSync(join(scratch, "shooter.tactus"));
const linkTo = (name, place = "") => `games/?recording=/files/${name}.tactus${place}`;
const row = (page, name) => page.locator(`#tree > div:has(.name:text-is("${name}"))`).first();

function choose(page, name, buffer) {
    return page.setInputFiles("#chooser", { name, mimeType: "application/octet-stream", buffer });
}

async function addressEndsWith(page, end) {
    await page.waitForURL((url) => url.href.endsWith(end));
}

test("a link opens a recording at its moment, with the picture and the state that the native program has there", () =>
    visit(linkTo("shooter", "#t=45s"), {}, async (page) => {
        await shows(page, "#verdict", /^VerifiedAll 3600 frames/);
        await shows(page, "#frame", /^frame 2700$/);
        const native = tactusJson("inspect", "shooter.tactus", "--at", "45s", "--screen");
        assert.equal((await page.textContent("#study-screen")).trimEnd(), native.screen.trimEnd());
        await row(page, "ship").click();
        assert.equal(await row(page, "score").textContent(), `score${native.state.ship.score}`);
    }));

test("the recordings of the first release verify when they are dropped", () =>
    visit("games/", {}, async (page) => {
        const folder = join(root, "tests/formats/format-1/games");
        for (const name of readdirSync(folder)) {
            const dataTransfer = await page.evaluateHandle(
                ([name, bytes]) => {
                    const transfer = new DataTransfer();
                    transfer.items.add(new File([new Uint8Array(bytes)], name));
                    return transfer;
                },
                [name, [...readFileSync(join(folder, name))]],
            );
            await page.dispatchEvent("body", "drop", { dataTransfer });
            await shows(page, "#subject", new RegExp(name));
            await shows(
                page,
                "#verdict",
                new RegExp(`^VerifiedAll ${tactusJson("inspect", join(folder, name)).frames} frames`),
            );
        }
    }));

test("a file that is cut short or damaged is good as far as the native program says", () =>
    visit("games/", {}, async (page) => {
        const damaged = Buffer.from(shooter);
        damaged[shooter.length >> 2] ^= 1;
        for (const [headline, bytes] of [
            ["Cut short", shooter.subarray(0, shooter.length >> 1)],
            ["Damaged", damaged],
        ]) {
            writeFileSync(join(scratch, "part.tactus"), bytes);
            const { frame } = tactusJson("verify", "part.tactus").files[0].verdict;
            await choose(page, "part.tactus", bytes);
            await shows(page, "#verdict", new RegExp(`^${headline}It is good up to frame ${frame},`));
            await page.click("text=Go there");
            await shows(page, "#frame", new RegExp(`^frame ${frame}$`));
        }
        await screenshot(page, "damaged");
    }));

test("what cannot be opened gets a plain message, and the recording that was open stays", () =>
    visit(linkTo("shooter", "#t=1s"), {}, async (page) => {
        await shows(page, "#frame", /^frame 60$/);
        const other = readFileSync(join(root, "examples/starter/good_game.tactus"));
        for (const [name, bytes, message] of [
            ["<i>.txt", Buffer.from("hello"), /^<i>.txt cannot be opened: this is not a tactus recording$/],
            ["other", other, /a recording of the game "catch", and this program is "tactus"/],
            ["empty", Buffer.alloc(0), /the file is empty/],
            ["head", shooter.subarray(0, 40), /cut short.*nothing of it can be replayed/],
        ]) {
            await choose(page, name, bytes);
            await shows(page, "#message-text", message);
        }
        await page.keyboard.press(".");
        await shows(page, "#frame", /^frame 61$/);
    }));

test("a link to a missing file, or to another site, is refused", async () => {
    await visit(linkTo("missing"), {}, (page) => shows(page, "#message-text", /status 404/));
    // Another name for the tests' own server is another site.
    await visit("games/", {}, async (page) => {
        const elsewhere = `http://localhost:${new URL(page.url()).port}/files/shooter.tactus`;
        await page.goto(`${page.url()}?recording=${elsewhere}`);
        await shows(page, "#message-text", /only a recording on this same site/);
    });
});

test("a link's moment waits for the file", () =>
    visit("games/#t=2s", {}, async (page) => {
        await shows(page, "#message-text", /This link is to 2s/);
        await choose(page, "shooter.tactus", shooter);
        await shows(page, "#frame", /^frame 120$/);
    }));

test("the keys step, leap and change the speed, and the address follows", () =>
    visit(linkTo("village", "#t=0s"), {}, async (page) => {
        await shows(page, "#frame", /^frame 0$/);
        // The script's first inputs are at 0.5 s and 1 s.
        for (const [key, frame] of [
            ["]", 30],
            ["]", 60],
            ["[", 30],
            [".", 31],
            ["ArrowRight", 631],
            [",", 630],
            ["End", 1800],
            ["ArrowLeft", 1200],
        ]) {
            await page.keyboard.press(key);
            await shows(page, "#frame", new RegExp(`^frame ${frame}$`));
        }
        await addressEndsWith(page, "?recording=/files/village.tactus#t=20s");
        for (let count = 0; count < 5; ++count) await page.keyboard.press("ArrowUp");
        assert.equal(await page.inputValue("#speed"), "max");
        await page.keyboard.press("Space");
        await shows(page, "#frame", /^frame 1800$/);
        await page.evaluate(() => (location.hash = "#t=250ms"));
        await shows(page, "#frame", /^frame 15$/);
    }));

test("a drag on the timeline scrubs, and its marks name the inputs", () =>
    visit(linkTo("village", "#t=0s"), {}, async (page) => {
        await shows(page, "#frame", /^frame 0$/);
        const { x, y, width } = await page.locator("#timeline").boundingBox();
        await page.mouse.move(x + width / 30, y + 5);
        await shows(page, "#tip", /^0:01.00 +type "하나"$/);
        await page.mouse.down();
        await page.mouse.move(x + width / 2, y + 200, { steps: 5 });
        await shows(page, "#frame", /^frame (899|900)$/);
        await page.mouse.up();
    }));

test("a number is plotted with the keyboard alone, and a click on the plot goes there", () =>
    visit(linkTo("village", "#t=25s"), {}, async (page) => {
        await shows(page, "#tree", /hero/);
        await page.focus("#tree");
        const chosen = () => page.textContent("#tree [aria-selected] .name");
        const goDownTo = async (name) => {
            for (let count = 0; count < 100 && (await chosen()) !== name; ++count)
                await page.keyboard.press("ArrowDown");
        };
        await goDownTo("services");
        await goDownTo("hero");
        await page.keyboard.press("ArrowRight");
        await row(page, "gold").waitFor();
        await goDownTo("gold");
        await page.keyboard.press("Enter");
        const goldAt = (time) => tactusJson("inspect", "village.tactus", "--at", time, "--all").services.hero.gold;
        await shows(page, ".reading", new RegExp(`^${goldAt("25s")} at 0:25.00$`));
        await addressEndsWith(page, "#t=25s&plot=services.hero.gold");

        const { x, y, width } = await page.locator(".u-over").boundingBox();
        await page.mouse.click(x + width / 10, y + 10);
        await shows(page, "#frame", /^frame 1(7[7-9]|8[0-3])$/);
        await shows(page, ".reading", new RegExp(`^${goldAt("3s")} at 0:0[23]`));
        await page.click("figcaption .close");
        assert.equal(await page.locator("figure").count(), 0);
    }));

test("objects and clocks are in the tree, and can be plotted", () =>
    visit(linkTo("orbits", "#t=2s&plot=clocks.Gameplay.ticks&plot=nothing"), {}, async (page) => {
        const { ticks } = tactusJson("inspect", "orbits.tactus", "--at", "2s");
        await shows(page, ".reading", new RegExp(`^${ticks.Gameplay} at 0:02.00$`));
        await shows(page, "figure:last-child", /No frame has a number there/);
        await row(page, "orbits-history").click();
        await row(page, "#1").click();
        assert.equal(await row(page, "id").textContent(), "id1");
    }));

for (const [name, width, height] of [
    ["wide", 1280, 800],
    ["narrow", 360, 740],
]) {
    test(`in a ${name} window, nothing sticks out and every control can be reached`, () => {
        const place = "#t=45s&plot=ship.position.x&plot=ship.score";
        return visit(
            linkTo("shooter", place),
            { viewport: { width, height }, deviceScaleFactor: name === "wide" ? 1 : 3 },
            async (page) => {
                await row(page, "ship").click();
                await row(page, "position").click();
                await shows(page, "#verdict", /^Verified/);
                await page.locator("figure progress").first().waitFor({ state: "detached" });
                await page.locator("#verdict").click();
                await screenshot(page, name);
                for (const control of await page
                    .locator("header button, #study :is(button, select, canvas):not([hidden]), #tree")
                    .all()) {
                    const box = await control.boundingBox();
                    assert.ok(
                        box.x >= 0 && box.x + box.width <= width && box.width > 0,
                        await control.evaluate((one) => one.outerHTML),
                    );
                }
            },
        );
    });
}

test("a long check shows its progress, and the page answers meanwhile", () => {
    tactus("run", "shooter", "--for", "30m", "--record", "long.tactus");
    return visit("games/", {}, async (page) => {
        await page.evaluate(() => {
            window.parts = [];
            const note = () => parts.push(document.querySelector("#verdict progress")?.value);
            const everyFrame = () => (note(), requestAnimationFrame(everyFrame));
            everyFrame();
        });
        await page.setInputFiles("#chooser", join(scratch, "long.tactus"));
        await shows(page, "#verdict", /^VerifiedAll 108000 frames/);
        const parts = new Set(await page.evaluate(() => parts.filter((part) => part > 0 && part < 1)));
        assert.ok(parts.size >= 2, "the page was drawn in mid-check");
    });
});
