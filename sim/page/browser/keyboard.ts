// Turns the keyboard and the input method into the actions of an input script.

const namedKeys = new Set(
    `space enter escape tab backspace up down left right home end pageup pagedown insert delete shift alt control comma
     minus period slash semicolon equal backslash`.split(/\s+/),
);
const renamedKeys = new Map([
    ["Quote", "apostrophe"],
    ["Backquote", "grave"],
    ["BracketLeft", "leftbracket"],
    ["BracketRight", "rightbracket"],
    ["NumpadAdd", "equal"],
    ["NumpadEqual", "equal"],
    ["NumpadSubtract", "minus"],
    ["NumpadDecimal", "period"],
    ["NumpadComma", "comma"],
    ["NumpadDivide", "slash"],
]);

/** A key goes by its place on the keyboard, whatever the layout. */
function keyName({ code, key }: KeyboardEvent): string | undefined {
    // Without Num Lock, the keypad's digits are arrows and the like. A phone's keys have no place.
    const place =
        code.startsWith("Numpad") || (code === "" && key.length > 1)
            ? key
            : code.replace(/^(Shift|Alt|Control)(Left|Right)$/, "$1");
    const name = place.replace(/^(Key|Digit|Arrow)/, "").toLowerCase();
    return /^([a-z0-9]|f[1-9]|f1[0-2])$/.test(name) || namedKeys.has(name) ? name : renamedKeys.get(code);
}

export function modifiersOf(event: KeyboardEvent | MouseEvent): string {
    return `${event.ctrlKey ? "ctrl+" : ""}${event.altKey ? "alt+" : ""}${event.shiftKey ? "shift+" : ""}`;
}

function quoted(text: string): string {
    const escape = (character: string): string => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`;
    return `"${text.replace(/[\0-\x1f\x7f"\\]/g, escape)}"`;
}

/** Shift-Tab is the way out of the game. Reloading, full screen and the tools stay the browser's. */
function isForBrowser(event: KeyboardEvent): boolean {
    return event.metaKey || (event.code === "Tab" && event.shiftKey) || ["F5", "F11", "F12"].includes(event.code);
}

/** The field has the focus while the game does, and shows only what is still being composed. */
export function readKeyboard(field: HTMLTextAreaElement, signal: AbortSignal, send: (action: string) => void): void {
    /** By place, since two places can be one key, as the Shifts are. */
    const held = new Map<string, string>();
    const release = (code: string, modifiers: string): void => {
        const name = held.get(code);
        if (held.delete(code) && ![...held.values()].includes(name ?? "")) send(`release ${modifiers}${name}`);
    };
    const sendText = (): void => {
        if (field.value) send(`type ${quoted(field.value)}`);
        field.value = "";
    };
    const on = <Type extends keyof HTMLElementEventMap>(type: Type, take: (event: HTMLElementEventMap[Type]) => void) =>
        field.addEventListener(type, take, { signal });

    on("keydown", (event) => {
        const name = keyName(event);
        // While a syllable is being composed, Enter, Backspace and the arrows are the input method's.
        // Safari ends the composition before that Enter comes, and marks it only with this code.
        const isComposing = event.isComposing || event.keyCode === 229;
        if (name === undefined || isForBrowser(event) || (isComposing && name.length > 1)) return;
        const isTyping = [...event.key].length === 1 || ["Process", "Dead", "Unidentified"].includes(event.key);
        if (!isTyping && !event.ctrlKey && name !== "insert") event.preventDefault();
        const verb = [...held.values()].includes(name) ? "repeat" : "press";
        held.set(event.code, name);
        send(`${verb} ${modifiersOf(event)}${name}`);
    });
    on("keyup", (event) => {
        // macOS reports no release of a key that goes up while Command is down.
        for (const code of event.key === "Meta" ? [...held.keys()] : [event.code]) release(code, modifiersOf(event));
    });
    // Undoing would put back text that the game has already had.
    on("beforeinput", (event) => event.inputType.startsWith("history") && event.preventDefault());
    on("input", (event) => (event as InputEvent).inputType?.startsWith("history") && (field.value = ""));
    on("input", (event) => (event as InputEvent).isComposing || sendText());
    on("compositionstart", () => field.classList.add("composing"));
    on("compositionend", () => (field.classList.remove("composing"), sendText()));
    on("focus", () => send("focus"));
    on("blur", () => (held.clear(), send("blur")));
}
