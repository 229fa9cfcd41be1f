// Playing a server's game, from the link that it printed.
import { byId, setText, tell } from "./dom.js";
import type { Engine } from "./engine.js";
import { type Ending, showWaiting, type Source } from "./play.js";
import type { MatchFacts, PlayFacts } from "./protocol.js";

/** In milliseconds. By default a server keeps a seat for a minute. */
const [retryEvery, connectWithin, returnWithin] = [1000, 10_000, 60_000];

/** What lets this tab back into its seat after a reload. No other tab or site can read it. */
interface Seat {
    token: string;
    name?: string;
    secret?: string;
}

const seatKey = `tactus seat ${location.pathname}`;
let seat: Seat = { token: "" };

function keepSeat(changes: Partial<Seat>): void {
    seat = { ...seat, ...changes };
    try {
        sessionStorage.setItem(seatKey, JSON.stringify(seat));
    } catch {
        tell("This browser keeps nothing for the page, so after a reload you will need the link again.");
    }
}

/** True if the address is a server's link. Its token is then taken out of the address, and kept. */
export function takeInvitation(): boolean {
    const words = new URLSearchParams(location.hash.slice(1));
    if (!words.has("token") && !words.has("join")) return false;
    history.replaceState("join", "", `${location.pathname}#join`);
    try {
        seat = JSON.parse(sessionStorage.getItem(seatKey) ?? "null") ?? seat;
    } catch {
        // A browser's storage may be turned off.
    }
    const token = words.get("token") ?? seat.token;
    if (token !== seat.token) keepSeat({ token, secret: undefined });
    return true;
}

export function hasSeat(): boolean {
    return seat.secret !== undefined;
}

/** Calls `join` once the player has given a name. */
export function askName(join: () => void): void {
    const field = byId<HTMLInputElement>("player-name");
    field.value = seat.name ?? "";
    field.focus();
    byId("join-form").onsubmit = (event) => {
        event.preventDefault();
        keepSeat({ name: field.value.trim() });
        join();
    };
}

function describe({ player, lobby, players, roundTrip }: MatchFacts): string {
    const company = lobby ? `waiting for players: ${lobby.present} of ${lobby.needed}` : players.join(", ");
    return `Player ${player} · round trip ${Math.round(1000 * roundTrip)} ms · ${company}`;
}

export class Match implements Source {
    readonly canWait = false;
    readonly cannotBegin = "You could not join";
    private socket?: WebSocket;
    /** Set from when the connection is lost until the player is let in again. */
    private lostAt?: number;
    private isReturning = false;
    private connect = (): Promise<void> => Promise.resolve();

    begin(engine: Engine, closing: AbortSignal): Promise<void> {
        const order = (verb: "receive" | "closed", argument: Parameters<Engine["ask"]>[1]): void =>
            void engine.ask(verb, argument).catch(() => {});
        engine.onRecorded = (bytes) => {
            if (this.socket?.readyState !== WebSocket.OPEN) return;
            if (bytes.length > 0) return this.socket.send(bytes);
            // A browser reports the close only once the server has answered, and a server that is gone never does.
            this.socket.onclose = this.socket.onmessage = null;
            this.socket.close();
            order("closed", "it was closed");
        };
        this.connect = () =>
            new Promise((resolve, reject) => {
                if (closing.aborted) return;
                const socket = new WebSocket(
                    location.origin.replace(/^http/, "ws") + location.pathname.replace(/[^/]*$/, ""),
                );
                this.socket = Object.assign(socket, { binaryType: "arraybuffer" });
                const patience = setTimeout(() => socket.close(), connectWithin);
                socket.onclose = () => reject(new Error("the server cannot be reached"));
                socket.onopen = () => {
                    clearTimeout(patience);
                    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => order("receive", new Uint8Array(data));
                    socket.onclose = () => socket === this.socket && order("closed", "it was closed");
                    engine
                        .ask("join", [seat.token, seat.secret ?? "", seat.name ?? ""].join("\n"))
                        .then(() => resolve(), reject);
                };
            });
        // A hidden tab draws nothing, and must still tell the server that it is there.
        const timer = setInterval(() => document.hidden && order("receive", ""), retryEvery);
        closing.addEventListener("abort", () => (clearInterval(timer), this.socket?.close()));
        setText(byId("match"), "Joining…");
        return this.connect();
    }

    heed({ match, isOver, isLost, failure }: PlayFacts): Ending | undefined {
        if (this.isReturning) return undefined;
        if (match && !isOver) {
            if (match.secret !== seat.secret) keepSeat({ secret: match.secret });
            setText(byId("match"), describe(match));
            this.lostAt = undefined;
            showWaiting("");
        }
        if (!isOver) return undefined;
        if (isLost && performance.now() - (this.lostAt ??= performance.now()) < returnWithin)
            return void this.comeBack();
        if (!match) return { headline: this.cannotBegin, cause: failure, again: "Try again" };
        if (failure !== undefined || !match.isSame)
            return { headline: "You are out of the game", cause: failure ?? match.ending, again: "Join again" };
        const cause = match.hash
            ? `It ended on the server's hash, ${match.hash}.`
            : "The host stopped before it began.";
        return { headline: "The game is over", cause };
    }

    finish(): Promise<undefined> {
        return Promise.resolve(undefined);
    }

    private async comeBack(): Promise<void> {
        this.isReturning = true;
        this.socket?.close();
        showWaiting("The connection is lost. Coming back…");
        await new Promise((resolve) => setTimeout(resolve, retryEvery));
        await this.connect().catch(() => {});
        this.isReturning = false;
    }
}
