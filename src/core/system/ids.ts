// Neither function guards anything, and loading node:crypto would cost a tenth of a CLI run.

const DIGITS = '0123456789abcdefghijklmnopqrstuvwxyz';

/** A 64-bit fingerprint made of two FNV-1a lanes. Project ids come from it, so its output must never change. */
export function fingerprint(text: string): string {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ unit, 0x5bd1e995);
    high ^= high >>> 15;
  }
  return base36(high >>> 0) + base36(low >>> 0);
}

export function randomId(): string {
  return (base36(Math.floor(Math.random() * 36 ** 7)) + base36(Math.floor(Math.random() * 36 ** 7))).slice(0, 10);
}

/** Seven digits. `toString(36)` is several times slower. */
function base36(value: number): string {
  let digits = '';
  for (let left = value; digits.length < 7; left = Math.floor(left / 36)) digits = DIGITS.charAt(left % 36) + digits;
  return digits;
}
