// A canvas that shows content which can be zoomed and panned, by mouse, finger or pen. Lengths are
// CSS pixels. A subclass says what else a press may take hold of, and what is drawn on top.

const MOST_MAGNIFICATION = 48;
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export class Pane {
  /** `index` is the pane's view_pane. */
  constructor(app, element, index) {
    this.app = app;
    this.index = index;
    this.canvas = element.querySelector('canvas');
    this.zoomButton = element.querySelector('.zoom');
    this.pointers = new Map(); // Those that are down, and where.
    this.gesture = null; // 'tap' until it moves, then 'pan'; or 'hold'.
    this.show({width: 1, height: 1});

    const listen = (type, handle, options) => this.canvas.addEventListener(
      type, (event) => app.attempt(() => handle.call(this, event)), options);
    listen('pointerdown', this.pointerDown);
    listen('pointermove', this.pointerMove);
    // A pointer is forgotten even while the page is busy, or it would seem to stay down for good.
    for (const type of ['pointerup', 'pointercancel']) {
      this.canvas.addEventListener(type, (event) => this.pointerUp(event));
    }
    listen('pointerleave', () => this.hover(null));
    listen('wheel', this.wheel, {passive: false});
    listen('keydown', this.keyDown);
    listen('contextmenu', (event) => event.preventDefault());
    this.zoomButton.addEventListener('click', () => this.toggleFit());
    const enlarge = element.querySelector('.enlarge');
    enlarge.addEventListener('click', () => {
      enlarge.setAttribute('aria-pressed', enlarge.getAttribute('aria-pressed') !== 'true');
    });
    new ResizeObserver(() => app.redraw()).observe(this.canvas);
  }

  // ---- The camera ----

  /** Fits content of this size, in its own pixels. */
  show(size) {
    this.size = size;
    this.zoom = 1;
    this.centre = {x: 0.5, y: 0.5}; // The fraction of the content that is in the middle.
  }

  get fittedScale() {
    return Math.min(this.canvas.clientWidth / this.size.width,
      this.canvas.clientHeight / this.size.height);
  }

  /** The rectangle that the whole content covers. */
  get place() {
    const scale = this.zoom * this.fittedScale;
    const [width, height] = [scale * this.size.width, scale * this.size.height];
    return {
      x: this.canvas.clientWidth / 2 - this.centre.x * width,
      y: this.canvas.clientHeight / 2 - this.centre.y * height,
      width,
      height,
    };
  }

  get middle() {
    return {x: this.canvas.clientWidth / 2, y: this.canvas.clientHeight / 2};
  }

  /** No edge of the content comes further in than it must. */
  pan(dx, dy) {
    const {width, height} = this.place;
    const move = (centre, shift, length, half) => {
      const margin = Math.min(half / length, 0.5);
      return clamp(centre - shift / length, margin, 1 - margin);
    };
    this.centre = {
      x: move(this.centre.x, dx, width, this.middle.x),
      y: move(this.centre.y, dy, height, this.middle.y),
    };
    this.app.redraw();
  }

  zoomBy(factor, anchor = this.middle) {
    const actual = 1 / this.fittedScale;
    const zoom = clamp(this.zoom * factor, Math.min(1, actual),
      Math.max(1, MOST_MAGNIFICATION * actual));
    const growth = zoom / this.zoom - 1;
    this.zoom = zoom;
    this.pan((this.middle.x - anchor.x) * growth, (this.middle.y - anchor.y) * growth);
  }

  toggleFit() {
    this.zoomBy(this.zoom === 1 ? 1 / this.fittedScale : 1 / this.zoom);
    this.zoom = Math.abs(this.zoom - 1) < 1e-9 ? 1 : this.zoom;
  }

  // ---- Gestures ----

  /** Where an event happened, and how far from there a fingertip or a cursor reaches. */
  locate(event) {
    const box = this.canvas.getBoundingClientRect();
    const reach = event.pointerType === 'touch' ? 14 : 6;
    return {x: event.clientX - box.left, y: event.clientY - box.top, reach, exact: event.shiftKey};
  }

  pointerDown(event) {
    const at = this.locate(event);
    this.canvas.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, at);
    if (this.pointers.size > 1 || event.button !== 0) {
      this.abandon();
    } else {
      this.gesture = this.take(at) ? 'hold' : 'tap';
    }
  }

  /** Takes back what a held thing did. Whatever is still down goes on to pan. */
  abandon() {
    if (this.gesture === 'hold') {
      this.letGo(false);
    }
    this.gesture = this.pointers.size > 0 ? 'pan' : null;
  }

  pointerMove(event) {
    const at = this.locate(event);
    const last = this.pointers.get(event.pointerId);
    if (!last) {
      this.hover(at);
      return;
    }
    if (this.gesture === 'tap' && Math.hypot(at.x - last.x, at.y - last.y) < at.reach * 0.7) {
      return;
    }
    this.pointers.set(event.pointerId, at);
    if (this.gesture === 'hold') {
      this.drag(at);
      return;
    }
    this.gesture = 'pan';
    const other = [...this.pointers.values()].find((pointer) => pointer !== at);
    if (other) {
      const apart = (pointer) => Math.max(Math.hypot(pointer.x - other.x, pointer.y - other.y), 1);
      this.zoomBy(apart(at) / apart(last), {x: (last.x + other.x) / 2, y: (last.y + other.y) / 2});
    }
    this.pan((at.x - last.x) / this.pointers.size, (at.y - last.y) / this.pointers.size);
  }

  pointerUp(event) {
    const {gesture} = this;
    const completed = event.type === 'pointerup';
    if (!this.pointers.delete(event.pointerId) || this.pointers.size > 0) {
      return;
    }
    this.gesture = null;
    if (gesture === 'hold') {
      this.app.attempt(() => this.letGo(completed));
    } else if (gesture === 'tap' && completed) {
      this.app.attempt(() => this.tap(this.locate(event)));
    }
  }

  wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 40);
    // A touchpad's pinch arrives as a wheel with Ctrl, in small steps.
    this.zoomBy(Math.exp(-clamp(pixels * (event.ctrlKey ? 5 : 1), -200, 200) / 450),
      this.locate(event));
  }

  keyDown(event) {
    const arrow =
      {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]}[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) {
      return;
    }
    if (arrow) {
      const step = event.shiftKey ? 1 : 10;
      this.nudge(step * arrow[0], step * arrow[1]);
    } else if (event.key === 'Enter' || event.key === ' ') {
      this.enter(event.shiftKey);
    } else {
      return;
    }
    event.preventDefault();
  }

  // ---- For a subclass ----

  /** Whether a press takes hold of something, which `drag` then moves until `letGo`. */
  take() {
    return false;
  }

  tap() {}

  enter() {}

  // ---- Drawing ----

  draw(comparison = 0, split = 0) {
    const {canvas} = this;
    const ratio = Math.min(devicePixelRatio, 2); // More would cost fill, and show nothing new.
    const [width, height] =
      [canvas.clientWidth, canvas.clientHeight].map((length) => Math.round(length * ratio));
    if (width === 0 || height === 0) {
      return;
    }
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, {width, height});
    }
    const {runtime} = this.app;
    const source = runtime.gl.canvas;
    if (source.width < width || source.height < height) {
      source.width = Math.max(source.width, width);
      source.height = Math.max(source.height, height);
    }
    const {place} = this;
    runtime.check('page_paint', this.index, width, height, ratio * place.x, ratio * place.y,
      ratio * place.width, ratio * place.height, comparison, Math.round(split * width));

    const context = canvas.getContext('2d');
    context.resetTransform();
    context.drawImage(source, 0, source.height - height, width, height, 0, 0, width, height);
    context.scale(ratio, ratio);
    context.font = '12px system-ui, sans-serif';
    context.textBaseline = 'middle';
    this.overlay(context);
    this.zoomButton.textContent = `${Math.round(100 * this.zoom * this.fittedScale)}%`;
  }
}

/** Words on a dark ground. At x lies their left edge if `side` is 0, and their right if 1. */
export function drawTag(context, text, x, y, side, colour) {
  const width = context.measureText(text).width + 12;
  context.fillStyle = '#000000b0';
  context.fillRect(x - side * width, y - 10, width, 20);
  context.fillStyle = colour;
  context.textAlign = 'left';
  context.fillText(text, x - side * width + 6, y + 1);
}
