// The spectrum's pane: gestures as frequencies for the editor, and the rings and notches on top.

import {Pane, drawTag} from './pane.js';

const PANE_SPECTRUM = 1;
const [PART_NONE, PART_STROKE] = [0, 4]; // As editor_part.
const [NOTCH_COLOUR, RING_COLOUR, LOCAL_COLOUR] = ['#62e6ff', '#9df58c', '#ffc857'];
const ROOM = 24; // Of the spectrum's width, for each notch. With less, bold outlines would hide it.

const ringColour = ({screen}) => (screen ? LOCAL_COLOUR : RING_COLOUR);

function outline(context, {x, y}, radius, colour, bold = true) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  for (const [style, width] of bold ? [['#00000090', 3.5], [colour, 1.5]] : [[`${colour}80`, 1]]) {
    context.strokeStyle = style;
    context.lineWidth = width;
    context.stroke();
  }
}

export class SpectrumPane extends Pane {
  constructor(app) {
    super(app, document.getElementById('spectrum'), PANE_SPECTRUM);
    this.cursor = {fx: 0, fy: 0}; // Where the keys aim.
    this.aiming = false;
    this.pointing = null; // Where a click would paint.
    this.canvas.addEventListener('focus', () => this.aim(this.canvas.matches(':focus-visible')));
    this.canvas.addEventListener('blur', () => {
      this.hover(null);
      this.aim(false);
    });
  }

  /** It is square whatever the picture's shape, which keeps its rings round. */
  show({width, height}) {
    const side = Math.max(width, height);
    super.show({width: side, height: side});
  }

  /** The arguments that the editor takes for a place: fx, fy and the reach. */
  frequency(at) {
    const {x, y, width} = this.place;
    return [(at.x - x) / width - 0.5, (at.y - y) / width - 0.5, at.reach / width];
  }

  point(fx, fy) {
    const {x, y, width} = this.place;
    return {x: x + (fx + 0.5) * width, y: y + (fy + 0.5) * width};
  }

  covers(at) {
    const [fx, fy] = this.frequency(at);
    return Math.max(Math.abs(fx), Math.abs(fy)) <= 0.5;
  }

  partAt(at) {
    const {runtime} = this.app;
    return this.covers(at) ? runtime.call('page_part_at', ...this.frequency(at)) : PART_NONE;
  }

  take(at) {
    if (this.partAt(at) === PART_NONE) {
      return false;
    }
    this.app.change('page_press', ...this.frequency(at));
    return true;
  }

  drag(at) {
    this.pointing = this.pointing && at;
    this.app.change('page_drag', ...this.frequency(at));
  }

  letGo(completed) {
    this.app.change(completed ? 'page_commit' : 'page_cancel');
  }

  tap(at) {
    const [fx, fy, reach] = this.frequency(at);
    if (this.covers(at)) {
      this.app.edit('page_place_notch', fx, fy, at.exact ? 0 : reach + 9 / this.place.width);
    }
  }

  hover(at) {
    const inside = at && this.covers(at);
    const part = inside ? this.partAt(at) : PART_NONE;
    const grips = part !== PART_NONE && part !== PART_STROKE;
    this.canvas.style.cursor = inside ? (grips ? 'grab' : 'crosshair') : '';
    document.getElementById('readout').textContent =
      inside ? this.app.runtime.text('page_readout', ...this.frequency(at).slice(0, 2)) : '';
    if (this.pointing || part === PART_STROKE) {
      this.pointing = part === PART_STROKE ? at : null;
      this.app.redraw();
    }
  }

  // ---- The keyboard's cursor ----

  aim(aiming) {
    this.aiming = aiming;
    this.app.redraw();
  }

  get aimedAt() {
    return {...this.point(this.cursor.fx, this.cursor.fy), reach: 6};
  }

  nudge(dx, dy) {
    const move = (f, shift) => Math.min(Math.max(f + shift / this.place.width, -0.499), 0.499);
    this.cursor = {fx: move(this.cursor.fx, dx), fy: move(this.cursor.fy, dy)};
    const {x, y} = this.aimedAt;
    const beyond = (at, length) => Math.max(20 - at, 0) + Math.min(length - 20 - at, 0);
    this.pan(beyond(x, this.canvas.clientWidth), beyond(y, this.canvas.clientHeight));
    this.hover(this.aimedAt);
    this.aim(true);
  }

  enter(exact) {
    const at = {...this.aimedAt, exact};
    if (this.take(at)) {
      this.letGo(true);
    } else {
      this.tap(at);
    }
    this.aim(true);
  }

  // ---- Drawing ----

  overlay(context) {
    const {recipe, selected, radius} = this.app.state;
    const {place} = this;
    context.save();
    context.beginPath();
    context.rect(place.x, place.y, place.width, place.height);
    context.clip();
    this.drawScales(context);
    (recipe.bands || []).forEach((band) => this.drawPattern(context, band, band.spread, 'band'));
    (recipe.lines || []).forEach((lines) => this.drawPattern(context, lines, 0, 'lines'));
    recipe.notches.forEach((notch, index) => {
      const colour = notch.screen ? LOCAL_COLOUR : NOTCH_COLOUR;
      this.drawPair(context, notch, notch.radius, index === selected ? '#ffffff' : colour,
        index === selected || recipe.notches.length * ROOM <= place.width);
    });
    recipe.passes.forEach((pass) =>
      outline(context, this.point(0, 0), pass.cutoff * place.width, ringColour(pass)));
    if (this.pointing) {
      outline(context, this.pointing, radius * place.width, '#ffffff');
    }
    if (this.aiming) {
      const {x, y} = this.aimedAt;
      context.fillStyle = '#fff';
      [-14, 5].forEach((start) => {
        context.fillRect(x + start, y - 1, 9, 2);
        context.fillRect(x - 1, y + start, 2, 9);
      });
    }
    context.restore();
    recipe.passes.forEach((pass) => this.nameRing(context, pass)); // Wider than a small spectrum.
  }

  /** A circle and its mirror image, large enough to see. Returns its radius in pixels. */
  drawPair(context, {fx, fy}, radius, colour, bold = true) {
    const pixels = Math.max(radius * this.place.width, bold ? 6 : 3);
    for (const side of [1, -1]) {
      outline(context, this.point(side * fx, side * fy), pixels, colour, bold);
    }
    return pixels;
  }

  drawPattern(context, at, radius, name) {
    const {x, y} = this.point(at.fx, at.fy);
    const below = this.drawPair(context, at, radius, LOCAL_COLOUR) + 14;
    drawTag(context, name, x, y + below, 0.5, LOCAL_COLOUR);
  }

  nameRing(context, pass) {
    const {kind, cutoff, screen} = pass;
    const centre = this.point(0, 0);
    const radius = cutoff * this.place.width;
    const text = `${kind.replace('pass', '-pass')} ${cutoff.toPrecision(2)}`;
    drawTag(context, screen ? `screen ${screen}: ${text}` : text, centre.x,
      centre.y + (kind === 'lowpass' ? -1 : 1) * (radius + 15), 0.5, ringColour(pass));
  }

  /** Frequencies along the bottom and the left, at a round step. */
  drawScales(context) {
    const {x, y, width} = this.place;
    const least = Math.min(56 / width, 0.2);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * [2, 5, 10].find((multiple) => least <= multiple * power);
    const left = Math.max(x, 0);
    const bottom = Math.min(y + width, this.canvas.clientHeight);
    const last = Math.ceil(0.5 / step) - 1;
    context.fillStyle = '#ffffffc0';
    for (let i = -last; i <= last; i++) {
      const at = this.point(i * step, i * step);
      const text = `${Number((i * step).toPrecision(6))}`.replace('-', '−');
      if (at.x > left + 20 && at.x < this.canvas.clientWidth) {
        context.textAlign = 'center';
        context.fillRect(at.x - 0.5, bottom - 4, 1, 4);
        context.fillText(text, at.x, bottom - 12);
      }
      if (at.y > 0 && at.y < bottom - 22) {
        context.textAlign = 'left';
        context.fillRect(left, at.y - 0.5, 4, 1);
        context.fillText(text, left + 7, at.y);
      }
    }
  }
}
