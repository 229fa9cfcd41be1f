import { type Place, readPlace, writePlace } from "./address.js";
import { check } from "./check.js";
import { asClock, byId, make, nextFrame, setText, tell, themeColor, watchSize } from "./dom.js";
import { Engine } from "./engine.js";
import { Grid } from "./grid.js";
import { Plot } from "./plot.js";
import type { Bytes, Outline, Replies, ReplayFacts } from "./protocol.js";
import { expectSize, type Recording } from "./recordings.js";
import type { Moment } from "./solo.js";
import { Timeline } from "./timeline.js";
import { Tree } from "./tree.js";

const curveColors = ["cyan", "orange", "violet", "green"];
/** In milliseconds. Browsers refuse an address that changes much more often. */
const addressEvery = 400;
/** How long a reply may take before the picture is dimmed, in milliseconds. */
const busyAfter = 300;

async function openIn(closing: AbortSignal, bytes: Bytes): Promise<Engine> {
    const engine = new Engine(closing);
    await engine.ask("open", bytes);
    return engine;
}

/** A recording that is being watched, checked and plotted, each in an engine of its own. */
export class Study {
    private readonly grid = new Grid(byId("study-screen"));
    private readonly speed = byId<HTMLSelectElement>("speed");
    private readonly timeline: Timeline;
    private readonly tree: Tree;
    private readonly plots = new Map<string, Plot>();
    private shown?: ReplayFacts;
    private isTreeStale = true;

    /** Rejects a file that cannot be studied, and touches nothing on the page. The result shows it, when called. */
    static async open(
        { content }: Recording,
        closing: AbortSignal,
        takeOver: (from: Moment) => void,
    ): Promise<(place: Place) => void> {
        expectSize(content.size);
        const bytes = new Uint8Array(await content.arrayBuffer());
        const engine = await openIn(closing, bytes);
        const outline = await engine.ask("watch");
        return (place) => new Study(engine, bytes, outline, closing, takeOver).run(place).catch(tell);
    }

    private constructor(
        private readonly engine: Engine,
        private readonly bytes: Bytes,
        private readonly outline: Outline,
        private readonly signal: AbortSignal,
        private readonly takeOver: (from: Moment) => void,
    ) {
        this.timeline = new Timeline(outline, signal, (seconds) => this.seek(seconds));
        this.tree = new Tree(signal, (row) => {
            if (row.path !== undefined) this.plots.has(row.path) ? this.removePlot(row.path) : this.addPlot(row.path);
            if (row.isOpen !== undefined) this.order("toggle", row.id);
            this.isTreeStale = true;
        });
        watchSize(byId("study-stage"), signal, () => this.grid.refit());
        signal.addEventListener("abort", () => this.plots.forEach((plot) => plot.close()));
        this.bindControls();
    }

    private async run(place: Place): Promise<void> {
        const { engine, signal } = this;
        this.goTo(place);
        if (place.moment === undefined) this.order("run");
        void check(openIn(signal, this.bytes), this.outline, this.timeline, (seconds) => this.seek(seconds));
        this.keepTree().catch(tell);
        const keepAddress = (): void =>
            this.shown && writePlace({ moment: this.shown.moment, plots: [...this.plots.keys()] });
        const timer = setInterval(keepAddress, addressEvery);
        signal.addEventListener("abort", () => clearInterval(timer));

        for (;;) {
            const dimming = setTimeout(() => (byId("study-stage").ariaBusy = String(!signal.aborted)), busyAfter);
            const shown = await engine.ask("replay");
            clearTimeout(dimming);
            byId("study-stage").ariaBusy = "false";
            this.grid.show(shown);
            this.show(shown);
            if (shown.sought === undefined) await nextFrame();
        }
    }

    private show(shown: ReplayFacts): void {
        const { now, frame, keys, isPaused, sought } = shown;
        this.isTreeStale ||= frame !== this.shown?.frame;
        if (String(keys) !== String(this.shown?.keys))
            byId("keys").replaceChildren(...keys.map((key) => make("kbd", "", key)));
        this.shown = shown;
        this.timeline.show(now);
        this.plots.forEach((plot) => plot.show(now));
        const times = [now, this.outline.end].map((time) => asClock(time, this.outline.shortestFrame));
        setText(byId("study-time"), times.join(" / "));
        setText(byId("frame"), `frame ${frame}`);
        setText(byId("note"), shown.note);
        setText(byId("viewer"), shown.viewer === 0 ? "Watcher" : `Player ${shown.viewer}`);
        byId("viewer").hidden = shown.players < 2 && shown.viewer === 1;
        byId("toggle").ariaLabel = isPaused ? "Play" : "Pause";
        Object.assign(byId("sought"), { hidden: sought === undefined, value: sought ?? 0 });
    }

    /** Reading a large state is given no more than a fifth of the engine's time. */
    private async keepTree(): Promise<void> {
        while (!this.signal.aborted) {
            await nextFrame();
            if (!this.isTreeStale) continue;
            this.isTreeStale = false;
            const began = performance.now();
            const { rows } = await this.engine.ask("state");
            this.tree.show(rows, (path) => this.plots.get(path ?? "")?.color);
            const rest = this.shown?.isPaused ? 0 : Math.max(80, 4 * (performance.now() - began));
            await new Promise((resolve) => setTimeout(resolve, rest));
        }
    }

    private bindControls(): void {
        const { signal, speed } = this;
        const path = byId<HTMLInputElement>("path");
        const now = (): number => this.shown?.now ?? 0;
        const changeSpeed = (by: number): void => {
            speed.selectedIndex = Math.max(0, Math.min(speed.selectedIndex + by, speed.length - 1));
            this.order("speed", speed.value);
        };
        const actions: Record<string, () => void> = {
            " ": () => this.togglePause(),
            ",": () => this.order("step", "back"),
            ".": () => this.order("step", "on"),
            "[": () => this.order("jump", "back"),
            "]": () => this.order("jump", "on"),
            p: () => this.focusedPlot()?.goToChange(-1),
            n: () => this.focusedPlot()?.goToChange(1),
            v: () => this.order("view"),
            t: () =>
                this.shown &&
                this.takeOver({
                    ...this.shown,
                    bytes: this.bytes,
                    scene: this.outline.scene,
                    player: this.shown.viewer,
                }),
            Escape: () => this.order("interrupt"),
            ArrowLeft: () => this.seek(now() - 10),
            ArrowRight: () => this.seek(now() + 10),
            ArrowUp: () => changeSpeed(1),
            ArrowDown: () => changeSpeed(-1),
            Home: () => this.seek(0),
            End: () => this.seek(this.outline.end),
        };
        const takeKey = (event: KeyboardEvent): void => {
            const { target, key } = event;
            const isTaken = target === speed || target === path || (target instanceof HTMLButtonElement && key === " ");
            if (isTaken || event.defaultPrevented || event.ctrlKey || event.altKey || event.metaKey) return;
            if (event.key in actions) event.preventDefault();
            actions[event.key]?.();
        };
        document.addEventListener("keydown", takeKey, { signal });
        for (const button of document.querySelectorAll<HTMLElement>("[data-key]")) {
            button.addEventListener("click", () => actions[button.dataset.key ?? ""]?.(), { signal });
        }
        const find = (): void => {
            tell("");
            this.order("find", path.value.trim());
            this.isTreeStale = true;
            byId("tree").scrollTop = 0;
        };
        path.value = "";
        path.addEventListener("change", find, { signal });
        speed.value = "1";
        speed.addEventListener("change", () => changeSpeed(0), { signal });
        document.addEventListener("visibilitychange", () => this.order(document.hidden ? "suspend" : "resume"), {
            signal,
        });
        window.addEventListener("hashchange", ({ newURL }) => this.goTo(readPlace(newURL)), { signal });
    }

    private order(verb: keyof Replies, argument?: string): void {
        this.engine.ask(verb, argument).catch(tell);
    }

    /** Or else the newest. */
    private focusedPlot(): Plot | undefined {
        const plots = [...this.plots.values()];
        return plots.find((plot) => plot.hasFocus()) ?? plots.at(-1);
    }

    private togglePause(): void {
        if (!this.shown) return;
        this.order(this.shown.isPaused ? "run" : "pause");
        this.shown.isPaused = !this.shown.isPaused;
    }

    private seek(seconds: number): void {
        const instant = Math.max(this.outline.start, Math.min(seconds, this.outline.end));
        this.order("seek", `${instant.toFixed(9)}s`);
        if (this.shown) this.shown.now = instant;
    }

    private goTo({ moment, plots }: Place): void {
        if (moment !== undefined) {
            this.order("pause");
            this.order("seek", moment);
            for (const path of this.plots.keys()) if (!plots.includes(path)) this.removePlot(path);
        }
        for (const path of plots.slice(-curveColors.length)) if (!this.plots.has(path)) this.addPlot(path);
    }

    /** With every colour in use, the oldest plot makes room. */
    private addPlot(path: string): void {
        const [oldest] = this.plots.keys();
        if (oldest !== undefined && this.plots.size === curveColors.length) this.removePlot(oldest);
        const used = [...this.plots.values()].map((plot) => plot.color);
        const color = curveColors.map(themeColor).find((one) => !used.includes(one)) ?? "";
        const plot = new Plot(path, color, this.outline, {
            open: (closing) => openIn(closing, this.bytes),
            seek: (seconds) => (this.order("pause"), this.seek(seconds)),
            remove: () => this.removePlot(path),
        });
        this.plots.set(path, plot);
        this.isTreeStale = true;
    }

    private removePlot(path: string): void {
        this.plots.get(path)?.close();
        this.plots.delete(path);
        this.isTreeStale = true;
    }
}
