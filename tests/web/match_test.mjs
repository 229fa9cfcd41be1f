import assert from "node:assert/strict";
import { after, test } from "node:test";

import {
    host,
    phone,
    playOn,
    saveRecording,
    screenshot,
    shows,
    startBrowser,
    startTactus,
    tactus,
    tactusJson,
} from "./rig.mjs";

const { visit, close } = await startBrowser();
after(close);

async function join(page, name) {
    await page.fill("#player-name", name);
    await page.keyboard.press("Enter");
}

/** Holds a finger on the element, that far across and down it, until `meanwhile` is done. */
async function hold(page, selector, meanwhile, across = 0.5, down = 0.5) {
    const box = await page.locator(selector).boundingBox();
    const screen = await page.context().newCDPSession(page);
    const touchPoints = [{ x: box.x + across * box.width, y: box.y + down * box.height }];
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
    await meanwhile();
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

const press = (page, key) => hold(page, `#pad [aria-label="${key}"]`, () => playOn(page));

test("a terminal, a browser and a phone play from one link, each with its own picture, to the server's hash", async () => {
    const server = await host(["arena", "--listen", "0.0.0.0:0", "--players", "3", "--record", "match.tactus"]);
    const token = server.link.match(/^https:.*#token=(\w+)&key=/)[1];
    await visit(server.link, {}, async (desktop) => {
        assert.equal(new URL(desktop.url()).hash, "#join");
        await join(desktop, "<b>Kim</b>");
        await shows(desktop, "#match", /^Player 1 .* waiting for players: 1 of 3/);
        await visit(server.link, phone, async (mobile) => {
            await join(mobile, "Lee");
            await shows(mobile, "#match", /^Player 2/);
            const terminal = startTactus("join", server.link, "--headless", "--screen", "--name", "Park");
            await shows(desktop, "#match", /round trip \d+ ms · <b>Kim<\/b>, Lee, Park$/);
            await shows(desktop, "#play-screen", /you: <b>Kim/);
            await shows(mobile, "#play-screen", /you: Lee/);
            await desktop.keyboard.press("ArrowRight");
            await press(mobile, "left");
            await shows(desktop, "#play-screen", /Lee[^]*\b([5-9]|\d\d) tiles/);
            await screenshot(desktop, "match");
            await screenshot(mobile, "match-phone");

            await desktop.reload();
            await shows(desktop, "#match", /^Player 1 .*Kim<\/b>, Lee, Park$/);
            server.child.kill();
            const { hash } = await server.result;
            for (const page of [desktop, mobile]) await shows(page, "#ended-cause", new RegExp(hash));
            const { screen, ...ending } = await terminal.result;
            assert.match(screen, /you: Park/);
            assert.deepEqual([ending.hash, tactusJson("verify", "match.tactus").files[0].hash], [hash, hash]);
        });
    });
    assert.match(tactus("inspect", "match.tactus", "--inputs"), /p2 +press +left/);
    assert.ok(!server.printed.log.replace(/join at .*/, "").includes(token));
});

test("the page keeps its seat while it is hidden, comes back after a cut, and says when it is refused", async () => {
    const server = await host(["vault", "--listen", "0", "--no-tls", "--max-players", "1"]);
    await visit(server.link, {}, async (page) => {
        await join(page, "Kim");
        await playOn(page);
        server.cut();
        await shows(page, "#waiting", /Coming back/);
        await page.locator("#waiting").waitFor({ state: "hidden" });
        await playOn(page);
        assert.equal(server.printed.log.match(/player 1.* joined/g).length, 2);

        // A hidden tab gets no frames. A server drops a client that is silent for 10 s.
        await page.evaluate(() => (window.requestAnimationFrame = () => 0));
        for (const [link, cause] of [
            [server.link, /the game is full/],
            [server.link.replace(/token=./, "token=x"), /token is wrong/],
        ]) {
            await visit(link, {}, async (other) => (await join(other, "Lee"), shows(other, "#ended-cause", cause)));
        }
        await startTactus("join", server.link, "--watch", "--headless", "--for", "10s").result;
        assert.doesNotMatch(server.printed.log, /silent/);
    });
    server.child.kill();
    await server.result;
});

test("the page says why a match is over, and comes back only to one that is not", async () => {
    const lobby = await host(["arena", "--listen", "0", "--players", "2"]);
    await visit(lobby.link, {}, async (page) => {
        await join(page, "Kim");
        await shows(page, "#match", /waiting for players/);
        lobby.child.kill();
        await shows(page, "#ended-cause", /stopped before it began/);
    });
    const server = await host(["vault", "--listen", "0"]);
    await visit(server.link, {}, async (page) => {
        await join(page, "Kim");
        await playOn(page);
        server.child.kill("SIGSTOP");
        await page.getByText("Coming back").waitFor({ timeout: 20_000 });
        server.child.kill("SIGCONT");
        await page.locator("#waiting").waitFor({ state: "hidden" });
        await playOn(page);
    });
    server.child.kill();
    await server.result;
});

test("a phone has a stick for controls, a finger for the mouse and a keyboard for a name", async () => {
    await visit("games/?scene=tag", phone, async (page) => {
        await hold(page, "#pad .stick", () => playOn(page), 0.95, 0.5);
        await hold(page, "#play-screen", () => playOn(page), 0.01, 0.5);
        await screenshot(page, "tag-phone");
        await page.getByText("Stop", { exact: true }).tap();
        await saveRecording(page, "touched.tactus");
        const actions = tactus("inspect", "touched.tactus", "--inputs")
            .replace(/^\S+ +/gm, "")
            .replace(/ +/g, " ");
        assert.match(actions, /^resize 61 \d+$[^]*^set x 1\nset x 0\npress mouseleft 0 \d+\nrelease mouseleft/m);
    });
    await visit("games/?scene=title", phone, async (page) => {
        await playOn(page);
        assert.equal(await page.getAttribute("#typing", "inputmode"), "none");
        await press(page, "enter");
        await page.locator('#typing[inputmode="text"]:focus').waitFor();
        await page.keyboard.insertText("하나");
        await shows(page, "#play-screen", /하나/);
    });
});

test("a replay goes from change to change, is watched as another player, and is taken over", () => {
    tactus("run", "shooter", "--for", "20s", "--record", "idle.tactus");
    const [, first, second] = tactusJson("inspect", "idle.tactus", "--changes", "ship.lives").changes;
    return visit("games/?recording=/files/idle.tactus#t=0s&plot=ship.lives", {}, async (page) => {
        await page.locator("#plots progress").waitFor({ state: "detached" });
        await shows(page, "#plots .reading", / at /);
        for (const [key, { frame }] of [
            ["n", first],
            ["n", second],
            ["p", first],
        ]) {
            await page.keyboard.press(key);
            await shows(page, "#frame", new RegExp(`^frame ${frame}$`));
        }
        await page.keyboard.press("v");
        await shows(page, "#viewer", /Watcher/);
        await page.click("text=Take over");
        await shows(page, "#play-screen", /Shooter/);
        await playOn(page);
        await page.keyboard.press("ArrowLeft");
        await playOn(page);
        await page.getByText("Stop", { exact: true }).dispatchEvent("click");
        await saveRecording(page, "taken.tactus");
        assert.match(tactus("verify", "taken.tactus"), /the same in/);
        const { kind, now_ns } = tactusJson("diff", "idle.tactus", "taken.tactus");
        assert.ok(kind === "input" && now_ns > first.now_ns && now_ns < first.now_ns + 3e8, `${kind} at ${now_ns}`);
    });
});
