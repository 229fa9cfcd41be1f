import { fillParent, setText, themeColor } from "./dom.js";
import type { Bytes, PictureFacts } from "./protocol.js";
import { type Box, drawShape } from "./shapes.js";

/** The bits of tactus::Attributes that a picture leaves to the page. */
const [bold, italic, underline, strike] = [1, 4, 8, 32];
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** As tactus::detail::PictureOf writes it. */
class Picture {
    private readonly words: DataView;
    readonly texts: string[];

    constructor(
        readonly columns: number,
        readonly rows: number,
        bytes: Bytes,
    ) {
        this.words = new DataView(bytes.buffer);
        this.texts = decoder.decode(bytes.subarray(8 * columns * rows)).split("\n", columns * rows);
    }

    /** 0xRRGGBB, and then the attributes. */
    ink(cell: number): number {
        return this.words.getUint32(8 * cell);
    }

    /** 0xRRGGBB, and then the width. */
    ground(cell: number): number {
        return this.words.getUint32(8 * cell + 4);
    }

    matches(other: Picture, cell: number): boolean {
        const sameColors = this.ink(cell) === other.ink(cell) && this.ground(cell) === other.ground(cell);
        return sameColors && this.texts[cell] === other.texts[cell];
    }

    toText(): string {
        const line = (row: number): string => this.texts.slice(row * this.columns, (row + 1) * this.columns).join("");
        return Array.from({ length: this.rows }, (_, row) => line(row).trimEnd()).join("\n");
    }
}

function cssColor(word: number): string {
    return `#${(word >>> 8).toString(16).padStart(6, "0")}`;
}

/** Shows pictures in the middle of a canvas. A cell is a whole number of the screen's pixels wide, and twice as high. */
export class Grid {
    private readonly pen: CanvasRenderingContext2D;
    private readonly family = themeColor("mono");
    private picture?: Picture;
    private cellWidth = 1;
    private left = 0;
    private top = 0;

    constructor(private readonly canvas: HTMLCanvasElement) {
        // With an alpha channel, text is smoothed in grey and gets no coloured fringes.
        this.pen = canvas.getContext("2d") as CanvasRenderingContext2D;
        canvas.textContent = "";
    }

    /** Call when the canvas's parent has changed size. */
    refit(): void {
        fillParent(this.canvas);
        if (this.picture) this.paint(this.picture);
    }

    /**
     * The screen for a game: at least 80 × 24, in smaller cells if need be, and in larger ones past 120 × 36. A phone
     * has fewer columns, so that its text can be read.
     */
    fittingSize(): [columns: number, rows: number] {
        const { width: across, height: down } = this.canvas;
        const least = Math.max(40, Math.min(Math.floor(across / Math.ceil(6.5 * devicePixelRatio)), 80));
        const comfortable = Math.max(Math.round(10 * devicePixelRatio), this.widthToFit(120, 36));
        const width = Math.min(comfortable, this.widthToFit(least, 24));
        return [Math.max(least, Math.floor(across / width)), Math.max(24, Math.floor(down / (2 * width)))];
    }

    /** Does nothing for a reply without a picture. */
    show({ columns, rows, bytes }: PictureFacts & { bytes: Bytes }): void {
        if (columns === undefined || rows === undefined) return;
        const before = this.picture?.columns === columns && this.picture.rows === rows ? this.picture : undefined;
        this.picture = new Picture(columns, rows, bytes);
        this.paint(this.picture, before);
        // A canvas's own text is what a screen reader gets.
        setText(this.canvas, this.picture.toText());
    }

    /** The column and row under the mouse, or else the nearest. */
    cellAt(event: MouseEvent | Touch): [column: number, row: number] {
        const box = this.canvas.getBoundingClientRect();
        const within = (index: number, count = 1): number => Math.max(0, Math.min(Math.floor(index), count - 1));
        return [
            within(((event.clientX - box.left) * devicePixelRatio - this.left) / this.cellWidth, this.picture?.columns),
            within(
                ((event.clientY - box.top) * devicePixelRatio - this.top) / (2 * this.cellWidth),
                this.picture?.rows,
            ),
        ];
    }

    private widthToFit(columns: number, rows: number): number {
        return Math.max(1, Math.floor(Math.min(this.canvas.width / columns, this.canvas.height / (2 * rows))));
    }

    private paint(picture: Picture, before?: Picture): void {
        const { columns, rows } = picture;
        if (!before) {
            this.cellWidth = this.widthToFit(columns, rows);
            this.left = (this.canvas.width - columns * this.cellWidth) >> 1;
            this.top = (this.canvas.height - rows * 2 * this.cellWidth) >> 1;
            this.pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
        }
        for (let cell = 0; cell < columns * rows; ++cell) {
            const span = picture.ground(cell) & 0xff;
            if (span === 0 || (before && picture.matches(before, cell))) continue;
            const x = this.left + (cell % columns) * this.cellWidth;
            const y = this.top + Math.floor(cell / columns) * 2 * this.cellWidth;
            this.paintCell(picture, cell, { x, y, width: span * this.cellWidth, height: 2 * this.cellWidth });
        }
    }

    private paintCell(picture: Picture, cell: number, box: Box): void {
        const { pen } = this;
        const [ink, ground, text] = [picture.ink(cell), cssColor(picture.ground(cell)), picture.texts[cell] ?? " "];
        pen.fillStyle = ground;
        pen.fillRect(box.x, box.y, box.width, box.height);
        pen.fillStyle = cssColor(ink);
        const rule = Math.max(1, Math.round(this.cellWidth / 9));
        if (ink & underline) pen.fillRect(box.x, box.y + box.height - 2 * rule, box.width, rule);
        if (ink & strike) pen.fillRect(box.x, box.y + this.cellWidth, box.width, rule);
        if (text === " " || drawShape(pen, box, text, ground)) return;

        // Clipped, since only the cells that change are painted again.
        pen.save();
        pen.beginPath();
        pen.rect(box.x, box.y, box.width, box.height);
        pen.clip();
        pen.font = `${ink & italic ? "italic " : ""}${ink & bold ? "bold " : ""}${1.62 * this.cellWidth}px ${this.family}`;
        pen.textAlign = "center";
        pen.fillText(text, box.x + box.width / 2, box.y + Math.round(0.78 * box.height), box.width);
        pen.restore();
    }
}
