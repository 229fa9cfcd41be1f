import { asClock, byId, messageOf, nextFrame, setText, tell, watchSize } from "./dom.js";
import { Engine } from "./engine.js";
import { Grid } from "./grid.js";
import { readKeyboard } from "./keyboard.js";
import { readMouse } from "./mouse.js";
import type { PlayFacts } from "./protocol.js";
import type { Recording } from "./recordings.js";
import { isTouchScreen, TouchPad } from "./touch.js";

/** How long a game may take to stop before it is taken to be stuck, in milliseconds. */
const stopPatience = 2000;

export interface Ending {
    headline: string;
    cause?: string;
    /** What the button that starts over says, if not "Play again". */
    again?: string;
}

/** Where a game comes from: a scene, a moment of a recording, or a server. */
export interface Source {
    /** A server's game cannot wait for a player who is away. */
    readonly canWait: boolean;
    /** The headline for a `begin` that fails, if that is no fault of the game's. */
    readonly cannotBegin?: string;
    /** Gets the engine ready for `show`. */
    begin(engine: Engine, closing: AbortSignal): Promise<void>;
    /** Gets each reply to `show`, and gives the ending if that is the last. */
    heed(shown: PlayFacts): Ending | undefined;
    /** Called once the engine is closed. */
    finish(): Promise<Recording | undefined>;
}

/** Says over the picture why the game is not going on; an empty text takes that away. */
export function showWaiting(text: string): void {
    setText(byId("waiting"), text);
    byId("waiting").hidden = text === "";
}

/** A game that is being played. */
export class Play {
    private readonly inputs = new AbortController();
    private readonly engine = new Engine(this.inputs.signal);
    private readonly grid = new Grid(byId("play-screen"));
    private stopping?: Promise<Recording | undefined>;

    /** `onEnd` is called when the game ends by itself. */
    constructor(
        private readonly source: Source,
        onEnd: (ending: Ending) => void,
    ) {
        void this.run()
            .catch((error: unknown) => ({ headline: "The game has failed", cause: messageOf(error) }))
            .then((ending) => void (this.stopping ?? onEnd(ending)));
    }

    /** The recording of a game that was stuck or has crashed is cut short. There is none if the scene did not load. */
    stop(): Promise<Recording | undefined> {
        const finish = async (): Promise<Recording | undefined> => {
            const stopped = this.engine.ask("stop").catch(() => {});
            await Promise.race([stopped, new Promise((resolve) => setTimeout(resolve, stopPatience))]);
            this.inputs.abort();
            showWaiting("");
            return this.source.finish();
        };
        return (this.stopping ??= finish());
    }

    private async run(): Promise<Ending> {
        const send = (action: string): void => void (this.stopping ?? this.engine.ask("input", action).catch(tell));
        setText(byId("play-time"), asClock(0));
        const pad = new TouchPad(this.inputs.signal, send);
        this.grid.refit();
        try {
            await this.source.begin(this.engine, this.inputs.signal);
        } catch (error) {
            if (this.source.cannotBegin === undefined) throw error;
            return { headline: this.source.cannotBegin, cause: messageOf(error), again: "Try again" };
        }
        this.readInputs(send);
        for (;;) {
            await nextFrame();
            const shown = await this.engine.ask("show");
            this.grid.show(shown);
            if (shown.asked) pad.show(shown.asked);
            setText(byId("play-time"), asClock(shown.now));
            if (shown.warning) tell(shown.warning);
            const ending = this.source.heed(shown);
            if (ending) return ending;
        }
    }

    private readInputs(send: (action: string) => void): void {
        const { signal } = this.inputs;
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
        // Without the focus a keyboard cannot steer the game, so it waits for it.
        const waitWhileAway = (): void => {
            if (this.stopping || !this.source.canWait) return;
            const canSteer = isTouchScreen() || (document.activeElement === field && document.hasFocus());
            showWaiting(canSteer ? "" : "The game is waiting. Click to go on.");
            void this.engine.ask(canSteer && !document.hidden ? "resume" : "suspend").catch(tell);
        };
        document.addEventListener("visibilitychange", waitWhileAway, { signal });
        for (const type of ["focus", "blur"]) field.addEventListener(type, waitWhileAway, { signal });
    }
}
