// Painting the operations of render/pixels/ops.py, which says what each one means.

/** The plain font and the bold one. */
export const FAMILIES = ["Fangkuai", "FangkuaiBold"];
const GLOW_STEPS = 16;

/** @type {Map<number, {w: number, h: number, ops: Op[], bitmap?: OffscreenCanvas}>} */
const sprites = new Map();
/** @type {Map<string, ImageBitmap>} */
export const pictures = new Map();

/** @type {Painters} */
const painters = {
  Rect(pen, [x, y, w, h, color, radius, stroke, fadeTo]) {
    pen.fillStyle = color;
    if (fadeTo) {
      const fade = pen.createLinearGradient(0, y, 0, y + h);
      fade.addColorStop(0, color);
      fade.addColorStop(1, fadeTo);
      pen.fillStyle = fade;
    }
    if (!radius && !stroke) return pen.fillRect(x, y, w, h);
    pen.beginPath();
    pen.roundRect(x, y, w, h, radius);
    if (stroke && Math.min(w, h) > 2 * stroke) {
      pen.roundRect(x + stroke, y + stroke, w - 2 * stroke, h - 2 * stroke, Math.max(0, radius - stroke));
    }
    pen.fill("evenodd");
  },

  Text(pen, [x, y, w, h, text, size, bold, color, align]) {
    pen.save();
    clip(pen, [x, y, w, h]);
    pen.font = `${size}px ${FAMILIES[+bold]}, sans-serif`;
    pen.fontKerning = "none"; // The layout adds up the widths of single characters.
    pen.fillStyle = color;
    const left = align && Math.round((w - pen.measureText(text).width) * align);
    pen.fillText(text, x + left, y + Math.round(size * BUILD.baseline));
    pen.restore();
  },

  Polygon(pen, [x, y, , , points, color, stroke]) {
    pen.beginPath();
    for (const [across, down] of points) pen.lineTo(x + across, y + down);
    pen.fillStyle = pen.strokeStyle = color;
    pen.lineCap = pen.lineJoin = "round";
    pen.lineWidth = stroke;
    stroke ? pen.stroke() : pen.fill();
  },

  Glow(pen, [x, y, w, h, color]) {
    const glow = pen.createRadialGradient(0, 0, 0, 0, 0, 1);
    const opacity = Number.parseInt(color.slice(7) || "ff", 16);
    for (let distance = 0; distance <= 1; distance += 1 / GLOW_STEPS) {
      const alpha = Math.round(opacity * (1 - distance ** 2) ** 2);
      glow.addColorStop(distance, color.slice(0, 7) + alpha.toString(16).padStart(2, "0"));
    }
    pen.fillStyle = glow;
    pen.setTransform(w / 2, 0, 0, h / 2, x + w / 2, y + h / 2);
    pen.fillRect(-1, -1, 2, 2);
    pen.resetTransform();
  },

  Picture(pen, [x, y, w, h, path, left, side]) {
    pen.drawImage(/** @type {ImageBitmap} */ (pictures.get(path)), left, 0, side, side, x, y, w, h);
  },

  Stamp(pen, [x, y, w, h, sprite, opacity, left, top]) {
    pen.globalAlpha = Math.min(1, Math.max(0, opacity));
    pen.drawImage(bitmapOf(sprite), left, top, w, h, x, y, w, h);
    pen.globalAlpha = 1;
  },
};

/** @param {Pen} pen @param {Box} box */
function clip(pen, box) {
  pen.beginPath();
  pen.rect(...box);
  pen.clip();
}

/** @param {Pen} pen @param {Op[]} ops */
function draw(pen, ops) {
  for (const [kind, fields] of ops) painters[kind](pen, /** @type {never} */ (fields));
}

/** @param {number} number */
function bitmapOf(number) {
  const sprite = sprites.get(number);
  if (!sprite) throw new Error(`sprite ${number} was never sent`);
  if (!sprite.bitmap) {
    sprite.bitmap = new OffscreenCanvas(sprite.w || 1, sprite.h || 1);
    draw(/** @type {Pen} */ (sprite.bitmap.getContext("2d")), sprite.ops);
  }
  return sprite.bitmap;
}

/** @param {number} number */
function release(number) {
  const sprite = sprites.get(number);
  if (sprite?.bitmap) {
    sprite.bitmap.width = 0; // Its pixels go now, and not whenever garbage is next collected.
    sprite.bitmap = undefined;
  }
}

/** After the browser has taken the canvases' memory away, each sprite must be drawn again. */
export function forgetBitmaps() {
  for (const number of sprites.keys()) release(number);
}

/** @param {Pen} pen @param {Frame} frame */
export function paint(pen, [patches, added, dropped]) {
  for (const [number, w, h, ops] of added) sprites.set(number, { w, h, ops });
  for (const [box, ops] of patches) {
    pen.save();
    clip(pen, box);
    draw(pen, ops);
    pen.restore();
  }
  for (const number of dropped) {
    release(number);
    sprites.delete(number);
  }
}
