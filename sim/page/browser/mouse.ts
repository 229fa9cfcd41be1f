import type { Grid } from "./grid.js";
import { modifiersOf } from "./keyboard.js";

const buttons = ["mouseleft", "mousemiddle", "mouseright"];
/** How far one notch of a wheel scrolls, in each of WheelEvent's units: pixels, lines and pages. */
const notchLengths = [100, 3, 1];

/** Turns the mouse or a finger on a grid into the actions of an input script. A drag is followed outside it too. */
export function readMouse(stage: HTMLElement, grid: Grid, signal: AbortSignal, send: (action: string) => void): void {
    const held = new Set<number>();
    let cell = "";
    let turned = 0;
    let finger: number | undefined;
    const moveTo = (event: MouseEvent | Touch): string => (cell = grid.cellAt(event).join(" "));

    const press = (event: MouseEvent): void => {
        // This keeps the focus where the keyboard is read.
        event.preventDefault();
        if (event.button >= buttons.length) return;
        held.add(event.button);
        send(`press ${modifiersOf(event)}${buttons[event.button]} ${moveTo(event)}`);
    };
    const release = (event: MouseEvent): void => {
        if (held.delete(event.button)) send(`release ${modifiersOf(event)}${buttons[event.button]} ${moveTo(event)}`);
    };
    const move = (event: MouseEvent): void => {
        const isOurs = held.size > 0 || stage.contains(event.target as Node);
        if (isOurs && cell !== moveTo(event)) send(`mouse ${cell}`);
    };
    const turn = (event: WheelEvent): void => {
        if (event.ctrlKey) return;
        event.preventDefault();
        turned += event.deltaY / (notchLengths[event.deltaMode] ?? 1);
        const notches = Math.trunc(turned);
        turned -= notches;
        if (notches !== 0) send(`wheel ${notches} ${moveTo(event)}`);
    };
    const touch = (event: TouchEvent): void => {
        // Otherwise the browser would scroll, and then send a click as well.
        event.preventDefault();
        for (const point of event.changedTouches) {
            if (event.type === "touchstart" && finger === undefined) {
                finger = point.identifier;
                send(`press mouseleft ${moveTo(point)}`);
            } else if (point.identifier === finger && event.type === "touchmove") {
                if (cell !== moveTo(point)) send(`mouse ${cell}`);
            } else if (point.identifier === finger) {
                finger = undefined;
                send(`release mouseleft ${moveTo(point)}`);
            }
        }
    };
    for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"] as const)
        stage.addEventListener(type, touch, { signal, passive: false });
    stage.addEventListener("mousedown", press, { signal });
    stage.addEventListener("wheel", turn, { signal, passive: false });
    stage.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
    window.addEventListener("mouseup", release, { signal });
    window.addEventListener("mousemove", move, { signal });
}
