// Saving a drawing as a picture file.

const STYLES = ["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linejoin", "fill-opacity", "stroke-opacity", "opacity", "font-family", "font-size", "font-weight", "text-anchor"];
const WIDTH = 1600;

export async function savePicture(drawing, name) {
  // A picture cannot reach the style sheet, so each shape takes its styles with it.
  const copy = drawing.cloneNode(true);
  const originals = drawing.querySelectorAll("*");
  copy.querySelectorAll("*").forEach((shape, index) => {
    const style = getComputedStyle(originals[index]);
    for (const property of STYLES) shape.setAttribute(property, style.getPropertyValue(property));
  });
  const { width, height } = drawing.viewBox.baseVal;
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: Math.round((WIDTH * height) / width) });
  copy.removeAttribute("style");
  copy.setAttribute("width", canvas.width);
  copy.setAttribute("height", canvas.height);
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" }));
  await image.decode();
  const pen = canvas.getContext("2d");
  pen.fillStyle = getComputedStyle(document.body).backgroundColor;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(image, 0, 0);
  URL.revokeObjectURL(image.src);
  const href = URL.createObjectURL(await new Promise((resolve) => canvas.toBlob(resolve)));
  Object.assign(document.createElement("a"), { href, download: `${name}.png` }).click();
}
