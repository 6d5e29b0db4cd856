import { AsyncLocalStorage } from 'node:async_hooks';

/** A value that follows some asynchronous work. It slows every promise, so it is on only while there is any. */
export class AsyncScope<T> {
  readonly #storage = new AsyncLocalStorage<T>();
  #active = 0;

  get value(): T | undefined {
    return this.#storage.getStore();
  }

  async run<Result>(value: T, work: () => Result | Promise<Result>): Promise<Result> {
    this.#active += 1;
    try {
      return await this.#storage.run(value, work);
    } finally {
      this.#active -= 1;
      if (this.#active === 0) this.#storage.disable();
    }
  }
}
