import { asClock, byId, fillParent, setText, themeColor, watchSize } from "./dom.js";
import type { Mark, Outline } from "./protocol.js";

/** How near the mouse must be to a mark, in CSS pixels, for the mark to be named. */
const reach = 5;

/** The bar under a replay: where it is, its inputs, and how far it has been checked. */
export class Timeline {
    private readonly bar = byId("timeline");
    private readonly canvas = byId<HTMLCanvasElement>("marks");

    constructor(
        private readonly outline: Outline,
        signal: AbortSignal,
        seek: (seconds: number) => void,
    ) {
        const { bar } = this;
        bar.ariaValueMin = String(outline.start);
        bar.ariaValueMax = String(outline.end);
        this.showChecked(outline.start);
        watchSize(bar, signal, () => this.drawMarks());
        const grab = (event: PointerEvent): void => {
            if (event.button !== 0) return;
            bar.setPointerCapture(event.pointerId);
            seek(this.timeAt(event));
        };
        const move = (event: PointerEvent): void => {
            this.showTip(this.timeAt(event));
            if (bar.hasPointerCapture(event.pointerId)) seek(this.timeAt(event));
        };
        bar.addEventListener("pointerdown", grab, { signal });
        bar.addEventListener("pointermove", move, { signal });
    }

    show(now: number): void {
        this.bar.style.setProperty("--now", String(this.partOf(now)));
        this.bar.ariaValueNow = String(now);
        this.bar.ariaValueText = asClock(now, this.outline.shortestFrame);
    }

    /** The kind of verdict colours the rest of the bar. */
    showChecked(until: number, kind = ""): void {
        this.bar.style.setProperty("--checked", String(this.partOf(until)));
        this.bar.dataset.kind = kind;
    }

    private partOf(seconds: number): number {
        const { start, end } = this.outline;
        return end > start ? (seconds - start) / (end - start) : 1;
    }

    private timeAt(event: PointerEvent): number {
        const { left, width } = this.bar.getBoundingClientRect();
        const { start, end } = this.outline;
        return start + (end - start) * Math.max(0, Math.min((event.clientX - left) / width, 1));
    }

    private drawMarks(): void {
        fillParent(this.canvas);
        const { width, height } = this.canvas;
        const thickness = Math.max(1, Math.round(1.5 * devicePixelRatio));
        const pen = this.canvas.getContext("2d") as CanvasRenderingContext2D;
        pen.fillStyle = themeColor("gold");
        for (const { at } of this.outline.marks) {
            pen.fillRect(Math.round(this.partOf(at) * (width - thickness)), 0, thickness, Math.round(height * 0.34));
        }
    }

    private showTip(seconds: number): void {
        const distance = (mark: Mark): number => Math.abs(this.partOf(mark.at) - this.partOf(seconds));
        const near = this.outline.marks.filter((mark) => distance(mark) * this.bar.clientWidth <= reach);
        const [nearest] = near.sort((left, right) => distance(left) - distance(right));
        const others = near.reduce((sum, mark) => sum + mark.count, -1);
        const inputs = nearest ? `  ${nearest.action}${others > 0 ? `, and ${others} more` : ""}` : "";
        setText(byId("tip"), asClock(nearest?.at ?? seconds, this.outline.shortestFrame) + inputs);
        this.bar.style.setProperty("--pointer", String(this.partOf(seconds)));
    }
}
