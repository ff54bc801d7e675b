// Tells a browser that cannot run the pages so. It is no module, and is written for the oldest of them.

// Safari gained both in 15.4, and Chrome the second in 108.
if (!("findLast" in Array.prototype && CSS.supports("height", "1dvh"))) {
  document.body.innerHTML =
    '<main class="narrow"><h1>Icewatch</h1><p class="card" role="alert">This browser is too old for Icewatch. ' +
    "It needs iOS 15.4, Chrome 108 or Firefox 104, or later. Update it, or use another phone.</p></main>";
}
