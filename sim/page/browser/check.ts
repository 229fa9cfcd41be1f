import { byId, make, messageOf } from "./dom.js";
import type { Engine } from "./engine.js";
import type { Outline, Verdict } from "./protocol.js";
import type { Timeline } from "./timeline.js";

function showVerdict(kind: string, headline: string, ...details: Node[]): void {
    byId("verdict").dataset.kind = kind;
    byId("verdict").replaceChildren(make("h2", "", headline), ...details);
}

function explain({ kind, summary, fields, fieldsAt, notes }: Verdict, goThere: () => void): Node[] {
    const sentence = make("p", "", summary);
    if (kind !== "same") sentence.append(" ", Object.assign(make("button", "link", "Go there"), { onclick: goThere }));
    const lines = (className: string, texts: string[]) =>
        make("ul", className, ...texts.map((text) => make("li", "", text)));
    const differences =
        fields.length > 0 ? [make("p", "", `At the keyframe at ${fieldsAt}:`), lines("fields", fields)] : [];
    return [sentence, ...differences, lines("notes", notes)];
}

/** Checks every frame of the recording that the engine is opening, shows the verdict, and closes the engine. */
export async function check(
    opening: Promise<Engine>,
    { start, end }: Outline,
    timeline: Timeline,
    seek: (seconds: number) => void,
): Promise<void> {
    const progress = Object.assign(make("progress", ""), { value: 0, ariaLabel: "Checked so far" });
    showVerdict("checking", "Checking…", progress);
    try {
        for (const engine = await opening; ;) {
            const { now, verdict } = await engine.ask("check");
            timeline.showChecked(now, verdict?.kind);
            if (verdict) {
                engine.close();
                return showVerdict(verdict.kind, verdict.headline, ...explain(verdict, () => seek(now)));
            }
            progress.value = (now - start) / (end - start) || 0;
        }
    } catch (error) {
        showVerdict("failed", "Not checked", make("p", "", messageOf(error)));
    }
}
