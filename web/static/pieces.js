// Pieces, for the pages that are not made of components.

import { element } from "./ui/html.js";
import { stackFigure as figure } from "./ui/table/figures.js";

export { boxOf } from "./ui/table/geometry.js";
export { COLOURS, SIZES, pieceName, stackName } from "./ui/table/names.js";

export const stackFigure = (stack, plain, scale) => element(figure(stack, { plain, scale }));
