// Runs the game away from the page, which a slow or stuck game then cannot freeze.
import start, { type GameModule } from "./game.js";
import type { Bytes, FromWorker, ToWorker } from "./protocol.js";

const encoder = new TextEncoder();
const decoder = new TextDecoder();
let game: Promise<GameModule>;

function post(message: FromWorker, bytes?: Bytes): void {
    self.postMessage(message, { transfer: bytes ? [bytes.buffer] : [] });
}

function crash(error: unknown): void {
    post({ crash: error instanceof Error ? error.message : "an exception that nothing caught" });
}

function answer(module: GameModule, verb: string, argument: Uint8Array): void {
    const address = module._TactusReserve(verb.length + argument.length);
    module.HEAPU8.set(encoder.encode(verb), address);
    module.HEAPU8.set(argument, address + verb.length);
    module._TactusAnswer(verb.length);
}

self.onmessage = ({ data }: MessageEvent<ToWorker>) => {
    if ("code" in data) {
        game = start({
            instantiateWasm: (imports, done) =>
                void WebAssembly.instantiate(data.code, imports).then(done).catch(crash),
            onReply: (json, bytes) => post({ json: decoder.decode(json), bytes }, bytes),
            onRecorded: (recorded) => post({ recorded }, recorded),
        });
        game.catch(crash);
    } else {
        const argument = typeof data.argument === "string" ? encoder.encode(data.argument) : data.argument;
        game.then((module) => answer(module, data.verb, argument)).catch(crash);
    }
};
