// What the page's tests and its benchmark share: Chromium, a server on loopback, and the native program.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { connect, createServer as createTcpServer } from "node:net";
import { tmpdir } from "node:os";
import { basename, delimiter, extname, join } from "node:path";
import { fileURLToPath } from "node:url";

const { chromium } = createRequire(import.meta.url)("playwright-core");

/** In milliseconds. */
const patience = 60_000;
export const root = fileURLToPath(new URL("../..", import.meta.url));
export const sites = { games: join(root, "build/web/site"), subject: join(root, "build/web/tests/site") };
export const program = join(root, "build/release/bin/tactus");
/** The server also gives out the files here, under /files/. */
export const scratch = mkdtempSync(join(tmpdir(), "tactus-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** Runs the native program in the scratch folder. It must succeed. */
export function tactus(...words) {
    return execFileSync(program, words, { cwd: scratch, encoding: "utf8", stdio: "pipe" });
}

/** The same, whatever its status. */
export function tactusJson(...words) {
    return JSON.parse(spawnSync(program, [...words, "--json"], { cwd: scratch, encoding: "utf8" }).stdout);
}

const started = [];

/** Starts the native program, and gives it with a promise of its JSON result. */
export function startTactus(...words) {
    const env = { ...process.env, XDG_STATE_HOME: scratch };
    const child = spawn(program, [...words, "--json"], { cwd: scratch, env });
    started.push(child);
    const printed = { out: "", log: "" };
    child.stdout.on("data", (text) => (printed.out += text));
    child.stderr.on("data", (text) => (printed.log += text));
    return { child, printed, result: once(child, "close").then(() => JSON.parse(printed.out)) };
}

/**
 * Hosts a shipped game with its page, behind a relay on loopback that delays each way by half of `roundTrip`
 * milliseconds, and whose `cut` ends its connections. The link leads to the relay.
 */
export async function host(words, roundTrip = 0) {
    const server = startTactus("serve", ...words, "--web", sites.games);
    while (!/join at .*\n/.test(server.printed.log)) {
        if (server.child.exitCode !== null) throw new Error(server.printed.log);
        await new Promise((resolve) => setTimeout(resolve, 20));
    }
    const link = new URL(server.printed.log.match(/join at (.*)/)[1]);
    const [port, sockets] = [link.port, new Set()];
    const relay = createTcpServer({ noDelay: true }, (near) => {
        const far = connect({ host: "127.0.0.1", port, noDelay: true });
        for (const [from, to] of [
            [near, far],
            [far, near],
        ]) {
            sockets.add(from);
            from.on("data", (bytes) => setTimeout(() => to.write(bytes), roundTrip / 2));
            from.on("close", () => setTimeout(() => to.end(), roundTrip / 2)).on("error", () => {});
        }
    });
    await once(relay.listen(0, "127.0.0.1").unref(), "listening");
    Object.assign(link, { hostname: "127.0.0.1", port: relay.address().port });
    return { ...server, link: link.href, cut: () => sockets.forEach((socket) => socket.destroy()) };
}

export const phone = { viewport: { width: 400, height: 760 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

/** A site lies at /NAME/, since a page must not need the root of its server. */
function serve() {
    const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
    const server = createServer((request, response) => {
        const [, folder, name] = new URL(request.url, "http://localhost").pathname.split("/");
        const path = join(sites[folder] ?? scratch, basename(decodeURIComponent(name || "index.html")));
        if (!existsSync(path)) return response.writeHead(404).end();
        response.setHeader("content-type", types[extname(path)] ?? "application/octet-stream");
        response.end(readFileSync(path));
    });
    return new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(server)));
}

export async function startBrowser() {
    const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
    const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
    if (!executablePath) throw new Error("chromium is not on PATH; set CHROMIUM to the browser's path");
    const args = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"];
    args.push("--disable-component-update", "--disable-sync");
    const [browser, server] = await Promise.all([chromium.launch({ executablePath, args }), serve()]);
    const origin = `http://127.0.0.1:${server.address().port}`;

    /** Gives `use` a page in a new profile, at a path or a link. It fails if the page throws, or asks another site for anything. */
    async function visit(path, options, use) {
        const address = new URL(path, origin);
        const context = await browser.newContext({
            viewport: { width: 1280, height: 800 },
            ignoreHTTPSErrors: true,
            ...options,
        });
        context.setDefaultTimeout(patience);
        const faults = [];
        context.on("weberror", (error) => faults.push(error.error().stack));
        context.on("request", (request) => request.url().includes(address.origin) || faults.push(request.url()));
        try {
            const page = await context.newPage();
            page.on("console", (message) => /Content.Security/.test(message.text()) && faults.push(message.text()));
            await page.goto(address.href);
            await page.locator("header").waitFor();
            const result = await use(page);
            if (faults.length > 0) throw new Error(faults.join("\n"));
            return result;
        } finally {
            await context.close();
        }
    }
    async function close() {
        for (const child of started) child.kill();
        await browser.close();
        server.close();
    }
    return { visit, close };
}

/** Waits until the element's text matches, and gives that text. */
export async function shows(page, selector, pattern) {
    const matches = ([selector, source]) =>
        new RegExp(source, "m").test(document.querySelector(selector)?.textContent ?? "");
    for (const end = Date.now() + patience; !(await page.evaluate(matches, [selector, pattern.source]));) {
        if (Date.now() > end)
            throw new Error(`${selector} shows "${await page.textContent(selector)}", not ${pattern}`);
        await page.waitForTimeout(20);
    }
    return page.textContent(selector);
}

/** Waits for a game to run a few more frames, in which it reads what it has been sent. */
export async function playOn(page) {
    for (let count = 0; count < 3; ++count) {
        await shows(page, "#play-time", new RegExp(`^(?!${await page.textContent("#play-time")}).`));
    }
}

/** Downloads the recording of the game that has ended, into the scratch folder. */
export async function saveRecording(page, name) {
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("text=Download the recording")]);
    await download.saveAs(join(scratch, name));
    return download.suggestedFilename();
}

/** For a person to look at, in build/web/screenshots. */
export async function screenshot(page, name) {
    mkdirSync(join(root, "build/web/screenshots"), { recursive: true });
    await page.screenshot({ path: join(root, "build/web/screenshots", `${name}.png`) });
}
