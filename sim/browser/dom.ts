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

/** "1:02.50", or "1:01:02.50" past an hour. */
export function asClock(seconds: number): string {
    const hundredths = Math.floor(seconds * 100 + 1e-6);
    const two = (count: number): string => String(Math.floor(count)).padStart(2, "0");
    const minutes = Math.floor(hundredths / 6000);
    const lead = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes % 60)}`;
    return `${lead}:${two((hundredths % 6000) / 100)}.${two(hundredths % 100)}`;
}

export function messageOf(error: unknown): string {
    return error instanceof Error ? error.message : String(error);
}

/** Shows a message under the header; an empty one hides it. */
export function tell(message: unknown): void {
    setText(byId("message-text"), messageOf(message));
    byId("message").hidden = message === "";
}
