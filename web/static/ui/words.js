// @ts-check
// Numbers as people read them.

/**
 * In megabytes, as the server's notices and settings are, unless it is less than a tenth of one.
 * @param {number} bytes
 */
export function size(bytes) {
  if (bytes > 0 && bytes < 1e5) return `${Math.ceil(bytes / 1e3)}\u00a0KB`;
  return `${(bytes / 1e6).toLocaleString("en", { maximumFractionDigits: bytes < 1e7 ? 1 : 0 })}\u00a0MB`;
}

/**
 * @param {number} count
 * @param {string} noun One whose plural ends in s.
 */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
