import { percentOf } from '@shop/money';

export interface Item {
  name: string;
  cents: number;
  quantity: number;
}

const TAX_PERCENT = 8;

export function subtotal(items: Item[]): number {
  return items.reduce((sum, item) => sum + item.cents * item.quantity, 0);
}

export function total(items: Item[]): number {
  return subtotal(items) + percentOf(subtotal(items), TAX_PERCENT);
}
