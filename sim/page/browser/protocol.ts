// What the page asks of tactus::detail::Page, and what it gets. Times are seconds of the timeline.

export type Bytes = Uint8Array<ArrayBuffer>;

export interface GameFacts {
    name: string;
    scenes: { key: string; title: string; description: string }[];
    saves: string[];
}

/** A reply with these two has a picture as its bytes. */
export interface PictureFacts {
    columns?: number;
    rows?: number;
}

export interface Control {
    name: string;
    least: number;
    most: number;
}

/** The input that the scenes have lately asked about. */
export interface Asked {
    keys: string[];
    controls: Control[];
    text: boolean;
}

/** Of a server's game, once it has let the player in. The last four come at the end. */
export interface MatchFacts {
    player: number;
    secret: string;
    roundTrip: number;
    lobby?: { present: number; needed: number };
    players: string[];
    hash?: string;
    ending?: string;
    isSame?: boolean;
}

export interface PlayFacts extends PictureFacts {
    now: number;
    isOver: boolean;
    failure?: string;
    /** A match's connection broke before the game was over, so the player may come back. */
    isLost?: boolean;
    warning: string;
    asked?: Asked;
    saves?: Record<string, string>;
    match?: MatchFacts;
}

export interface Mark {
    at: number;
    action: string;
    count: number;
}

export interface Outline {
    scene: string;
    start: number;
    end: number;
    frames: number;
    shortestFrame: number;
    marks: Mark[];
}

export interface ReplayFacts extends PictureFacts {
    now: number;
    /** The same, exactly: "1.25s". */
    moment: string;
    frame: number;
    isPaused: boolean;
    keys: string[];
    note: string;
    /** Whose picture it is; 0 for a watcher's. */
    viewer: number;
    players: number;
    /** From 0 to 1, while a long seek is under way. */
    sought?: number;
}

export interface Verdict {
    kind: "same" | "differs" | "failed" | "damaged";
    headline: string;
    summary: string;
    fieldsAt: string;
    fields: string[];
    notes: string[];
}

export interface Row {
    id: string;
    depth: number;
    name: string;
    text: string;
    isOpen?: boolean;
    path?: string;
}

/** The facts in the reply to each verb. A comment gives the argument, where there is one. */
export interface Replies {
    describe: GameFacts;
    /** A scene's key. */
    preview: PictureFacts;

    /** A save, before `play`: its name, "=", and what `show` gave. */
    supply: object;
    /** A scene's key. The three below may then follow. */
    play: object;
    /** An action of an input script. */
    input: object;
    show: PlayFacts;
    stop: object;

    /** The token, the seat's secret and the name, a line each. It takes the place of `play`, and may come again. */
    join: object;
    /** Bytes from the server. What is for the server comes as a recording would, and nothing at all to close. */
    receive: object;
    /** Why the connection has ended. */
    closed: object;

    /** A recording. Then one of `check`, `plot`, `takeover` and `watch` may follow. */
    open: object;
    /** A player's number and a moment. Once it is ready, it is as after `play`. */
    takeover: { isReady: boolean; progress: number };
    check: { now: number; verdict?: Verdict };
    /** A row's path. The bytes are pairs of doubles. */
    plot: { now: number; isDone: boolean };
    /** All below may then follow. */
    watch: Outline;
    replay: ReplayFacts;
    /** A time with its unit. */
    seek: object;
    /** "back" or "on". */
    step: object;
    /** The same, to a frame that has an input. */
    jump: object;
    /** A number, or "max". */
    speed: object;
    /** Shows the next player's picture. */
    view: object;
    /** Stops a seek where it is. */
    interrupt: object;
    pause: object;
    run: object;
    state: { rows: Row[] };
    /** A row's id. */
    toggle: object;
    /** A field path, to show above the other rows. */
    find: object;
    /** These two also serve `play`. */
    suspend: object;
    resume: object;
}

export type ToWorker = { code: WebAssembly.Module } | { verb: string; argument: string | Bytes };
export type FromWorker = { json: string; bytes: Bytes } | { recorded: Bytes } | { crash: string };
