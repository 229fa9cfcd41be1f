import { byId, make, setText } from "./dom.js";
import type { Row } from "./protocol.js";

interface Line {
    row: Row;
    element: HTMLElement;
    value: HTMLElement;
}

/** The state as a tree. A row keeps its element while its value changes, so that it can be clicked in mid-replay. */
export class Tree {
    private readonly list = byId("tree");
    private lines = new Map<string, Line>();
    private chosen = "scene";
    private made = 0;

    /** `use` opens or closes a branch, or plots a number. */
    constructor(
        signal: AbortSignal,
        private readonly use: (row: Row) => void,
    ) {
        this.list.replaceChildren();
        this.list.addEventListener("keydown", (event) => this.takeKey(event), { signal });
    }

    /** `colorOf` tells the colour of a path's plot, if it has one. */
    show(rows: Row[], colorOf: (path?: string) => string | undefined): void {
        const before = this.lines;
        this.lines = new Map(rows.map((row) => [row.id, { ...(before.get(row.id) ?? this.makeLine(row)), row }]));
        for (const [id, { element }] of before) if (!this.lines.has(id)) element.remove();
        let next = this.list.firstChild;
        for (const { row, element, value } of this.lines.values()) {
            element === next ? (next = next.nextSibling) : this.list.insertBefore(element, next);
            element.ariaExpanded = row.isOpen === undefined ? null : String(row.isOpen);
            element.classList.toggle("number", row.path !== undefined);
            element.style.setProperty("--curve", colorOf(row.path) ?? null);
            setText(value, row.text);
        }
        this.choose(this.lines.has(this.chosen) ? this.chosen : "scene");
    }

    private makeLine(row: Row): Line {
        const value = make("span", "value");
        const element = make("div", "", make("span", "name", row.name), value);
        Object.assign(element, { id: `row-${++this.made}`, role: "treeitem", ariaLevel: String(row.depth + 1) });
        element.style.setProperty("--depth", String(row.depth));
        element.onclick = () => this.use((this.choose(row.id) as Line).row);
        return { row, element, value };
    }

    private choose(id: string): Line | undefined {
        this.lines.get(this.chosen)?.element.removeAttribute("aria-selected");
        const line = this.lines.get((this.chosen = id));
        line?.element.setAttribute("aria-selected", "true");
        this.list.setAttribute("aria-activedescendant", line?.element.id ?? "");
        return line;
    }

    private takeKey(event: KeyboardEvent): void {
        const rows = [...this.lines.values()].map((line) => line.row);
        const index = rows.findIndex((row) => row.id === this.chosen);
        const row = rows[index];
        if (!row || event.ctrlKey || event.altKey || event.metaKey) return;
        const go = (other?: Row): void => other && this.choose(other.id)?.element.scrollIntoView({ block: "nearest" });
        const parent = (): Row | undefined => rows.slice(0, index).findLast((other) => other.depth < row.depth);
        const actions: Record<string, () => void> = {
            ArrowDown: () => go(rows[index + 1]),
            ArrowUp: () => go(rows[index - 1]),
            Home: () => go(rows[0]),
            End: () => go(rows.at(-1)),
            ArrowRight: () => (row.isOpen === false ? this.use(row) : go(rows[index + 1])),
            ArrowLeft: () => (row.isOpen ? this.use(row) : go(parent())),
            Enter: () => this.use(row),
        };
        if (!(event.key in actions)) return;
        event.preventDefault();
        actions[event.key]?.();
    }
}
