// What the browser keeps between visits: a game's saves, and its latest runs.

import { messageOf, tell } from "./dom.js";
import type { Bytes } from "./protocol.js";
import type { Recording } from "./recordings.js";

/** A game's saves, each as the engine has quoted it. */
export class Saves {
    /** What this tab last read or wrote, by name. */
    private readonly known = new Map<string, string | null>();
    private readonly prefix: string;

    constructor(game: string) {
        this.prefix = `tactus/${game}/`;
    }

    names(): string[] {
        const keys = this.use((storage) => Object.keys(storage)) ?? [];
        return keys.flatMap((key) => (key.startsWith(this.prefix) ? [key.slice(this.prefix.length)] : [])).sort();
    }

    read(name: string): string | null {
        const save = this.use((storage) => storage.getItem(this.prefix + name)) ?? null;
        this.known.set(name, save);
        return save;
    }

    /** For a save that could not be used, which the next write then copies and does not lose. */
    disown(name: string): void {
        this.known.delete(name);
    }

    /** If another tab has saved meanwhile, what it wrote is kept under another name. */
    write(name: string, save: string): void {
        this.use((storage) => {
            const found = storage.getItem(this.prefix + name);
            if (found && found !== save && found !== this.known.get(name)) {
                let number = 1;
                while (storage.getItem(`${this.prefix}${name}.old-${number}`) !== null) ++number;
                storage.setItem(`${this.prefix}${name}.old-${number}`, found);
                tell(`The save that was there is kept as ${name}.old-${number}. It is listed under the games.`);
            }
            storage.setItem(this.prefix + name, save);
            this.known.set(name, save);
        });
    }

    clear(name: string): void {
        this.use((storage) => storage.removeItem(this.prefix + name));
    }

    /** As `play --save` reads it. A damaged one is given as it is stored. */
    asFile(name: string): Blob {
        const stored = this.use((storage) => storage.getItem(this.prefix + name)) ?? "";
        if (!/^".*"$/s.test(stored)) return new Blob([stored]);
        const escapes: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
        const unescape = (code: string): BlobPart =>
            code.length === 3 ? Uint8Array.of(parseInt(code.slice(1), 16)) : (escapes[code] ?? code);
        const pieces = stored.slice(1, -1).split(/\\(x[0-9a-f]{2}|.)/is);
        return new Blob(pieces.map((piece, index) => (index % 2 === 0 ? piece : unescape(piece))));
    }

    /** A browser's storage may be turned off, or full. */
    private use<Result>(use: (storage: Storage) => Result): Result | undefined {
        try {
            return use(localStorage);
        } catch (error) {
            return void tell(`This browser cannot keep the game's save: ${messageOf(error)}`);
        }
    }
}

/** A run is stored in pieces while it is played, so that closing the tab loses only the last moment of it. */
interface Piece {
    run: string;
    index: number;
    name: string;
    storedAt: number;
    content: Blob;
}

const keptRuns = 10;

function resultOf<Result>(request: IDBRequest<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
    });
}

function piecesOf(run: string): IDBKeyRange {
    return IDBKeyRange.bound([run, 0], [run, Infinity]);
}

/** The latest runs of a game. If the browser cannot store them, the player is told, and the game goes on. */
export class Runs {
    private database?: Promise<IDBDatabase>;

    constructor(private readonly game: string) {}

    /** The newest first. It removes those past the tenth. */
    async list(): Promise<Recording[]> {
        const listed = await this.use(async (store) => {
            const runs = new Map<string, Piece[]>();
            for (const piece of await resultOf<Piece[]>(store.getAll()))
                runs.get(piece.run)?.push(piece) ?? runs.set(piece.run, [piece]);
            const endOf = (pieces: Piece[]): number => pieces.at(-1)?.storedAt ?? 0;
            const newestFirst = [...runs].sort(([, left], [, right]) => endOf(right) - endOf(left));
            for (const [run] of newestFirst.splice(keptRuns)) store.delete(piecesOf(run));
            return newestFirst.map(([, pieces]) => ({
                name: pieces[0]?.name ?? "",
                content: new Blob(pieces.map((piece) => piece.content)),
            }));
        });
        return listed ?? [];
    }

    /** Gives a function that stores what the run has recorded since the last call; with `isLast`, all of it as one. */
    begin(name: string, recorded: Bytes[]): (isLast?: boolean) => Promise<void> {
        const run = `${Date.now()}-${Math.random()}`;
        let stored = 0;
        return (isLast = false) =>
            this.use(async (store) => {
                // Another tab may have removed the run as an old one, while this one was idle.
                if (isLast || (await resultOf(store.count([run, 0]))) === 0) stored = 0;
                if (stored === recorded.length) return;
                if (stored === 0) store.delete(piecesOf(run));
                const [index, content] = [stored, new Blob(recorded.slice(stored))];
                stored = recorded.length;
                await resultOf(store.put({ run, index, name, storedAt: Date.now(), content } satisfies Piece));
            });
    }

    private async use<Result>(use: (store: IDBObjectStore) => Promise<Result>): Promise<Result | undefined> {
        try {
            if (!this.database) {
                const opening = indexedDB.open(`tactus/${this.game}`);
                opening.onupgradeneeded = () => opening.result.createObjectStore("runs", { keyPath: ["run", "index"] });
                this.database = resultOf(opening);
            }
            return await use((await this.database).transaction("runs", "readwrite").objectStore("runs"));
        } catch (error) {
            return void tell(`This browser cannot keep your runs, so download any that matters: ${messageOf(error)}`);
        }
    }
}
