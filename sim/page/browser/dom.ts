// What every part of the page uses. Text goes in only as text, never as markup.

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
    return document.getElementById(id) as Kind;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    className: string,
    ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
    const element = document.createElement(tag);
    if (className) element.className = className;
    element.append(...children);
    return element;
}

/** Leaves equal text alone, so that it stays selected and is not read out again. */
export function setText(element: Element, text: string): void {
    if (element.textContent !== text) element.textContent = text;
}

/** Calls `resized` now and whenever the element changes size, until `closing` is aborted. */
export function watchSize(element: Element, closing: AbortSignal, resized: () => void): void {
    const observer = new ResizeObserver(resized);
    observer.observe(element);
    closing.addEventListener("abort", () => observer.disconnect());
    // Zooming, or moving to another screen, can change the density of pixels and no size.
    const watchDensity = (): void => {
        const density = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
        density.addEventListener("change", () => (resized(), watchDensity()), { once: true, signal: closing });
    };
    watchDensity();
    resized();
}

/** Gives a canvas one pixel for each that its parent has on the screen, and so blanks it. */
export function fillParent(canvas: HTMLCanvasElement): void {
    const { clientWidth, clientHeight } = canvas.parentElement as HTMLElement;
    canvas.width = Math.max(1, Math.floor(clientWidth * devicePixelRatio));
    canvas.height = Math.max(1, Math.floor(clientHeight * devicePixelRatio));
    canvas.style.width = `${canvas.width / devicePixelRatio}px`;
    canvas.style.height = `${canvas.height / devicePixelRatio}px`;
}

export function themeColor(name: string): string {
    return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

export function nextFrame(): Promise<number> {
    return new Promise(requestAnimationFrame);
}

/**
 * "1:02.50", or "1:01:02.50" past an hour. It is rounded up, to enough decimals for frames as short as the given one, so
 * that going to the time that is shown for a frame leads to that frame.
 */
export function asClock(seconds: number, shortestFrame = 1): string {
    const decimals = Math.max(2, Math.ceil(-Math.log10(shortestFrame) - 1e-12));
    const units = Math.ceil(Math.round(seconds * 1e9) / 10 ** (9 - decimals));
    const whole = Math.floor(units / 10 ** decimals);
    const padded = (count: number, digits = 2): string => String(Math.floor(count)).padStart(digits, "0");
    const minutes = Math.floor(whole / 60);
    const lead = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${padded(minutes % 60)}`;
    return `${lead}:${padded(whole % 60)}.${padded(units % 10 ** decimals, decimals)}`;
}

export function button(label: string, onclick: () => unknown): HTMLButtonElement {
    return Object.assign(make("button", "", label), { onclick });
}

export function messageOf(error: unknown): string {
    return error instanceof Error ? error.message : String(error);
}

/** Shows a message under the header; an empty one hides it. */
export function tell(message: unknown): void {
    setText(byId("message-text"), messageOf(message));
    byId("message").hidden = message === "";
}
