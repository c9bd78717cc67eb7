/** One thing that a viewer said. */
export interface Comment {
  /** Plain text, and never HTML. `\n` breaks a line. */
  text?: string;
  /** The default, `rtl`, crosses from right to left. */
  mode?: "rtl" | "ltr" | "top" | "bottom";
  /** In seconds of the media. The default is now. */
  time?: number;
  /** CSS properties, or those of a canvas context. The README lists the ones that count. */
  style?: Partial<CSSStyleDeclaration> | Partial<CanvasRenderingContext2D>;
  /** A canvas or a loaded image to show in place of the text. Of any other element, only the text is shown. */
  render?(): HTMLElement;
  /** The seconds for which it shows, in place of the container's width over the speed. */
  duration?: number;
  /** The viewer's own comment always shows at once, and takes the place of any that it would hit. */
  own?: boolean;
  /** Its sender. Only a card, a gift or a chat box shows it. */
  name?: string;
  /** The CSS colour of the name in a chat box. */
  nameColor?: string;
  /** An amount, which makes it a card at the bottom left, in the style's colour. */
  paid?: string;
  /** A count, which makes it a short line at the bottom right. More of the same are folded into it. */
  gift?: number;
  /** Puts it where its author wants, under the others. */
  positioning?: Positioning;
}

/** Lengths are in the pixels of a player of 672 x 438, which is scaled to fit the container. */
export interface Positioning {
  keyframes: [age: number, x: number, y: number, opacity: number][];
  /** The point of its box that is at the position, in fractions from the top left. */
  anchor: [number, number];
  /** Clockwise, in radians. */
  rotation: number;
  /** A turn about its upright axis, in radians. */
  yaw: number;
  outlined: boolean;
}

export interface CommentFile {
  comments: Comment[];
  /** Each names the file, the place and the cause of a record that could not be read. */
  warnings: string[];
}

export interface Options {
  /** What the comments cover. They take its font. */
  container: HTMLElement;
  /** What they follow, until a player puts another element in its place. Without it they are live. */
  media?: HTMLMediaElement | null;
  comments?: Comment[];
  /** Accepted, and ignored. */
  engine?: string;
  /** In CSS pixels a second; 144 by default. Each comment shows for the container's width over this. */
  speed?: number;
  /** Scales the text and the speed with the container, so that this many lines would fill its height. */
  lines?: number;
  /**
   * The CSS pixels at the container's top and bottom that comments keep clear of. By default they leave room for a
   * player's controls: 72 at the bottom, or a third of the height if that is less.
   */
  margin?: { top?: number; bottom?: number };
  /**
   * Shows every comment, however small the text has to get in a rush. Otherwise text stays readable, and a comment
   * that finds no room within 4 seconds is dropped.
   */
  keepAll?: boolean;
  /** Makes the container a chat box, in which messages stack up from the bottom. */
  box?: boolean | BoxOptions;
  /** Pictures or their addresses, each shown in place of its name as a word, as `:name:` or as `[name]`. */
  emotes?: Record<string, string | HTMLImageElement | HTMLCanvasElement>;
  /** A player's seek bar, along the top of which the density of the comments is drawn. */
  density?: HTMLElement;
}

export interface BoxOptions {
  /** Whether a message that has a time starts with it. */
  timestamps?: boolean;
  /** The seconds after which a message fades out. By default it stays until newer ones push it out. */
  fadeAfter?: number;
}
