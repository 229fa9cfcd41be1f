// The page's address: `?recording=URL#t=1.25s&plot=PATH`, or `?scene=KEY`. match.ts reads a server's link.

export interface Place {
    moment?: string;
    plots: string[];
}

export type View = "home" | "join" | "play" | "study";

export function readPlace(address = location.href): Place {
    const words = new URLSearchParams(new URL(address).hash.slice(1));
    return { moment: words.get("t") ?? undefined, plots: words.getAll("plot") };
}

/** Leaves legible what a link can hold as it is. */
function escaped(text: string): string {
    return encodeURIComponent(text).replaceAll("%2F", "/");
}

export function writePlace({ moment, plots }: Place): void {
    const hash = `#${[`t=${moment}`, ...plots.map((path) => `plot=${escaped(path)}`)].join("&")}`;
    if (hash !== location.hash) history.replaceState("study", "", hash);
}

/** Leaving the list makes a new entry in the history, so that Back returns to the list. Each entry holds its view. */
export function writeSubject(view: View, name?: "recording" | "scene", value?: string): void {
    const address = location.pathname + (value === undefined ? "" : `?${name}=${escaped(value)}`);
    const isNewEntry = history.state !== null && (history.state === "home") !== (view === "home");
    isNewEntry ? history.pushState(view, "", address) : history.replaceState(view, "", address);
}
