// @ts-check
// The position on the screen as a picture file: whose turn it is, the table, and the bank and all else beside it.

/** @import { MatchView } from "api-answers" */

const [WIDTH, MARGIN, HEADING] = [1600, 40, 170];
const STYLES = `fill stroke stroke-width stroke-dasharray stroke-linejoin stroke-linecap fill-opacity stroke-opacity
  opacity font-family font-size font-weight text-anchor`.split(/\s+/);

/**
 * A picture cannot reach the style sheet, so each shape takes its styles with it.
 * @param {SVGSVGElement} drawing
 * @param {number} width
 * @param {number} height
 */
async function imageOf(drawing, width, height) {
  const copy = /** @type {SVGSVGElement} */ (drawing.cloneNode(true));
  const shapes = copy.querySelectorAll("*");
  drawing.querySelectorAll("*").forEach((original, index) => {
    const style = getComputedStyle(original);
    for (const property of STYLES) shapes[index]?.setAttribute(property, style.getPropertyValue(property));
  });
  for (const node of [copy, ...shapes]) node.removeAttribute("style");
  copy.setAttribute("width", `${width}`);
  copy.setAttribute("height", `${height}`);
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" }));
  await image.decode();
  URL.revokeObjectURL(image.src);
  return image;
}

/**
 * A label that is too long for its box has a line for each word.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {DOMRect} box
 */
function write(pen, text, { x, y, width, height }) {
  const lines = pen.measureText(text).width > 1.1 * width ? text.split(" ") : [text];
  for (const [index, line] of lines.entries()) pen.fillText(line, x, y + (height * (index + 0.5)) / lines.length);
}

/**
 * Copy the drawings and words of a part of the page, as they lie there.
 * @param {CanvasRenderingContext2D} pen
 * @param {Element} part
 * @param {number} top
 * @param {number} scale
 */
async function paint(pen, part, top, scale) {
  const whole = part.getBoundingClientRect();
  for (const node of part.querySelectorAll("svg, small, .counter")) {
    const [box, style] = [node.getBoundingClientRect(), getComputedStyle(node)];
    const [x, y] = [MARGIN + (box.left - whole.left) * scale, top + (box.top - whole.top) * scale];
    const [width, height] = [box.width * scale, box.height * scale];
    if (!width || style.visibility === "hidden") continue;
    pen.globalAlpha = Number(getComputedStyle(node.parentElement ?? node).opacity);
    pen.fillStyle = node.matches(".counter") ? style.backgroundColor : style.color;
    pen.font = `${Number.parseFloat(style.fontSize) * scale}px ${style.fontFamily}`;
    if (node instanceof SVGSVGElement) pen.drawImage(await imageOf(node, width, height), x, y);
    else if (node.matches("small")) write(pen, node.textContent ?? "", new DOMRect(x, y, width, height));
    else pen.fill(new Path2D(`M${x} ${y + height / 2}a1 1 0 0 0 ${width} 0a1 1 0 0 0 ${-width} 0`));
  }
}

/**
 * @param {MatchView} view
 * @param {string} name
 */
export async function savePicture({ game, status }, name) {
  const parts = [...document.querySelectorAll("main .felt, main .trays, main .tray.dice")];
  const boxes = parts.map((part) => part.getBoundingClientRect());
  const widest = Math.max(...boxes.map((box) => box.width));
  const scale = (WIDTH - 2 * MARGIN) / widest;
  const heights = boxes.map((box) => box.height && box.height * scale + MARGIN);
  const height = Math.round(heights.reduce((sum, each) => sum + each, HEADING));
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height });
  const [pen, page] = [canvas.getContext("2d"), getComputedStyle(document.body)];
  if (!pen) throw new Error("This browser cannot make pictures.");
  pen.fillStyle = page.getPropertyValue("--card");
  pen.fillRect(0, 0, WIDTH, height);
  Object.assign(pen, { fillStyle: page.color, font: `bold 72px ${page.fontFamily}`, textBaseline: "middle" });
  pen.fillText(`${game.name}: ${status}`, MARGIN, HEADING / 2, WIDTH - 2 * MARGIN);
  let top = HEADING;
  for (const [index, part] of parts.entries()) {
    await paint(pen, part, top, scale);
    top += heights[index] ?? 0;
  }
  const href = URL.createObjectURL(
    await new Promise((resolve) => canvas.toBlob((blob) => resolve(blob ?? new Blob()))),
  );
  Object.assign(document.createElement("a"), { href, download: `${name}.png` }).click();
}
