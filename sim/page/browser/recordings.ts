// Where recordings come from and go to.
import { messageOf } from "./dom.js";

export interface Recording {
    name: string;
    content: Blob;
    /** Of the page's own site, if it came from there. */
    url?: string;
}

const mostMebibytes = 256;

export function expectSize(bytes: number): void {
    if (bytes > mostMebibytes * 2 ** 20) throw new Error(`the page opens recordings of at most ${mostMebibytes} MiB`);
}

export async function fetchRecording(
    url: string,
    signal: AbortSignal,
    show: (part: number) => void,
): Promise<Recording> {
    const address = new URL(url, location.href);
    if (address.origin !== location.origin) throw new Error("only a recording on this same site can be opened");
    const response = await fetch(address, { mode: "same-origin", signal }).catch((error: unknown) => {
        throw new Error(`it could not be fetched from this site (${messageOf(error)})`);
    });
    if (!response.ok || !response.body) throw new Error(`it could not be fetched (status ${response.status})`);

    const size = Number(response.headers.get("content-length"));
    expectSize(size);
    const reader = response.body.getReader();
    const pieces: BlobPart[] = [];
    let received = 0;
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
        expectSize((received += piece.value.length));
        pieces.push(piece.value);
        if (size > 0) show(received / size);
    }
    return { name: url.replace(/[?#].*/s, "").replace(/.*\//s, ""), content: new Blob(pieces), url };
}

export function download({ name, content }: Recording): void {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(content);
    link.download = name;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
