const PRELOAD = /(^|\s)(-r|--require|--import|--(experimental-)?loader)\b/;

/** tsx compiles each file on its own, and reads nothing else but a `tsconfig.json`. */
export const TSX = /(^|[\\/]node_modules[\\/])tsx([\\/]|$)/;

/** Whether Node.js, under these flags and NODE_OPTIONS, runs other code before a program. */
export function preloadsCode(flags: readonly string[]): boolean {
  return PRELOAD.test([...flags, process.env.NODE_OPTIONS].join(' '));
}
