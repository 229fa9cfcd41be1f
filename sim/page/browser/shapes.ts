// Braille, blocks and box lines, drawn in whole pixels. A font's would be blurred, and leave gaps between cells.

export interface Box {
    x: number;
    y: number;
    width: number;
    height: number;
}

/** The arms of each line character, clockwise from the top: 1 light, 2 heavy, 3 double. */
const arms: Record<string, string> = {
    "─": "0101", "│": "1010", "┌": "0110", "┐": "0011", "└": "1100", "┘": "1001",
    "├": "1110", "┤": "1011", "┬": "0111", "┴": "1101", "┼": "1111",
    "━": "0202", "┃": "2020", "┏": "0220", "┓": "0022", "┗": "2200", "┛": "2002",
    "┣": "2220", "┫": "2022", "┳": "0222", "┻": "2202", "╋": "2222",
    "═": "0303", "║": "3030", "╔": "0330", "╗": "0033", "╚": "3300", "╝": "3003",
    "╭": "0110", "╮": "0011", "╰": "1100", "╯": "1001",
};
/** For U+2596 to U+259F, a bit for each quarter in reading order. */
const quarters = [4, 8, 1, 13, 9, 7, 11, 2, 6, 14];
/** The column and row of the dot for each bit of a braille character. */
const dots = [[0, 0], [0, 1], [0, 2], [1, 0], [1, 1], [1, 2], [0, 3], [1, 3]] as const;

function drawBraille(pen: CanvasRenderingContext2D, cell: Box, bits: number): void {
    const side = Math.max(1, Math.round(cell.width * 0.33));
    const place = (index: number, pitch: number): number => Math.round((index + 0.5) * pitch - side / 2);
    dots.forEach(([column, row], bit) => {
        if (bits & (1 << bit)) {
            pen.fillRect(cell.x + place(column, cell.width / 2), cell.y + place(row, cell.height / 4), side, side);
        }
    });
}

function drawBlock(pen: CanvasRenderingContext2D, cell: Box, code: number): void {
    const fillEighths = (left: number, top: number, right: number, bottom: number): void => {
        const across = (eighths: number): number => Math.round((cell.width * eighths) / 8);
        const down = (eighths: number): number => Math.round((cell.height * eighths) / 8);
        pen.fillRect(cell.x + across(left), cell.y + down(top), across(right) - across(left), down(bottom) - down(top));
    };
    if (code === 0x2580) return fillEighths(0, 0, 8, 4);
    if (code <= 0x2588) return fillEighths(0, 0x2588 - code, 8, 8);
    if (code <= 0x258f) return fillEighths(0, 0, 0x2590 - code, 8);
    if (code === 0x2590) return fillEighths(4, 0, 8, 8);
    if (code === 0x2594) return fillEighths(0, 0, 8, 1);
    if (code === 0x2595) return fillEighths(7, 0, 8, 8);
    if (code <= 0x2593) {
        pen.globalAlpha = (code - 0x2590) / 4;
        fillEighths(0, 0, 8, 8);
        pen.globalAlpha = 1;
        return;
    }
    for (let quarter = 0; quarter < 4; ++quarter) {
        const [left, top] = [4 * (quarter & 1), 2 * (quarter & 2)];
        if ((quarters[code - 0x2596] ?? 0) & (1 << quarter)) fillEighths(left, top, left + 4, top + 4);
    }
}

function drawLines(pen: CanvasRenderingContext2D, cell: Box, weights: string, isRound: boolean, ground: string): void {
    const light = Math.max(1, Math.round(cell.width / 9));
    const [up, right, down, left] = [...weights].map((weight) => weight !== "0");
    const [x, y] = [cell.x + ((cell.width - light) >> 1), cell.y + ((cell.height - light) >> 1)];
    const [endX, endY] = [cell.x + cell.width, cell.y + cell.height];
    if (isRound) {
        const [middleX, middleY] = [x + light / 2, y + light / 2];
        pen.strokeStyle = pen.fillStyle;
        pen.lineWidth = light;
        pen.beginPath();
        pen.moveTo(middleX, up ? cell.y : endY);
        pen.arcTo(middleX, middleY, left ? cell.x : endX, middleY, Math.max(0, (cell.width - light - 1) / 2));
        pen.lineTo(left ? cell.x : endX, middleY);
        return pen.stroke();
    }
    const fillArms = (before: number, thickness: number): void => {
        const [nearX, nearY] = [x - before, y - before];
        if (up) pen.fillRect(nearX, cell.y, thickness, nearY + thickness - cell.y);
        if (down) pen.fillRect(nearX, nearY, thickness, endY - nearY);
        if (left) pen.fillRect(cell.x, nearY, nearX + thickness - cell.x, thickness);
        if (right) pen.fillRect(nearX, nearY, endX - nearX, thickness);
    };
    if (weights.includes("1")) return fillArms(0, light);
    if (weights.includes("2")) return fillArms(light >> 1, 2 * light);
    fillArms(light, 3 * light);
    pen.fillStyle = ground;
    fillArms(0, light);
}

/** Draws in the pen's colour. False if the character is one for a font. */
export function drawShape(pen: CanvasRenderingContext2D, cell: Box, text: string, ground: string): boolean {
    const code = text.length === 1 ? text.charCodeAt(0) : 0;
    const weights = arms[text];
    if (code >= 0x2800 && code <= 0x28ff) drawBraille(pen, cell, code - 0x2800);
    else if (code >= 0x2580 && code <= 0x259f) drawBlock(pen, cell, code);
    else if (weights) drawLines(pen, cell, weights, "╭╮╰╯".includes(text), ground);
    else return false;
    return true;
}
