import { button, byId, make } from "./dom.js";
import { Engine } from "./engine.js";
import { Grid } from "./grid.js";
import type { GameFacts } from "./protocol.js";
import { download, type Recording } from "./recordings.js";
import { type Saves } from "./storage.js";

async function drawPreviews(canvases: Map<string, HTMLCanvasElement>): Promise<void> {
    // A scene that fails or is stuck goes without a picture.
    const engine = new Engine(AbortSignal.timeout(30_000));
    for (const [key, canvas] of canvases) {
        await engine.ask("preview", key).then((picture) => new Grid(canvas).show(picture), console.warn);
    }
    engine.close();
}

/**
 * If the game describes some of its scenes, the others are taken to be parts of those, and are listed apart. The result
 * draws their pictures, once: a link that leads straight to a game or a recording has no need of them.
 */
export function listScenes({ scenes }: GameFacts, play: (key: string) => void): () => void {
    const describesAny = scenes.some((scene) => scene.description);
    const canvases = new Map<string, HTMLCanvasElement>();
    for (const { key, title, description } of scenes) {
        const card = button("", () => play(key));
        if (describesAny && !description) {
            card.append(title);
            byId("other-scenes").append(card);
            byId("other-scenes").hidden = false;
            continue;
        }
        const canvas = Object.assign(make("canvas", ""), { width: 640, height: 384, ariaHidden: "true" });
        canvases.set(key, canvas);
        card.replaceChildren(canvas, make("strong", "", title), make("span", "", description));
        byId("scenes").append(card);
    }
    let isDrawn = false;
    return () => {
        if (!isDrawn) void drawPreviews(canvases);
        isDrawn = true;
    };
}

function showList(id: string, rows: HTMLElement[]): void {
    byId(id).hidden = rows.length === 0;
    byId(id).querySelector("ul")?.replaceChildren(...rows);
}

export function listRuns(runs: Recording[], study: (run: Recording) => unknown): void {
    const row = (run: Recording) =>
        make(
            "li",
            "",
            make("code", "", run.name),
            button("Study it", () => study(run)),
            button("Download", () => download(run)),
        );
    showList("runs", runs.map(row));
}

export function listSaves(saves: Saves): void {
    const clear = (name: string): void => {
        if (confirm(`Clear the save "${name}"? This cannot be undone.`)) saves.clear(name);
        listSaves(saves);
    };
    const row = (name: string) =>
        make(
            "li",
            "",
            make("code", "", name),
            button("Download", () => download({ name, content: saves.asFile(name) })),
            button("Clear", () => clear(name)),
        );
    showList("saves", saves.names().map(row));
}
