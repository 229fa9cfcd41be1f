import assert from "node:assert/strict";
import { after, test } from "node:test";

import { playOn, saveRecording, screenshot, shows, startBrowser, tactus } from "./rig.mjs";

const { visit, close } = await startBrowser();
after(close);

/** The actions of a recording, without their times. */
function actionsOf(name) {
    const lines = tactus("inspect", name, "--inputs")
        .split("\n")
        .filter((line) => /^\d/.test(line));
    return lines.map((line) => line.replace(/^\S+ +/, "").replace(/ +/, " "));
}

test("a scene is picked and played, and its recording verifies natively with each press and release", () =>
    visit("games/", {}, async (page) => {
        await shows(page, "#scenes button:last-child canvas", /\S/);
        await screenshot(page, "home");
        await page.click("#scenes button:has(strong:text-is('Shooter'))");
        await shows(page, "#play-screen", /Shooter/);
        const strokes =
            "+ArrowLeft +ArrowUp +ArrowUp -ArrowLeft -ArrowUp +ShiftLeft +BracketLeft -BracketLeft -ShiftLeft +Tab -Tab";
        for (const stroke of strokes.split(" ")) {
            await page.keyboard[stroke[0] === "+" ? "down" : "up"](stroke.slice(1));
            await playOn(page);
        }
        await page.keyboard.press("F3");
        await shows(page, "#play-screen", /enemies +60 Hz/);
        await screenshot(page, "playing");
        await page.keyboard.press("Shift+Tab");
        await page.locator("#waiting").waitFor();
        assert.equal(await page.textContent(":focus"), "Stop");
        await page.keyboard.press("Tab");
        await playOn(page);
        await page.getByText("Stop", { exact: true }).dispatchEvent("click");
        assert.match(await saveRecording(page, "played.tactus"), /^shooter-[-\d]+\.tactus$/);

        assert.match(tactus("verify", "played.tactus"), /the same in \d+ frames/);
        const [resize, ...actions] = actionsOf("played.tactus").filter((action) => action !== "focus");
        assert.match(resize, /^resize 128 3\d$/);
        assert.deepEqual(actions, [
            ...["press left", "press up", "repeat up", "release left", "release up", "press shift+shift"],
            ...["press shift+leftbracket", 'type "{"', "release shift+leftbracket", "release shift"],
            ...["press tab", "release tab", "press shift+shift", "blur"],
        ]);
        await page.click("#ended >> text=Study it");
        await shows(page, "#verdict", /^Verified/);
    }));

test("Korean is composed by the input method, and only finished syllables reach the game", () =>
    visit("games/?scene=login", {}, async (page) => {
        await shows(page, "#play-screen", /Who goes there/);
        const method = await page.context().newCDPSession(page);
        const compose = (text) => method.send("Input.imeSetComposition", { text, selectionStart: 1, selectionEnd: 1 });
        for (const text of ["ㅎ", "하", "한"]) await compose(text);
        await method.send("Input.insertText", { text: "하" });
        for (const text of ["나", "낭"]) await compose(text);
        await method.send("Input.dispatchKeyEvent", { type: "rawKeyDown", code: "Backspace", key: "Process" });
        await compose("나");
        await shows(page, "#play-screen", /› 하▏/);
        await screenshot(page, "composing");
        await method.send("Input.insertText", { text: "나" });
        await page.keyboard.insertText('"\\ #,');
        await shows(page, "#play-screen", /› 하나"\\ #,/);
        await page.click("text=Stop");
        await saveRecording(page, "korean.tactus");
        assert.match(tactus("verify", "korean.tactus"), /the same/);
        assert.deepEqual(actionsOf("korean.tactus").slice(1, 4), ['type "하"', 'type "나"', 'type "\\"\\\\ #,"']);
    }));

test("the mouse's buttons, moves and wheel are recorded in cells", () =>
    visit("games/?scene=lab", {}, async (page) => {
        await shows(page, "#play-screen", /\S/);
        // The cells are 10 by 20, and the grid is in the middle of its canvas.
        const box = await page.locator("#play-screen").boundingBox();
        const top = box.y + (box.height % 20) / 2;
        await page.mouse.move(105, top + 50);
        await page.mouse.down({ button: "right" });
        await page.mouse.move(1279, 5);
        await page.mouse.up({ button: "right" });
        await page.mouse.move(5, top + 30);
        await page.mouse.wheel(0, -200);
        await playOn(page);
        await page.click("text=Stop");
        await saveRecording(page, "mouse.tactus");
        assert.deepEqual(actionsOf("mouse.tactus").slice(1, 7), [
            ...["mouse 10 2", "press mouseright 10 2", "mouse 127 0", "release mouseright 127 0"],
            ...["mouse 0 1", "wheel -2 0 1"],
        ]);
    }));

for (const density of [1, 1.25, 2]) {
    test(`at density ${density}, shapes have hard edges, characters keep to their cells, and a click finds its cell`, () =>
        visit("subject/?scene=faults", { deviceScaleFactor: density }, async (page) => {
            await shows(page, "#play-screen", /loaded 1/);
            await screenshot(page, `cells-${density}`);
            const { width, left, top, inks } = await page.evaluate(() => {
                const canvas = document.getElementById("play-screen");
                const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
                const first = data.findIndex((byte) => byte > 0) / 4;
                const [left, top] = [first % canvas.width, Math.floor(first / canvas.width)];
                const green = (x, y) => data[4 * ((top + y) * canvas.width + left + x) + 1];
                let height = 0;
                while (green(0, height) === 255) ++height;
                const width = height / 2;
                const pixels = (cell) =>
                    Array.from({ length: width * height }, (_, at) =>
                        green(cell * width + (at % width), Math.floor(at / width)),
                    );
                return { width, left, top, inks: [0, 1, 2, 3, 4, 5, 6, 7].map(pixels) };
            });
            assert.equal(width, Math.round(10 * density));
            const [block, braille, wideLeft, wideRight, letter, half, line, blank] = inks;
            const count = (ink, value) => ink.filter((one) => one === value).length;
            for (const ink of [block, braille, half, line]) assert.equal(count(ink, 0) + count(ink, 255), ink.length);
            assert.equal(count(block, 255), 2 * width * width);
            assert.equal(count(half, 255), width * width);
            assert.equal(count(braille, 255), 8 * Math.round(width / 3) ** 2);
            for (const ink of [wideLeft, wideRight, letter]) assert.ok(count(ink, 0) < 0.9 * ink.length);
            assert.equal(count(blank, 0), blank.length);

            const box = await page.locator("#play-screen").boundingBox();
            assert.ok(Math.abs(box.width * density - (await page.getAttribute("#play-screen", "width"))) < 0.1);
            await page.mouse.click(box.x + (left + 70.5 * width) / density, box.y + (top + 41 * width) / density);
            await shows(page, "#play-screen", /clicked 70 20$/);
        }));
}

test("a save, of any bytes, is there for the next game and the next visit", () =>
    visit("subject/?scene=faults", {}, async (page) => {
        await shows(page, "#play-screen", /loaded 1/);
        await page.keyboard.press("q");
        await shows(page, "#ended", /The game is over/);
        await page.click("text=Play again");
        await shows(page, "#play-screen", /loaded 2/);
        await page.reload();
        await shows(page, "#play-screen", /loaded 3/);
    }));

test("a game that throws says so, and its recording fails in the same way", () =>
    visit("subject/?scene=faults", {}, async (page) => {
        await shows(page, "#play-screen", /loaded/);
        await page.keyboard.press("t");
        await shows(page, "#ended-cause", /FixedUpdate.*<b>thrown<\/b>/);
        await screenshot(page, "failed");
        await page.click("#ended >> text=Study it");
        await shows(page, "#verdict", /^The game fails.*as it did when it was recorded.*<b>thrown<\/b>/);
    }));

for (const [key, fault] of [
    ["a", "crashes"],
    ["s", "is stuck"],
]) {
    test(`the page outlives a game that ${fault}, and its recording has the last key`, () =>
        visit("subject/?scene=faults", {}, async (page) => {
            await shows(page, "#play-screen", /loaded/);
            const sticks = () => page.waitForEvent("console", (message) => message.text() === "stuck");
            const ends = key === "s" ? sticks().then(() => page.click("text=Stop")) : undefined;
            await page.keyboard.down(key);
            await (ends ?? shows(page, "#ended-cause", /the game has crashed/));
            await saveRecording(page, "broken.tactus");
            assert.throws(() => tactus("inspect", "broken.tactus", "--inputs"), {
                status: 3,
                stdout: new RegExp(`press +${key}`),
            });
        }));
}

test("a recording that differs names its first frame and its fields, and what was typed stays text", () =>
    visit("subject/?scene=faults", {}, async (page) => {
        await shows(page, "#play-screen", /loaded/);
        await page.keyboard.insertText("<img src=x>");
        await playOn(page);
        await page.keyboard.press("d");
        await playOn(page);
        await page.keyboard.press("q");
        await page.click("#ended >> text=Study it");
        const verdict = await shows(page, "#verdict", /^Differs.*scene "faults": stamp: \d+ recorded, \d+ replayed/);
        await page.click("text=Go there");
        await shows(page, "#frame", new RegExp(`^frame ${verdict.match(/first differs in frame (\d+)/)[1]}$`));
        await page.click("#tree >> text=typed");
        await shows(page, "#tree", /<img src=x>/);
        await screenshot(page, "differs");
        assert.equal(await page.locator("img").count(), 0);
    }));

test("an unknown scene is named", () =>
    visit("games/?scene=landr", {}, (page) =>
        shows(page, "#message", /There is no scene "landr"/),
    ));
