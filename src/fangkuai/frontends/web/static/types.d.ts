// What passes between Python and JavaScript.

/** Written by site.py, into the page and into the service worker. */
declare const BUILD: {
  pyodide: string;
  media: string;
  game: string;
  server: string;
  abi: string;
  largest: number;
  baseline: number;
  fonts: string[];
  sounds: string[];
  bytes: number;
  name: string;
  files: string[];
};

type Box = [x: number, y: number, w: number, h: number];

/** The fields of render/pixels/ops.py. */
interface Ops {
  Rect: [...Box, color: string, radius: number, stroke: number, fadeTo: string];
  Text: [...Box, text: string, size: number, bold: boolean, color: string, align: number];
  Polygon: [...Box, points: [number, number][], color: string, stroke: number];
  Glow: [...Box, color: string];
  Picture: [...Box, path: string, left: number, side: number];
  Stamp: [...Box, sprite: number, opacity: number, left: number, top: number];
}

type Op = { [Kind in keyof Ops]: [Kind, Ops[Kind]] }[keyof Ops];
type Pen = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;
type Painters = { [Kind in keyof Ops]: (pen: Pen, fields: Ops[Kind]) => void };

interface State {
  /** Milliseconds until the next frame: 0 for the display's next, and null for none. */
  wait: number | null;
  busy: boolean;
  sounds: string[];
  volumes: [effects: number, music: number];
  entry: string | null;
  buzzes: boolean;
  /** How often Back can be pressed before the menu shows. */
  backs: number;
  fullscreen: boolean;
  ground: string;
}

type Frame = [
  patches: [Box, Op[]][],
  sprites: [number: number, w: number, h: number, ops: Op[]][],
  dropped: number[],
  state: State,
];

/** A null value deletes its key. */
type Changes = [key: string, value: string | null][];

/** The class of that name in inside/bridge.py. */
interface Bridge {
  frame(time: number): string;
  think(): void;
  attend(time: number): void;
  resize(width: number, height: number, density: number, ...insets: number[]): void;
  key(time: number, code: string, down: boolean, chord: boolean, pad?: number): boolean;
  pointer(time: number, pointer: number, phase: string, x: number, y: number, isFinger: boolean): void;
  back(): void;
  wheel(pixels: number): void;
  retype(beforeCaret: string, afterCaret: string): void;
  suspend(time: number, reason: string, holds: boolean): void;
  fullscreen(isOn: boolean): void;
  calm(isOn: boolean): void;
  refresh(): void;
  cannot_write(detail: string): void;
  too_large(name: string): void;
  new_folder(): string;
  open(folder: string): Promise<void>;
  changed(keys: string[]): Promise<void>;
}

interface Pyodide {
  FS: {
    readFile(path: string): Uint8Array<ArrayBuffer>;
    writeFile(path: string, content: Uint8Array, options: { canOwn: boolean }): void;
  };
  pyimport(name: string): { start(browser: object, texts: object): Promise<Bridge> };
}

interface Navigator {
  keyboard?: { getLayoutMap(): Promise<Map<string, string>>; lock(codes: string[]): Promise<void> };
}
