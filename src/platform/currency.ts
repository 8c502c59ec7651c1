// ISO 4217's exponents other than 2. Intl knows the digits that people show, which differ: it
// would read 150000 minor units of IDR or IQD as 150,000.
const CURRENCIES_BY_DIGITS = {
  0: 'BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF',
  3: 'BHD IQD JOD KWD LYD OMR TND',
  4: 'CLF UYW',
};

export const UNUSUAL_MINOR_DIGITS: Readonly<Record<string, number>> = Object.fromEntries(
  Object.entries(CURRENCIES_BY_DIGITS).flatMap(([digits, currencies]) =>
    currencies.split(' ').map((currency) => [currency, Number(digits)]),
  ),
);
