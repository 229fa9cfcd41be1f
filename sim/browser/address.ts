// The page's address: `?recording=URL#t=1.25s&plot=PATH`, or `?scene=KEY`.

export interface Place {
    moment?: string;
    plots: string[];
}

export function readPlace(): Place {
    const words = new URLSearchParams(location.hash.slice(1));
    return { moment: words.get("t") ?? undefined, plots: words.getAll("plot") };
}

/** Leaves legible what a link can hold as it is. */
function escaped(text: string): string {
    return encodeURIComponent(text).replaceAll("%2F", "/");
}

export function writePlace({ moment, plots }: Place): void {
    const hash = `#${[`t=${moment}`, ...plots.map((path) => `plot=${escaped(path)}`)].join("&")}`;
    if (hash !== location.hash) history.replaceState(null, "", hash);
}

export function writeSubject(name?: "recording" | "scene", value?: string): void {
    history.replaceState(null, "", location.pathname + (value === undefined ? "" : `?${name}=${escaped(value)}`));
}
