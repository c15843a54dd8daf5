export * from './keyword-index.ts';
export * from './quotes.ts';
export * from './terms.ts';
