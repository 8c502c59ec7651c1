import { Selling1798848000000 } from './1798848000000-selling.js';

export const migrations = [Selling1798848000000];
