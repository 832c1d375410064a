/**
 * Intl.NumberFormat is not used, since loading it delays the first rows.
 * @param {number} n a whole number
 */
export const count = (n) => String(n).replace(/\B(?=(\d{3})+$)/g, ",");

/** @type {(n: number, noun: string) => string} */
export const several = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
