import { total, type Item } from '@shop/cart';
import { format } from '@shop/money';

export function itemLine(item: Item): string {
  return `${item.quantity} x ${item.name} at ${format(item.cents)}`;
}

export function totalLine(items: Item[]): string {
  return `Total: ${format(total(items))}`;
}
