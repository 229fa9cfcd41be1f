// Measures the page against its goals: ./run web --bench
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { host, scratch, shows, sites, startBrowser, tactus } from "./rig.mjs";

const hour = 3600;
const median = (samples) => samples.toSorted((left, right) => left - right)[samples.length >> 1];

function printRow(name, ours, baseline, unit, goal) {
    const cells = [ours, baseline].map((figure) => `${figure.toFixed(figure < 100 ? 2 : 0)} ${unit}`.padStart(10));
    const ratio = ours / baseline;
    console.log(
        name.padEnd(52),
        ...cells,
        ratio.toFixed(2).padStart(9),
        `≤ ${goal}`.padStart(7),
        ratio > goal ? "missed" : "",
    );
}

/** An enemy appears every second, and the player weaves throughout. */
function recordAnHour() {
    const each = (line) => Array.from({ length: hour }, (_, second) => line(second)).join("\n");
    const enemy = (index) =>
        `${60 * index},${index % 4 ? "drone" : "gunner"},${(index * 137) % 500},"right 100, left 100, repeat"`;
    const key = (second) => (second % 2 ? "right" : "left");
    writeFileSync(join(scratch, "stage.csv"), `at,kind,x,motion\n${each(enemy)}\n`);
    writeFileSync(
        join(scratch, "keys.txt"),
        each((at) => `${at}.1 press ${key(at)}\n${at}.8 release ${key(at)}`),
    );
    tactus(
        "run",
        "shooter",
        "--asset",
        "stage=stage.csv",
        "--set",
        "lives=100000",
        "--inputs",
        "keys.txt",
        "--for",
        "1h",
        "--record",
        "hour.tactus",
    );
}

function verifyNatively() {
    const began = performance.now();
    tactus("verify", "hour.tactus");
    return performance.now() - began;
}

/** In the page, from a new worker to the verdict. */
async function verifyInPage() {
    const { Engine } = await import("./engine.js");
    const bytes = await (await fetch("/files/hour.tactus")).bytes();
    const began = performance.now();
    const engine = new Engine(new AbortController().signal);
    await engine.ask("open", bytes);
    let verdict;
    while (!verdict) ({ verdict } = await engine.ask("check"));
    engine.close();
    if (verdict.kind !== "same") throw new Error(verdict.summary);
    return performance.now() - began;
}

/**
 * In the page. The dearest seek is to the last frame before a keyframe. Each is timed beside a replay of the 10 s that
 * end there, and both end with a picture.
 */
async function seekInPage(hour) {
    const { Engine } = await import("./engine.js");
    const engine = new Engine(new AbortController().signal);
    await engine.ask("open", await (await fetch("/files/hour.tactus")).bytes());
    await engine.ask("watch");
    const timeSeek = async (seconds) => {
        const began = performance.now();
        void engine.ask("seek", `${seconds}s`);
        const { now, note } = await engine.ask("replay");
        if (note || Math.abs(now - seconds) > 0.02)
            throw new Error(`a seek to ${seconds} s ended at ${now} s: ${note}`);
        return performance.now() - began;
    };
    const places = [];
    for (let keyframe = 0; keyframe < hour; keyframe += 210) {
        const place = { seeks: [], replays: [] };
        for (let round = 0; round < 9; ++round) {
            await timeSeek((keyframe + hour / 2) % hour);
            place.seeks.push(await timeSeek(keyframe + 9.99));
            await timeSeek(keyframe);
            place.replays.push(await timeSeek(keyframe + 9.99));
        }
        places.push(place);
    }
    return places;
}

/** In the page, in a game of `tag`: how many pictures come from a key until the one that shows it, at each of 20 presses. */
async function countPictures() {
    const [field, screen] = ["typing", "play-screen"].map((id) => document.getElementById(id));
    const { Grid } = await import("./grid.js");
    const { show } = Grid.prototype;
    const nextPicture = () =>
        new Promise(
            (resolve) =>
                (Grid.prototype.show = function (reply) {
                    resolve(show.call(this, reply));
                }),
        );
    const counts = [];
    for (let round = 0; round < 20; ++round) {
        await new Promise((resolve) => setTimeout(resolve, 400));
        await nextPicture();
        const place = () => screen.textContent.search(/me\b/);
        const [before, code] = [place(), round % 2 === 0 ? "ArrowDown" : "ArrowUp"];
        field.dispatchEvent(new KeyboardEvent("keydown", { code, key: code }));
        let count = 0;
        for (; place() === before && count < 60; ++count) await nextPicture();
        field.dispatchEvent(new KeyboardEvent("keyup", { code, key: code }));
        counts.push(count);
    }
    return counts;
}

console.log("".padEnd(52), "ours".padStart(10), "baseline".padStart(10), "ratio".padStart(9), "goal".padStart(7));
const zipped = readdirSync(sites.games)
    .filter((name) => !name.endsWith(".gz"))
    .map((name) => gzipSync(readFileSync(join(sites.games, name))).length);
printRow("the whole site, gzipped, against 1 MB", zipped.reduce((sum, size) => sum + size) / 1000, 1000, "kB", 1);

recordAnHour();
const { visit, close } = await startBrowser();
await visit("games/", {}, async (page) => {
    const [ours, native] = [[], []];
    for (let round = 0; round < 3; ++round) {
        native.push(verifyNatively());
        ours.push(await page.evaluate(verifyInPage));
    }
    printRow("verify 1 h of shooter, against native", median(ours), median(native), "ms", 2);

    const places = (await page.evaluate(seekInPage, hour)).map(({ seeks, replays }) => [
        median(seeks),
        median(replays),
    ]);
    const [worst] = places.sort(([seek, replay], [otherSeek, otherReplay]) => otherSeek / otherReplay - seek / replay);
    printRow(`the worst of ${places.length} seeks, against replaying 10 s`, ...worst, "ms", 2);
});

// On so small a field, one step moves a runner by a row.
const server = await host(["tag", "--listen", "0", "--players", "1", "--set", "size=4", "--set", "seconds=600"], 200);
await visit(server.link, { viewport: { width: 640, height: 900 } }, async (page) => {
    await page.click("#join-form button");
    await shows(page, "#match", /round trip 2\d\d ms/);
    printRow(
        "frames until a key shows, at a round trip of 200 ms",
        median(await page.evaluate(countPictures)),
        1,
        "",
        1,
    );
});
server.child.kill();
await close();
