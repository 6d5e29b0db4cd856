// Each `serial` gives different compiled code, and neither edit changes what the program does.

/** Binds no name, so that `locals()` stays the same. */
export const harmlessStatement = (serial: number): string => `(${serial}).bit_length()`;

export const harmlessTopLevel = (serial: number): string => `\n\n_BENCH_SERIAL = ${serial}\n`;
