// What Emscripten makes of the game and main.cpp.

export interface GameModule {
    HEAPU8: Uint8Array;
    _TactusReserve(size: number): number;
    _TactusAnswer(verbSize: number): void;
}

export default function start(hooks: {
    instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
    onReply(json: Uint8Array, bytes: Uint8Array<ArrayBuffer>): void;
    onRecorded(bytes: Uint8Array<ArrayBuffer>): void;
}): Promise<GameModule>;
