import type { Bytes, FromWorker, Replies, ToWorker } from "./protocol.js";

let code: WebAssembly.Module;

/** Fetches and compiles the game, once for all engines. */
export async function loadGame(): Promise<void> {
    const response = await fetch(new URL("game.wasm", import.meta.url));
    if (!response.ok) throw new Error(`game.wasm could not be fetched (status ${response.status})`);
    code = await WebAssembly.compile(await response.arrayBuffer());
}

export type Reply<Verb extends keyof Replies> = Replies[Verb] & { bytes: Bytes };

/** The game in a worker of its own, until `closing` is aborted. After that, no request is ever answered. */
export class Engine {
    onRecorded: (bytes: Bytes) => void = () => {};

    private readonly worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    private readonly waiting: { resolve: (reply: never) => void; reject: (error: Error) => void }[] = [];
    private crash?: Error;

    constructor(closing: AbortSignal) {
        this.worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.take(data);
        this.worker.onerror = () => this.fail("its scripts could not be loaded");
        this.post({ code });
        closing.aborted ? this.close() : closing.addEventListener("abort", () => this.close());
    }

    ask<Verb extends keyof Replies>(verb: Verb, argument: string | Bytes = ""): Promise<Reply<Verb>> {
        if (this.crash) return Promise.reject(this.crash);
        this.post({ verb, argument });
        return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
    }

    close(): void {
        this.worker.onmessage = null;
        this.worker.terminate();
    }

    private post(message: ToWorker): void {
        this.worker.postMessage(message);
    }

    private take(message: FromWorker): void {
        if ("recorded" in message) return this.onRecorded(message.recorded);
        if ("crash" in message) return this.fail(message.crash);
        const facts: { error?: string } = JSON.parse(message.json);
        const asker = this.waiting.shift();
        if (facts.error !== undefined) return asker?.reject(new Error(facts.error));
        asker?.resolve({ ...facts, bytes: message.bytes } as never);
    }

    private fail(cause: string): void {
        this.close();
        this.crash = new Error(`the game has crashed: ${cause}`);
        for (const asker of this.waiting.splice(0)) asker.reject(this.crash);
    }
}
