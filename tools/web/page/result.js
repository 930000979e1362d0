// The result's pane, and the line between before and after.

import {Pane, drawTag} from './pane.js';

const PANE_RESULT = 2;
const SPLIT = 1; // As paint_comparison.

export class ResultPane extends Pane {
  constructor(app) {
    super(app, document.getElementById('result'), PANE_RESULT);
    this.comparison = 0;
    this.split = 0.5; // A fraction of the pane's width.
  }

  get splitX() {
    return this.split * this.canvas.clientWidth;
  }

  take(at) {
    return this.comparison === SPLIT && Math.abs(at.x - this.splitX) <= 2 * at.reach;
  }

  drag(at) {
    this.split = Math.min(Math.max(at.x / this.canvas.clientWidth, 0.02), 0.98);
    this.app.redraw();
  }

  letGo() {}

  hover(at) {
    this.canvas.style.cursor = at && this.take(at) ? 'ew-resize' : (this.zoom > 1 ? 'grab' : '');
  }

  nudge(dx, dy) {
    if (this.comparison === SPLIT && dx !== 0) {
      this.drag({x: this.splitX + 2 * dx});
    } else {
      this.pan(-4 * dx, -4 * dy);
    }
  }

  draw() {
    super.draw(this.comparison, this.split);
  }

  overlay(context) {
    if (this.comparison !== SPLIT) {
      return;
    }
    const x = Math.round(this.splitX);
    const top = Math.max(this.place.y, 0);
    context.fillStyle = '#fff';
    context.fillRect(x - 1, top, 2, this.place.height);
    context.fillRect(x - 4, this.middle.y - 18, 8, 36);
    drawTag(context, 'before', x - 8, top + 18, 1, '#fff');
    drawTag(context, 'after', x + 8, top + 18, 0, '#fff');
  }
}
