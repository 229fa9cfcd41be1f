import { asClock, byId, messageOf, nextFrame, setText, tell, watchSize } from "./dom.js";
import { Engine } from "./engine.js";
import { Grid } from "./grid.js";
import { readKeyboard } from "./keyboard.js";
import { readMouse } from "./mouse.js";
import type { Bytes, GameFacts } from "./protocol.js";
import type { Recording } from "./recordings.js";
import type { Runs, Saves } from "./storage.js";

/** How long a game may take to stop before it is taken to be stuck, in milliseconds. */
const stopPatience = 2000;
/** How often the recording is stored while the game runs, in milliseconds. */
const storeEvery = 250;

/** A scene that is being played, and recorded. */
export class Play {
    private readonly inputs = new AbortController();
    private readonly engine = new Engine(this.inputs.signal);
    private readonly grid = new Grid(byId("play-screen"));
    private readonly recorded: Bytes[] = [];
    private readonly name: string;
    private readonly store: (isLast?: boolean) => Promise<void>;
    private stopping?: Promise<Recording | undefined>;

    /** `onEnd` is called when the game quits or fails by itself. */
    constructor(
        private readonly game: GameFacts,
        private readonly saves: Saves,
        runs: Runs,
        scene: string,
        onEnd: (failure?: string) => void,
    ) {
        const local = new Date(Date.now() - 60_000 * new Date().getTimezoneOffset());
        this.name = `${scene}-${local.toISOString().slice(0, 19).replace(/[T:]/g, "-")}.tactus`;
        this.engine.onRecorded = (bytes) => this.recorded.push(bytes);
        this.store = runs.begin(this.name, this.recorded);
        const timer = setInterval(() => void this.store(), storeEvery);
        this.inputs.signal.addEventListener("abort", () => clearInterval(timer));
        void this.run(scene)
            .catch(messageOf)
            .then((failure) => void (this.stopping ?? onEnd(failure)));
    }

    /** The recording of a game that was stuck or has crashed is cut short. There is none if the scene did not load. */
    stop(): Promise<Recording | undefined> {
        const finish = async (): Promise<Recording | undefined> => {
            const stopped = this.engine.ask("stop").catch(() => {});
            await Promise.race([stopped, new Promise((resolve) => setTimeout(resolve, stopPatience))]);
            this.inputs.abort();
            byId("waiting").hidden = true;
            await this.store(true);
            return this.recorded.length > 0 ? { name: this.name, content: new Blob(this.recorded) } : undefined;
        };
        return (this.stopping ??= finish());
    }

    private async run(scene: string): Promise<string | undefined> {
        setText(byId("play-time"), asClock(0));
        this.grid.refit();
        for (const name of this.game.saves) {
            const save = this.saves.read(name);
            if (!save) continue;
            await this.engine.ask("supply", `${name}=${save}`).catch((error: unknown) => {
                this.saves.disown(name);
                tell(`This game starts without its save: ${messageOf(error)}. It is listed under the games.`);
            });
        }
        await this.engine.ask("play", scene);
        this.readInputs();
        for (;;) {
            await nextFrame();
            const shown = await this.engine.ask("show");
            this.grid.show(shown);
            setText(byId("play-time"), asClock(shown.now));
            if (shown.warning) tell(shown.warning);
            for (const [name, save] of Object.entries(shown.saves)) this.saves.write(name, save);
            if (shown.isOver) return shown.failure;
        }
    }

    private readInputs(): void {
        const { signal } = this.inputs;
        const send = (action: string): void => void (this.stopping ?? this.engine.ask("input", action).catch(tell));
        const [stage, field] = [byId("play-stage"), byId<HTMLTextAreaElement>("typing")];
        let size = "";
        watchSize(stage, signal, () => {
            this.grid.refit();
            if (size !== (size = this.grid.fittingSize().join(" "))) send(`resize ${size}`);
        });
        field.focus();
        stage.addEventListener("mousedown", () => field.focus(), { signal });
        readKeyboard(field, signal, send);
        readMouse(stage, this.grid, signal, send);
        // The game cannot be steered without the focus, so it waits for it.
        const waitWhileAway = (): void => {
            if (this.stopping) return;
            const hasFocus = document.activeElement === field && document.hasFocus();
            byId("waiting").hidden = hasFocus;
            void this.engine.ask(hasFocus && !document.hidden ? "resume" : "suspend").catch(tell);
        };
        document.addEventListener("visibilitychange", waitWhileAway, { signal });
        for (const type of ["focus", "blur"]) field.addEventListener(type, waitWhileAway, { signal });
    }
}
