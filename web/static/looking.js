// Having a picture read that belongs to no match.

import { api, form } from "./api.js";
import { CAMERA, button, fileButton, icon } from "./dom.js";

/** A button for the phone's own camera, and one for the table's if it has one. Each hands `seen` a look. */
export function lookButtons(table, label, seen) {
  const look = async (photo) => seen(await api("POST", "/looks", form({ photo })));
  return [
    table.cameras.length > 0 && button("Use the table's camera", () => look(), "grow"),
    fileButton([icon("camera"), label], CAMERA, look, "primary.grow"),
  ];
}

/** Where a pointer event is on an element, in shares of its width and height. */
export function shareOf(event, node) {
  const { left, top, width, height } = node.getBoundingClientRect();
  return [(event.clientX - left) / width, (event.clientY - top) / height].map((share) => Math.min(1, Math.max(0, share)));
}
