// A scene after `resolve`. The classes of the same names in `scene/` say what each field means.

type Data = Uint8Array | Int8Array | Int16Array | Int32Array | Float32Array | Float64Array;
type Numbers = ArrayLike<number> & Iterable<number>;
type Canvas2D = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;
type Pair = [number, number];
/** A value that is not resolved yet, or a control's value. */
// biome-ignore lint/suspicious/noExplicitAny: its type depends on the scene that Python sent
type Value = any;

interface Tensor {
  data: Data;
  shape: number[];
  /** See `affine` in tensor.js. */
  plain?: [Numbers, number, number];
}
type Vector = Tensor | number[] | number;

interface Coloring {
  title: string;
  codes: Tensor;
  palette: string[];
  names: string[] | null;
  values: Tensor | null;
  ends: (number | string)[] | null;
}

interface Drawn {
  color: string;
  name?: string | null;
  opacity?: number;
}
interface Points extends Drawn {
  kind: "Points";
  x: Vector;
  y: Vector;
  coloring?: Coloring | null;
  ids?: Tensor | null;
  symbol?: string;
  size?: number | null;
  tips?: string[] | null;
  depth?: Vector | null;
}
interface Line extends Drawn {
  kind: "Line";
  x: Vector;
  y: Vector;
  dash?: string;
  dots?: boolean;
  low?: Vector | null;
  high?: Vector | null;
}
interface Rule extends Drawn {
  kind: "Rule";
  x?: number | null;
  y?: number | null;
  dash?: string;
}
interface Segments extends Drawn {
  kind: "Segments";
  x0: Vector;
  y0: Vector;
  x1: Vector;
  y1: Vector;
  coloring?: Coloring | null;
}
interface Arrows extends Drawn {
  kind: "Arrows";
  x: Vector;
  y: Vector;
  labels: string[];
  origin: Vector;
  strength?: Vector | null;
  most: number;
  dashed?: number;
  bare?: number;
  steady?: boolean;
  lit_by?: string[];
}
interface Patches extends Drawn {
  kind: "Patches";
  x: Vector;
  y: Vector;
  ux: Vector;
  uy: Vector;
  vx: Vector;
  vy: Vector;
  signs: Vector | null;
  fill: number;
  label: string | null;
}
interface Bars extends Drawn {
  kind: "Bars";
  values: Vector;
  kept?: number | null;
  horizontal?: boolean;
  format?: string | null;
  rest_name?: string | null;
}
interface Ellipses extends Drawn {
  kind: "Ellipses";
  x: Vector;
  y: Vector;
  xx: Vector;
  xy: Vector;
  yy: Vector;
  radius: number;
  coloring?: Coloring | null;
}
interface Cells {
  kind: "Cells";
  values: Tensor;
  palette: string[];
  ends: Pair;
  format: string;
  traces?: string | null;
}
type Curves = import("./charts/curves.js").Curves;
type Mark = Points | Line | Curves | Rule | Segments | Arrows | Patches | Bars | Ellipses | Cells;

interface Axis {
  label: string;
  limits: Vector;
  scale?: string;
  names?: string[] | null;
}
interface Meter {
  label: string;
  value: number;
  text: string;
  behind: number;
  signed: boolean;
  color: string;
}
interface Chart {
  kind: "Chart";
  title: string;
  x: Axis;
  y: Axis;
  marks: (Mark | null)[];
  equal?: boolean | number;
  zoom?: boolean;
  legend?: boolean;
  sets?: string | null;
  meter?: Meter | null;
  turns?: boolean;
}
interface Gallery {
  kind: "Gallery";
  title: string;
  values: Tensor;
  shape: [number, number, number];
  palette: string[];
  ends: Pair | null;
  captions: string[] | null;
  columns: number | null;
  ids: Tensor | null;
}
interface Notes {
  kind: "Notes";
  title: string;
  lines: string[];
}
interface Box {
  kind: "Box";
  direction: string;
  panels: (Panel | null)[];
  weights?: number[] | null;
  together?: boolean;
}
interface Multiples {
  kind: "Multiples";
  title: string;
  rows: Chart[][];
}
type Panel = Chart | Multiples | Grid | Gallery | Notes | Box;

interface Page {
  body: Box;
  tools: Value[];
  why: string | null;
  moves: boolean;
  sentence: string;
  formula: string | null;
  code: string | null;
  hint: string | null;
}
interface Timeline {
  name: string;
  seconds: number[];
  sets: [string, Value][];
  glides: string[];
}
interface Rows {
  ids: Tensor;
  names: string[] | null;
  thumbnail: Value;
  coloring: Value;
}

/** The part of anywidget's model that is used; `host.js` has one for pages with no kernel. */
interface Model {
  get(name: string): Value;
  set(name: string, value: Value): void;
  on(event: string, listener: (...args: Value[]) => void): void;
  off(event: string, listener: (...args: Value[]) => void): void;
  save_changes(): void;
  send(content: object, callbacks?: undefined, buffers?: ArrayBuffer[]): void;
}

/** A widget's traits and its line to the kernel. */
interface Store {
  live: boolean;
  scene(): Value;
  get(name: string): Value;
  set(changes: Record<string, Value>): void;
  send(action: string, content?: object, buffers?: ArrayBuffer[]): void;
  close(): void;
}

interface Theme {
  dark: boolean;
  font: string;
  colors: Record<string, string>;
}

/** What the parts of one view share. */
interface App {
  root: HTMLElement;
  store: Store;
  theme: Theme;
  rows: Rows | null;
  /** The traced cell, and where its number came from. */
  traced: Traced | null;
  sources: Lit[];
  /** What `moving` gives in place of a value, by name. */
  moving: Record<string, number | undefined>;
  /** The magnification while the widget is presented. */
  zoom?: number;
  resolve(value: Value, controls?: Record<string, number | string>): Value;
  render(): void;
  /** Asks for the next frame of a movement, in which only `moving` has changed. */
  animate(): void;
  say(message: string): void;
}

/**
 * A piece of the page that is made once. Every part is updated, then every part measured, then every
 * part drawn, so that the page is laid out once between the first two.
 */
interface Part<Spec = Value> {
  el: HTMLElement;
  update(spec: Spec): void;
  measure?(): void;
  draw?(): void;
}

/** A chart's plotting area, in CSS pixels, and the maps between it and the data. */
interface Frame {
  left: number;
  top: number;
  width: number;
  height: number;
  x: Scale;
  y: Scale;
}
interface Scale {
  limits: Pair;
  log: boolean;
  /** pixel = slope * value + offset, of the value's logarithm on a log scale. */
  slope: number;
  offset: number;
  to(value: number): number;
  from(pixel: number): number;
}

/** An arrow's place in its mark, its tip in pixels, and the way that it points. */
interface Tip {
  i: number;
  px: number;
  py: number;
  angle: number;
}
/** The place of an arrow's label, and the line to it from the tip. */
interface Label {
  box: Rect;
  leader: number[][];
}
/** A label's centre and half its width, in pixels. */
interface Rect {
  x: number;
  y: number;
  half: number;
}

/** All that a mark needs to draw itself. */
interface Pen {
  /** The number and name of each arrow that had no room for its name, added as it is drawn. */
  key?: string[][];
  /** The labels of the steady arrows that are drawn so far. */
  taken?: Rect[];
  /** The places of the bars that a trace lights. */
  lit?: number[];
  /** The opacity of the mark that is being drawn. */
  opacity?: number;
  ctx: CanvasRenderingContext2D;
  frame: Frame;
  theme: Theme;
  app: App;
}
