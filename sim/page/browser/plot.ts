import { asClock, button, byId, make, messageOf, setText, themeColor, watchSize } from "./dom.js";
import type { Engine } from "./engine.js";
import type { Outline } from "./protocol.js";
import uPlot from "./uplot.js";

/** How often a curve that is still being read is drawn, in milliseconds. */
const drawEvery = 150;
/** A click waits this many milliseconds, in case it is the first of two. */
const doubleClickWithin = 300;

function asLabel(value: number): string {
    const size = Math.abs(value);
    return size !== 0 && (size >= 1e7 || size < 1e-3) ? value.toExponential(2) : String(Number(value.toPrecision(7)));
}

/**
 * One number over the whole run. A click goes to that moment; a drag zooms in, and a double click out. With the focus,
 * the arrows go from point to point, + and - zoom, and L and G go to the least and the greatest value in view.
 */
export class Plot {
    private readonly closing = new AbortController();
    private readonly times: number[] = [];
    private readonly values: (number | null)[] = [];
    private readonly reading = make("span", "reading");
    private readonly progress = Object.assign(make("progress", ""), { value: 0, ariaLabel: "Read so far" });
    private readonly head = make("div", "head");
    private readonly figure: HTMLElement;
    private readonly chart: uPlot;
    private now = 0;
    private isZoomed = false;

    constructor(
        path: string,
        readonly color: string,
        private readonly outline: Outline,
        private readonly hooks: {
            open: (closing: AbortSignal) => Promise<Engine>;
            seek: (seconds: number) => void;
            remove: () => void;
        },
    ) {
        const remove = Object.assign(make("button", "close", "×"), {
            ariaLabel: `Remove ${path}`,
            onclick: hooks.remove,
        });
        const area = Object.assign(make("div", "area"), {
            tabIndex: 0,
            role: "group",
            ariaLabel: `Plot of ${path}. The arrows move, + and - zoom, L and G go to the least and the greatest.`,
            onkeydown: (event: KeyboardEvent) => this.takeKey(event),
        });
        const extremes = [button("Least", () => this.goToExtreme(-1)), button("Greatest", () => this.goToExtreme(1))];
        const changes = [
            Object.assign(
                button("‹", () => this.goToChange(-1)),
                { title: "Previous change  P", ariaLabel: "Previous change" },
            ),
            Object.assign(
                button("›", () => this.goToChange(1)),
                { title: "Next change  N", ariaLabel: "Next change" },
            ),
        ];
        const title = make("strong", "", path);
        const caption = make("figcaption", "", title, this.reading, this.progress, ...changes, ...extremes, remove);
        this.figure = make("figure", "", caption, area);
        this.figure.style.setProperty("--curve", color);
        byId("plots").append(this.figure);

        this.chart = new uPlot(this.options(), [[], []], area);
        const { over } = this.chart;
        over.append(this.head);
        // uPlot swallows the click that ends a drag.
        let clicked = 0;
        over.onclick = ({ clientX, detail }) => {
            clearTimeout(clicked);
            const time = this.times[this.chart.posToIdx(clientX - over.getBoundingClientRect().left)];
            if (detail < 2 && time !== undefined) clicked = setTimeout(() => hooks.seek(time), doubleClickWithin);
        };
        over.ondblclick = () => (this.isZoomed = false);
        watchSize(area, this.closing.signal, () =>
            this.chart.setSize({ width: area.clientWidth, height: area.clientHeight }),
        );
        this.read(hooks.open(this.closing.signal), path).catch((error) => this.progress.replaceWith(messageOf(error)));
    }

    show(now: number): void {
        this.now = now;
        this.head.style.left = `${this.chart.valToPos(now, "x")}px`;
        // While the mouse is over the plot, the reading is the one under it.
        const hovered = this.chart.cursor.idx;
        const index = hovered ?? this.chart.valToIdx(now);
        const [time, value] = [this.times[index], this.values[index]];
        const clock = (seconds: number): string => asClock(seconds, this.outline.shortestFrame);
        const isRead = time !== undefined && (hovered != null || now <= (this.times.at(-1) ?? 0));
        setText(this.reading, isRead ? `${value == null ? "none" : asLabel(value)} at ${clock(time)}` : "");
    }

    hasFocus(): boolean {
        return this.figure.contains(document.activeElement);
    }

    /** The sign is 1 for the next frame in which the number changes, and -1 for the last one before. */
    goToChange(sign: number): void {
        const { times, values } = this;
        for (let index = this.chart.valToIdx(this.now); index >= 0 && index < times.length; index += sign) {
            const isPast = sign * ((times[index] ?? 0) - this.now) > 1e-10;
            if (isPast && index > 0 && values[index] !== values[index - 1]) return this.goTo(index);
        }
    }

    close(): void {
        this.closing.abort();
        this.chart.destroy();
        this.figure.remove();
    }

    private takeKey(event: KeyboardEvent): void {
        const move = (by: number): void => this.goTo(this.chart.valToIdx(this.now) + (event.shiftKey ? 10 * by : by));
        const actions: Record<string, () => void> = {
            arrowleft: () => move(-1),
            arrowright: () => move(1),
            "+": () => this.zoom(0.5),
            "=": () => this.zoom(0.5),
            "-": () => this.zoom(2),
            l: () => this.goToExtreme(-1),
            g: () => this.goToExtreme(1),
        };
        const action = actions[event.key.toLowerCase()];
        if (!action || event.ctrlKey || event.altKey || event.metaKey) return;
        event.preventDefault();
        action();
    }

    private view(): [number, number] {
        const { min, max } = this.chart.scales.x ?? {};
        return [min ?? this.outline.start, max ?? this.outline.end];
    }

    /** Goes to a point of the curve, and brings it into view. */
    private goTo(index: number): void {
        const time = this.times[Math.max(0, Math.min(index, this.times.length - 1))];
        if (time === undefined) return;
        this.hooks.seek((this.now = time));
        const [least, most] = this.view();
        if (time < least || time > most) this.zoom(1);
    }

    /** The sign is 1 for the greatest value in view, and -1 for the least. */
    private goToExtreme(sign: number): void {
        const [least, most] = this.view();
        let best: { index: number; value: number } | undefined;
        for (const [index, value] of this.values.entries()) {
            const time = this.times[index] ?? 0;
            if (value === null || time < least || time > most) continue;
            if (!best || sign * value > sign * best.value) best = { index, value };
        }
        if (best) this.goTo(best.index);
    }

    /** Makes the view so many times as wide, around the present moment. */
    private zoom(factor: number): void {
        const { start, end, shortestFrame } = this.outline;
        const [least, most] = this.view();
        const width = Math.min(Math.max((most - least) * factor, 4 * shortestFrame), end - start);
        const min = Math.max(start, Math.min(this.now - width / 2, end - width));
        this.isZoomed = width < end - start;
        this.chart.setScale("x", { min, max: min + width });
    }

    private options(): uPlot.Options {
        const lines = { stroke: themeColor("line"), width: 1 };
        const axis = {
            stroke: themeColor("muted"),
            font: `11px ${themeColor("mono")}`,
            grid: lines,
            ticks: { show: false },
        };
        const shortClock = (seconds: number): string => asClock(seconds).replace(/\.00$/, "");
        const steps = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800];
        const hours = [1, 2, 5, 10, 20, 50, 100, 1000].map((count) => 3600 * count);
        const { start, end } = this.outline;
        const isWhole = (least: number | null, most: number) =>
            least === null || (least === this.times[0] && most === this.times.at(-1));
        const redraw = [(): void => this.chart && this.show(this.now)];
        return {
            width: 0,
            height: 0,
            padding: [8, 28, 0, 0],
            legend: { show: false },
            cursor: { y: false, drag: { dist: 5 } },
            scales: {
                x: { time: false, range: (_, least, most) => (isWhole(least, most) ? [start, end] : [least, most]) },
            },
            axes: [
                {
                    ...axis,
                    size: 22,
                    gap: 4,
                    space: 80,
                    incrs: [...steps, ...hours],
                    values: (_, ticks) => ticks.map(shortClock),
                },
                { ...axis, size: 68, space: 22, values: (_, ticks) => ticks.map(asLabel) },
            ],
            series: [{}, { stroke: this.color, width: 1.5, fill: `${this.color}18`, points: { show: false } }],
            hooks: {
                draw: redraw,
                setCursor: redraw,
                setSelect: [({ select }) => void (this.isZoomed ||= select.width > 0)],
            },
        };
    }

    private async read(opening: Promise<Engine>, path: string): Promise<void> {
        const engine = await opening;
        const { start, end } = this.outline;
        for (let drawnAt = 0; ;) {
            const { now, isDone, bytes } = await engine.ask("plot", path);
            new Float64Array(bytes.buffer).forEach((number, index) => {
                index % 2 === 0 ? this.times.push(number) : this.values.push(Number.isNaN(number) ? null : number);
            });
            this.progress.value = (now - start) / (end - start) || 0;
            if (isDone || performance.now() - drawnAt > drawEvery) {
                this.chart.setData([this.times.slice(), this.values.slice()], !this.isZoomed);
                if (this.isZoomed) this.chart.redraw();
                drawnAt = performance.now();
            }
            if (isDone) break;
        }
        engine.close();
        this.progress.replaceWith(this.values.some((value) => value !== null) ? "" : "No frame has a number there.");
    }
}
