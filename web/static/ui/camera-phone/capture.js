// @ts-check
// This phone's camera, and the three kinds of picture that the server asks for.

/** @typedef {import("api-answers").CameraOrders["wanted"]} Kind */
/** @typedef {{ kind: Kind, photo: Blob }} Shot */

const VIDEO = { facingMode: { ideal: "environment" }, width: 2560, height: 1920, frameRate: 15 };
const PREVIEW_PIXELS = 288 * 216;
/** More would be slower to read, and no better. */
const MOST_PIXELS = 2560 * 1920;
/** A photo is slower than a frame and may click, so it must have this many times the pixels. */
const WORTH_A_PHOTO = 1.5;
const PHOTO_MS = 4000;

/** The browser will go on only in answer to a tap. */
export class NeedsTap extends Error {}

/**
 * The middle of `source`, as much as fits, at the canvas's new size.
 * @param {HTMLCanvasElement} canvas
 * @param {CanvasImageSource} source
 * @param {{ width: number, height: number }} whole
 * @param {number} mostPixels
 */
function draw(canvas, source, whole, mostPixels, shape = whole.width / whole.height) {
  const width = Math.min(whole.width, whole.height * shape);
  const height = width / shape;
  const scale = Math.min(1, Math.sqrt(mostPixels / (width * height)));
  const size = { width: Math.round(width * scale), height: Math.round(height * scale) };
  // Setting a size allocates the canvas again, even if it is the same.
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  pen.imageSmoothingQuality = "high";
  const [left, top] = [(whole.width - width) / 2, (whole.height - height) / 2];
  pen.drawImage(source, left, top, width, height, 0, 0, size.width, size.height);
  return canvas;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number} quality
 * @returns {Promise<Blob>}
 */
const jpeg = (canvas, quality) =>
  new Promise((resolve, reject) => {
    const failed = new Error("This phone has too little memory for the picture. Close other pages and apps.");
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(failed)), "image/jpeg", quality);
  });

export class Capture {
  /** @type {MediaStreamTrack | undefined} */
  #track;
  #frame = document.createElement("canvas");
  #preview = document.createElement("canvas");
  #photo = document.createElement("canvas");

  /** @param {HTMLVideoElement} video */
  constructor(video) {
    this.video = video;
  }

  /** Opens the camera if it is not running, as after a call or another app has had it. */
  async open() {
    try {
      if (this.#track?.readyState !== "live") {
        const stream = await navigator.mediaDevices.getUserMedia({ video: VIDEO });
        [this.#track] = stream.getVideoTracks();
        this.video.srcObject = stream;
      }
      if (this.video.paused) await this.video.play();
    } catch (error) {
      if (error instanceof DOMException && error.name === "NotAllowedError") {
        throw new NeedsTap(
          "This page needs the camera. Allow it when asked, or in the browser's settings for this site.",
        );
      }
      throw new Error("The camera cannot be opened. Close any other app that is using it.");
    }
    // A frozen picture would pass for a table at rest.
    if (this.#track?.muted || !this.video.videoWidth) throw new Error("The camera is giving no picture.");
  }

  close() {
    this.#track?.stop();
  }

  /**
   * @param {Kind} kind
   * @returns {Promise<Shot>}
   */
  async take(kind) {
    if (kind === "preview") {
      draw(this.#frame, this.video, { width: this.video.videoWidth, height: this.video.videoHeight }, MOST_PIXELS);
      return { kind, photo: await jpeg(draw(this.#preview, this.#frame, this.#frame, PREVIEW_PIXELS), 0.7) };
    }
    const late = new Promise((resolve) => setTimeout(resolve, PHOTO_MS, false));
    if (kind === "photo" && (await Promise.race([this.#takePhoto().catch(() => false), late]))) {
      return { kind, photo: await jpeg(this.#photo, 0.9) };
    }
    return { kind: "frame", photo: await jpeg(this.#frame, 0.9) };
  }

  /** Whether one was taken that is sharper than the frame. iPhones cannot before iOS 18.4. */
  async #takePhoto() {
    const { width, height } = this.#frame;
    const worthwhile = WORTH_A_PHOTO * width * height;
    if (!this.#track || !("ImageCapture" in window) || worthwhile > MOST_PIXELS) return false;
    const camera = new ImageCapture(this.#track);
    const { imageWidth, imageHeight } = await camera.getPhotoCapabilities();
    if (!imageWidth?.max || !imageHeight?.max || imageWidth.max * imageHeight.max < worthwhile) return false;
    const photo = await createImageBitmap(await camera.takePhoto({ imageWidth: Math.min(imageWidth.max, 4096) }));
    draw(this.#photo, photo, photo, MOST_PIXELS, width / height);
    photo.close();
    return this.#photo.width * this.#photo.height >= worthwhile;
  }
}
