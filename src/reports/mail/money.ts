// ISO 4217's exponents other than 2. Intl knows the digits that people show, which differ: it
// would read 150000 minor units of IDR or IQD as 150,000.
const CURRENCIES_BY_DIGITS = {
  0: 'BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF',
  3: 'BHD IQD JOD KWD LYD OMR TND',
  4: 'CLF UYW',
};

const DIGITS = new Map(
  Object.entries(CURRENCIES_BY_DIGITS).flatMap(([digits, currencies]) =>
    currencies.split(' ').map((currency) => [currency, Number(digits)] as const),
  ),
);

/** Such as `EUR 1,990.00`, `JPY 500` and `KWD -1.250`. */
export function formatMoney(minor: number, currency: string): string {
  const digits = DIGITS.get(currency) ?? 2;
  const text = String(Math.abs(minor)).padStart(digits + 1, '0');
  const point = text.length - digits;
  const whole = text.slice(0, point).replaceAll(/\B(?=(\d{3})+$)/g, ',');
  return `${currency} ${minor < 0 ? '-' : ''}${whole}${digits > 0 ? '.' : ''}${text.slice(point)}`;
}
