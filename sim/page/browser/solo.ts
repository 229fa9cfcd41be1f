// The games of a player's own, which are recorded.
import { messageOf, tell } from "./dom.js";
import type { Engine } from "./engine.js";
import { type Ending, showWaiting, type Source } from "./play.js";
import type { Bytes, GameFacts, PlayFacts } from "./protocol.js";
import type { Recording } from "./recordings.js";
import type { Runs, Saves } from "./storage.js";

/** How often the recording is stored while the game runs, in milliseconds. */
const storeEvery = 250;

abstract class Solo implements Source {
    readonly canWait = true;
    private readonly recorded: Bytes[] = [];
    private readonly name: string;
    private readonly store: (isLast?: boolean) => Promise<void>;

    constructor(
        runs: Runs,
        protected readonly scene: string,
    ) {
        const local = new Date(Date.now() - 60_000 * new Date().getTimezoneOffset());
        this.name = `${scene}-${local.toISOString().slice(0, 19).replace(/[T:]/g, "-")}.tactus`;
        this.store = runs.begin(this.name, this.recorded);
    }

    begin(engine: Engine, closing: AbortSignal): Promise<void> {
        engine.onRecorded = (bytes) => this.recorded.push(bytes);
        const timer = setInterval(() => void this.store(), storeEvery);
        closing.addEventListener("abort", () => clearInterval(timer));
        return this.start(engine);
    }

    heed({ isOver, failure }: PlayFacts): Ending | undefined {
        if (failure !== undefined) return { headline: "The game has failed", cause: failure };
        return isOver ? { headline: "The game is over" } : undefined;
    }

    async finish(): Promise<Recording | undefined> {
        await this.store(true);
        return this.recorded.length > 0 ? { name: this.name, content: new Blob(this.recorded) } : undefined;
    }

    protected abstract start(engine: Engine): Promise<void>;
}

/** A scene from its start, with the saves that this browser keeps. */
export class NewGame extends Solo {
    constructor(
        private readonly game: GameFacts,
        private readonly saves: Saves,
        runs: Runs,
        scene: string,
    ) {
        super(runs, scene);
    }

    override heed(shown: PlayFacts): Ending | undefined {
        for (const [name, save] of Object.entries(shown.saves ?? {})) this.saves.write(name, save);
        return super.heed(shown);
    }

    protected async start(engine: Engine): Promise<void> {
        for (const name of this.game.saves) {
            const save = this.saves.read(name);
            if (!save) continue;
            await engine.ask("supply", `${name}=${save}`).catch((error: unknown) => {
                this.saves.disown(name);
                tell(`This game starts without its save: ${messageOf(error)}. It is listed under the games.`);
            });
        }
        await engine.ask("play", this.scene);
    }
}

/** Where in a recording someone takes over, and as which player. */
export interface Moment {
    bytes: Bytes;
    scene: string;
    moment: string;
    player: number;
}

export class TakenOver extends Solo {
    constructor(
        runs: Runs,
        private readonly from: Moment,
    ) {
        super(runs, from.scene);
    }

    protected async start(engine: Engine): Promise<void> {
        await engine.ask("open", this.from.bytes);
        for (let isReady = false; !isReady;) {
            const reply = await engine.ask("takeover", `${this.from.player} ${this.from.moment}`);
            isReady = reply.isReady;
            showWaiting(isReady ? "" : `Going to that moment: ${Math.floor(100 * reply.progress)}%`);
        }
    }
}
