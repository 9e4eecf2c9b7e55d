"use strict";

// Times are seconds from 1970, as the clock read, or in a relative timeline from the start of day 0.
const DAY = 86400, YEAR = 365.2425 * DAY;
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

const isExact = (row) => row.low !== null && row.high !== null && row.high - row.low <= DAY;

/** The first and last instants that are known of a row, or null if it is undated. */
function extent(row) {
  const known = [row.low, row.high, row.until].filter((instant) => instant !== null);
  return known.length ? [Math.min(...known), Math.max(...known)] : null;
}

function monthStart(index) {
  return new Date(0).setUTCFullYear(Math.floor(index / 12), ((index % 12) + 12) % 12) / 1000;
}

/** Round dates between two instants, at least `gap` seconds apart, each with its label. */
function* ticks(from, to, gap) {
  const fixed = [60, 300, 900, 3600, 3 * 3600, 6 * 3600, DAY, 2 * DAY, 7 * DAY, 14 * DAY];
  const seconds = fixed.find((step) => step >= gap);
  if (seconds) {
    for (let at = Math.ceil(from / seconds) * seconds; at < to; at += seconds) {
      const date = new Date(at * 1000);
      const day = `${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]}`;
      yield [at, `${day} ${seconds < DAY ? date.toISOString().slice(-13, -8) : date.getUTCFullYear()}`];
    }
    return;
  }
  const years = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000, 50000].map((n) => 12 * n);
  const months = [1, 3, 6, ...years].find((step) => (step * YEAR) / 12 >= gap) ?? years.at(-1);
  let index = Math.floor(((from / YEAR + 1970) * 12) / months) * months;
  for (; monthStart(index) < to; index += months) {
    const year = Math.floor(index / 12), name = year > 0 ? `${year}` : `${1 - year} BC`;
    yield [monthStart(index), months < 12 ? `${MONTHS[index - 12 * year]} ${name}` : name];
  }
}

/** Like `ticks`, for a relative timeline. */
function* getDayTicks(from, to, gap) {
  const days = [1, 2, 7, 14, 30, 100, 365].find((count) => count * DAY >= gap) ?? 10 ** Math.ceil(Math.log10(gap / DAY));
  for (let day = Math.ceil(from / DAY / days) * days; day * DAY < to; day += days) yield [day * DAY, `day ${day}`];
}

/** The zoomable axis. Rows get lanes as far as there is room, and all count in the strip below. */
class Axis {
  static LANE = 19;
  static FOOT = 42;

  constructor(canvas, onChoose, onDraw, getTicks) {
    Object.assign(this, { canvas, onDraw, getTicks, rows: [], marks: [], chosen: null, from: 0, to: YEAR });
    this.pen = canvas.getContext("2d");
    new ResizeObserver(() => this.redraw()).observe(canvas);
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.pan(event.deltaX / this.width);
      else this.zoom(Math.exp(event.deltaY / 400), event.offsetX / this.width);
    }, { passive: false });
    canvas.addEventListener("keydown", (event) => this.press(event));
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.dragged = 0;
    });
    canvas.addEventListener("pointermove", (event) => {
      if (event.buttons) {
        this.dragged += Math.abs(event.movementX);
        this.pan(-event.movementX / this.width);
      }
      const row = this.rowAt(event);
      canvas.title = row ? `${row.date}: ${row.what}` : "";
      canvas.style.cursor = row ? "pointer" : "";
    });
    canvas.addEventListener("click", (event) => {
      const row = this.dragged < 4 && this.rowAt(event);
      if (row) onChoose(row);
    });
  }

  get width() { return this.canvas.clientWidth; }

  show(rows) {
    // What matters most gets a lane first.
    const weight = (row) => 8 * row.key + 4 * !!row.against.length + 2 * (row.accounts.length > 1) + isExact(row);
    this.rows = rows.filter((row) => row.extent).sort((a, b) => weight(b) - weight(a));
    this.fit();
  }

  fit() {
    const first = this.rows.reduce((least, row) => Math.min(least, row.extent[0]), Infinity);
    const last = this.rows.reduce((most, row) => Math.max(most, row.extent[1]), -Infinity);
    const room = Math.max(last - first, 7 * DAY);
    if (this.rows.length) this.view(first - 0.04 * room, first + 1.16 * room);
    else this.redraw();
  }

  choose(row) {
    this.chosen = row;
    const [first, last] = row?.extent ?? [], half = (this.to - this.from) / 2;
    if (last < this.from || first > this.to) this.view(first - half, first + half);
    this.redraw();
  }

  /** Zooms around a share of the width, or else around the chosen row. */
  zoom(factor, share) {
    const length = this.to - this.from, own = (this.chosen?.extent?.[0] - this.from) / length;
    share ??= own > 0 && own < 1 ? own : 0.5;
    const next = Math.min(Math.max(length * factor, 1800), 100000 * YEAR);
    const at = this.from + length * share;
    this.view(at - next * share, at + next * (1 - share));
  }

  pan(share) {
    const step = (this.to - this.from) * share;
    this.view(this.from + step, this.to + step);
  }

  view(from, to) {
    Object.assign(this, { from, to });
    this.redraw();
  }

  press(event) {
    const action = {
      "+": () => this.zoom(0.5), "=": () => this.zoom(0.5), "-": () => this.zoom(2),
      0: () => this.fit(), ArrowLeft: () => this.pan(-0.2), ArrowRight: () => this.pan(0.2),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  rowAt({ offsetX: x, offsetY: y }) {
    const hit = (mark) => x >= mark.left && x <= mark.right && Math.abs(y - mark.y) < Axis.LANE / 2;
    return this.marks.find(hit)?.row;
  }

  redraw() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.draw();
    });
  }

  draw() {
    const { canvas, pen, width } = this, height = canvas.clientHeight;
    if (!width) return;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { font: "12px system-ui, sans-serif", textBaseline: "middle" });
    const x = (instant) => ((instant - this.from) / (this.to - this.from)) * width;
    const gap = ((this.to - this.from) * 100) / width;
    for (const [at, label] of this.rows.length ? this.getTicks(this.from, this.to, gap) : []) {
      pen.fillStyle = "#e6e9ef";
      pen.fillRect(Math.round(x(at)), 0, 1, height);
      pen.fillStyle = "#566070";
      pen.fillText(label, x(at) + 4, height - 9);
    }
    const visible = this.rows.filter((row) => row.extent[1] >= this.from && row.extent[0] <= this.to);
    this.drawCounts(visible.map((row) => x(row.extent[0])), height - 19);
    this.marks = this.place(visible, x, Math.floor((height - Axis.FOOT) / Axis.LANE));
    this.marks.forEach((mark) => this.drawMark(mark));
    this.onDraw(this.marks.length, visible.length);
  }

  drawCounts(places, base) {
    const bins = new Map();
    for (const bin of places.map((x) => Math.floor(x / 5))) bins.set(bin, (bins.get(bin) ?? 0) + 1);
    const most = Math.max(4, ...bins.values());
    this.pen.fillStyle = "#9aa3b0";
    for (const [bin, count] of bins) this.pen.fillRect(bin * 5, base, 4, -2 - (18 * count) / most);
  }

  place(rows, x, count) {
    const lanes = Array.from({ length: count }, () => []), width = this.width;
    const inSight = (instant) => Math.min(Math.max(x(instant), -80), width + 80);
    const ordered = rows.includes(this.chosen) ? new Set([this.chosen, ...rows]) : rows;
    for (const row of ordered) {
      let [start, end] = row.extent.map(inSight);
      if (row.low === null) start -= 60;
      else if (row.high === null) end += 60;
      const label = (row.inferred ? "* " : "") + (row.what.length > 34 ? `${row.what.slice(0, 32)}…` : row.what);
      const room = 6.8 * label.length + 14;
      // A label goes after its mark, or else before it.
      const after = end + room < width || start < room;
      const [left, right] = after ? [start - 6, end + room] : [start - room, end + 6];
      const lane = lanes.findIndex((own) => own.every((m) => m.right < left || m.left > right));
      const y = 6 + (lane + 0.5) * Axis.LANE;
      lanes[lane]?.push({ row, start, end, left, right, y, label, after, started: inSight(row.high) });
    }
    return lanes.flat();
  }

  drawMark({ row, start, end, left, right, y, label, after, started }) {
    const pen = this.pen, color = row.against.length ? "#b3261e" : "#1f5fa8";
    if (row === this.chosen) {
      pen.fillStyle = "#fff0b3";
      pen.fillRect(left, y - 9, right - left, 18);
    }
    pen.fillStyle = pen.strokeStyle = color;
    if (row.low === null || row.high === null) {
      const fade = pen.createLinearGradient(start, 0, end, 0);
      fade.addColorStop(row.low === null ? 0 : 1, `${color}00`);
      fade.addColorStop(row.low === null ? 1 : 0, `${color}b0`);
      pen.fillStyle = fade;
      pen.fillRect(start, y - 4, end - start, 8);
    } else {
      if (row.until !== null) pen.fillRect(started, y - 2, end - started, 4);
      if (isExact(row)) this.drawDay(start, started, y, row.status === "actual");
      else this.drawHatched(start, Math.max(started, start + 8), y);
    }
    pen.fillStyle = row.status === "actual" ? "#1c2430" : "#566070";
    pen.textAlign = after ? "left" : "right";
    pen.fillText(label, after ? end + 10 : start - 10, y, 6.8 * label.length);
  }

  /** A dot that widens with the zoom. It is hollow for what is not told as a fact. */
  drawDay(start, end, y, filled) {
    const width = Math.max(end - start, 8);
    this.pen.beginPath();
    this.pen.roundRect((start + end - width) / 2, y - 4, width, 8, 4);
    if (filled) this.pen.fill();
    this.pen.stroke();
  }

  drawHatched(start, end, y) {
    this.pen.beginPath();
    for (let x = start; x + 4 <= end; x += 4) {
      this.pen.moveTo(x, y + 4);
      this.pen.lineTo(x + 4, y - 4);
    }
    this.pen.stroke();
  }
}
