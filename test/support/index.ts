export { Client } from './client.js';
export { eventually } from './eventually.js';
export { Replica } from './replica.js';
export { Shop, type ShopOptions } from './shop.js';
export { useShop } from './use-shop.js';
