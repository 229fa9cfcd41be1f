// The buttons and sticks of a touch screen, for the input that the scenes ask about.
import { byId, make } from "./dom.js";
import type { Asked, Control } from "./protocol.js";

const directions = ["up", "left", "right", "down"];
const arrows = ["▲", "◀", "▶", "▼"];
const signs: Record<string, string> = {
    ...{ escape: "esc", backspace: "⌫", comma: ",", period: ".", minus: "−", equal: "+", slash: "/" },
    ...{ semicolon: ";", apostrophe: "'", grave: "`", backslash: "\\", leftbracket: "[", rightbracket: "]" },
};

export function isTouchScreen(): boolean {
    return matchMedia("(pointer: coarse)").matches;
}

/** Follows one finger that goes down on the element: `move` at once and as it moves, and `end` as it lifts. */
function followFinger(element: HTMLElement, move: (event: PointerEvent) => void, end: () => void): void {
    let finger: number | undefined;
    element.onpointerdown = (event) => {
        if (finger !== undefined) return;
        element.setPointerCapture((finger = event.pointerId));
        element.classList.add("held");
        move(event);
    };
    element.onpointermove = (event) => event.pointerId === finger && move(event);
    element.onlostpointercapture = ({ pointerId }) => {
        if (pointerId !== finger) return;
        finger = undefined;
        element.classList.remove("held");
        end();
    };
}

export class TouchPad {
    private readonly pad = byId("pad");
    private readonly field = byId<HTMLTextAreaElement>("typing");
    /** The buttons and sticks, by their keys' and controls' names. */
    private readonly parts = new Map<string, HTMLElement>();
    private readonly cross = make("div", "cross");
    private readonly others = make("div", "others");

    constructor(
        closing: AbortSignal,
        private readonly send: (action: string) => void,
    ) {
        this.pad.hidden = !isTouchScreen();
        this.pad.replaceChildren(this.cross, this.others);
        this.field.inputMode = isTouchScreen() ? "none" : "text";
        // The focus must stay where typing is read.
        for (const type of ["mousedown", "contextmenu"])
            this.pad.addEventListener(type, (event) => event.preventDefault(), { signal: closing });
        byId("play-stage").addEventListener("touchend", () => this.offerKeyboard(), { signal: closing });
    }

    show({ keys, controls, text }: Asked): void {
        if (this.pad.hidden) return;
        const wanted = new Map(keys.map((key): [string, () => HTMLElement] => [key, () => this.addButton(key)]));
        for (let index = 0; index < controls.length; index += 2) {
            const pair = controls.slice(index, index + 2);
            wanted.set(`stick ${pair.map(({ name }) => name)}`, () => this.addStick(pair));
        }
        if (text) wanted.set("typing", () => this.addKeyboardButton());
        for (const [name, part] of this.parts) {
            if (!wanted.has(name) && !part.classList.contains("held")) this.parts.delete(name) && part.remove();
        }
        for (const [name, add] of wanted) if (!this.parts.has(name)) this.parts.set(name, add());
        if (text === (this.field.inputMode === "text")) return;
        this.field.inputMode = text ? "text" : "none";
        text ? this.offerKeyboard() : this.field.blur();
    }

    /** A phone shows its keyboard as a field gets the focus, and some only if a finger has brought that about. */
    private offerKeyboard(): void {
        if (this.field.inputMode !== "text") return;
        this.field.blur();
        this.field.focus();
    }

    private addKeyboardButton(): HTMLElement {
        const button = Object.assign(make("button", "", "Type…"), { onclick: () => this.offerKeyboard() });
        return this.others.appendChild(button);
    }

    private addButton(key: string): HTMLElement {
        const direction = directions.indexOf(key);
        const button = Object.assign(make("button", "", arrows[direction] ?? signs[key] ?? key), { ariaLabel: key });
        if (direction >= 0) button.style.gridArea = key;
        const press = ({ type }: PointerEvent): void => void (type === "pointerdown" && this.send(`press ${key}`));
        followFinger(button, press, () => this.send(`release ${key}`));
        return (direction >= 0 ? this.cross : this.others).appendChild(button);
    }

    /** The first control goes across. The second grows upwards or, if its name ends in y, down as the rows do. */
    private addStick(pair: Control[]): HTMLElement {
        const knob = make("div", "knob");
        const stick = Object.assign(make("div", "stick", knob), { ariaLabel: pair.map(({ name }) => name).join(", ") });
        const values = new Map<string, number>();
        const tilt = (across: number, down: number): void => {
            knob.style.translate = `${70 * across}% ${pair.length > 1 ? 70 * down : 0}%`;
            for (const [axis, { name, least, most }] of pair.entries()) {
                const part = Math.round(20 * (axis === 0 ? across : /y$/i.test(name) ? down : -down)) / 20;
                const rest = Math.max(least, Math.min(0, most));
                const value = rest + Math.abs(part) * ((part > 0 ? most : least) - rest);
                if (value !== (values.get(name) ?? rest)) this.send(`set ${name} ${value}`);
                values.set(name, value);
            }
        };
        const move = ({ clientX, clientY }: PointerEvent): void => {
            const { x, y, width, height } = stick.getBoundingClientRect();
            const within = (part: number): number => Math.max(-1, Math.min(2.6 * (part - 0.5), 1));
            tilt(within((clientX - x) / width), within((clientY - y) / height));
        };
        followFinger(stick, move, () => tilt(0, 0));
        return this.pad.insertBefore(stick, this.others);
    }
}
