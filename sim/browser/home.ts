import { byId, make } from "./dom.js";
import { Engine } from "./engine.js";
import { Grid } from "./grid.js";
import type { GameFacts } from "./protocol.js";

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
    for (const { key, description } of scenes) {
        const button = make("button", "");
        button.onclick = () => play(key);
        if (describesAny && !description) {
            button.append(key);
            byId("other-scenes").append(button);
            byId("other-scenes").hidden = false;
            continue;
        }
        const canvas = Object.assign(make("canvas", ""), { width: 640, height: 384, ariaHidden: "true" });
        canvases.set(key, canvas);
        button.append(canvas, make("strong", "", key), make("span", "", description));
        byId("scenes").append(button);
    }
    let isDrawn = false;
    return () => {
        if (!isDrawn) void drawPreviews(canvases);
        isDrawn = true;
    };
}
